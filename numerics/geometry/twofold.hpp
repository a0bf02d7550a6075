#pragma once

#include <cmath>

#include "freesig/core/ball.hpp"
#include "freesig/core/inline.hpp"
#include "freesig/core/rational.hpp"

namespace freesig {

/// A number as the unevaluated sum of two doubles. Files that use it must not contract a * b + c.
struct Twofold {
  double high = 0;
  double low = 0;

  static Twofold nearest(const Rational& value) {
    const double high = value.to_double();
    return {high, std::isfinite(high) ? (value - Rational::from_double(high)).to_double() : 0};
  }
  static Twofold nearest(const Ball& value) {
    const double high = value.to_double();
    return {high, (value - Ball(high)).to_double()};
  }
  /// a + b exactly, by Knuth's two-sum.
  FREESIG_INLINE static Twofold sum(double a, double b) {
    const double high = a + b;
    const double from_b = high - a;
    return {high, (a - (high - from_b)) + (b - from_b)};
  }

  FREESIG_INLINE Twofold& operator+=(const Twofold& other) {
    add_loosely(other);
    return *this = sum(high, low);
  }
  /// Lets `low` grow past half a unit of `high`, which a few terms of one sum can afford.
  FREESIG_INLINE void add_loosely(const Twofold& other) {
    const Twofold leading = sum(high, other.high);
    *this = {leading.high, low + (leading.low + other.low)};
  }
  FREESIG_INLINE friend Twofold operator*(const Twofold& a, const Twofold& b) {
    const double high = a.high * b.high;
    return {high,
            std::fma(a.low, b.high, std::fma(a.high, b.low, std::fma(a.high, b.high, -high)))};
  }
};

}  // namespace freesig
