#pragma once

#include <span>

#include "freesig/core/rational.hpp"

namespace freesig {

/// The least multiple of `unit` that makes all the values whole. An exact series runs several
/// times faster on whole numbers, since most of its time otherwise goes on reducing fractions.
inline Rational common_denominator(std::span<const Rational> values, Rational unit = 1) {
  for (const Rational& value : values) {
    unit *= Rational((unit * value).denominator());
  }
  return unit;
}

}  // namespace freesig
