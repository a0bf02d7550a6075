#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "freesig/numerics/estimate.hpp"
#include "freesig/numerics/problem/pair_set.hpp"
#include "freesig/numerics/spec.hpp"

namespace freesig {

/// The largest relative error of one rounding to a double.
inline constexpr double unit_roundoff = 0x1p-53;

/// Both figures are relative to a result's scale.
struct Accuracy {
  /// What truncation aims for.
  double tolerance;
  /// The most that the whole error may be.
  double limit;
  /// If not 0, each kernel K needs a ball of radius at most 2^-certified_bits max(1, |K|).
  long certified_bits = 0;

  /// What every call promises. A little is kept back, so that a printed error may round up.
  static Accuracy promised(double tolerance) {
    return {tolerance, 0.94 * std::max(2 * tolerance, 1e-9)};
  }
  static Accuracy certified(long bits) {
    const double radius = std::ldexp(1.0, -static_cast<int>(std::min(bits, 1000L)));
    return {radius, radius, bits};
  }
  [[nodiscard]] bool is_certified() const { return certified_bits != 0; }
  /// For terms whose errors a result will hold `times` over.
  [[nodiscard]] Accuracy shared(double times) const {
    return {std::min(tolerance, limit / times / 1.8), limit / times};
  }
  /// The bits of a ball that meets the tolerance with room to spare.
  [[nodiscard]] long bits() const {
    return is_certified() ? certified_bits : std::lround(4 - std::log2(tolerance));
  }
};

/// The path that some Steps came from.
struct Source {
  const Path* path = nullptr;
  /// Its position in the caller's sample.
  std::size_t place = 0;
};

/// A kernel times 2^exponent, which may lie beyond the doubles.
struct Scaled {
  Estimate kernel;
  long exponent = 0;
};

/// value * 2^exponent, for any exponent.
[[nodiscard]] double shifted(double value, long exponent);
[[nodiscard]] Estimate shifted(const Estimate& estimate, long exponent);

enum class Output : std::uint8_t {
  values,
  /// The values, or only their means over the four blocks into which `first_sample` cuts them.
  means,
  /// Of the sum of each kernel times its weight, over 2 to the power of its paths' shifts.
  derivative,
};

/// What is to be computed. It refers to its caller's data.
struct Problem {
  const KernelSpec* spec;
  PairSet pairs;
  std::span<const Source> x_sources;
  std::span<const Source> y_sources;
  Accuracy accuracy;
  Output output = Output::values;
  std::size_t first_sample = 0;
  /// By place: a lower bound on the binary logarithm of each path's norm. Empty stands for zeros.
  std::span<const long> x_shifts{};
  std::span<const long> y_shifts{};
  /// By place, for a symmetric set: each path's kernel with itself, if that need not be solved.
  std::span<const Scaled> diagonal{};
  /// Whether the caller can use a value beyond the doubles.
  bool takes_exponents = false;
  /// Whether it can do without each value's own error.
  bool takes_bare_values = false;

  [[nodiscard]] long shift(Pair pair) const {
    return x_shifts.empty()
               ? 0
               : x_shifts[x_sources[pair.row].place] + y_shifts[y_sources[pair.column].place];
  }
  /// Null unless the pair's kernel is known.
  [[nodiscard]] const Scaled* known(Pair pair) const;
  /// The time of the output, over that of the values.
  [[nodiscard]] double effort() const;
  /// The least that a kernel's scale can be, over 2^exponent.
  [[nodiscard]] double scale(Pair pair, const Estimate& kernel, long exponent = 0) const {
    const long floor = shift(pair) - exponent;
    return std::max(floor == 0 ? 1 : shifted(1.0, std::min(floor, 1000L)),
                    std::abs(kernel.value) - kernel.error());
  }
  [[nodiscard]] bool accepts(Pair pair, const Estimate& kernel, long exponent = 0) const {
    return std::isfinite(kernel.value) &&
           kernel.error() <= accuracy.limit * scale(pair, kernel, exponent);
  }
  [[nodiscard]] Merging merging() const {
    return output == Output::derivative ? Merging::none : Merging::exact;
  }
  [[nodiscard]] ExactSteps exact(const Source& source) const {
    return ExactSteps(*source.path, *spec, merging());
  }
};

struct Solution {
  /// Any may have overflowed or be inaccurate. If `are_means`, it is 3 by 2, and its last
  /// row has each sample's mean of K(x, x).
  Matrix<Estimate> values{};
  /// A route that certifies gives these instead. Any may be too wide.
  Matrix<Ball> balls{};
  /// From the chooser: each value is multiplied by 2 to this power. It is empty if they are all 0.
  Matrix<long> exponents{};
  bool are_means = false;
  /// If these are given, all are accurate, and the one entry of `values` has their largest error.
  Matrix<double> bare_values{};
  /// The route found that it cannot do this, or not in time, and nothing is solved.
  bool has_given_up = false;

  GramDerivative derivative{};
  /// The pairs that are not in the derivative, since the route could not get them right.
  std::vector<Pair> left_out{};
  bool has_overflowed = false;
};

/// Throws LimitError if the value or its error overflowed.
void require_finite(const Estimate& estimate);

/// What a route gives for a kernel that it cannot enclose.
[[nodiscard]] inline Ball unbounded() { return 1 / Ball(); }
/// A ball over 2^exponent, in doubles.
[[nodiscard]] Estimate rounded(const Ball& ball, long exponent);
/// An exponent that brings a ball within the doubles; 0 if it is well within them already.
[[nodiscard]] long exponent_for(const Ball& ball);

}  // namespace freesig
