#pragma once

#include <cstddef>
#include <vector>

#include "freesig/numerics/estimate.hpp"
#include "freesig/numerics/problem/problem.hpp"
#include "freesig/numerics/sig/plan.hpp"

// The error of a sweep: what each cell drops and rounds, times the amplification of an error there.
// docs/methods-sig.md derives the form of each term, and defines reach and winding.
namespace freesig::sig {

/// The largest product of a prefix's kernel and a suffix's that have between them a stretch of one
/// path, whose chord is at most this.
struct Stretch {
  double chord;
  double gain;
};

/// How many times an error in a cell can reach the result.
struct Gain {
  /// For the terms that a step drops, over what the stretches give.
  double truncation = 1;
  /// For the rounding inside a cell, and for that which adds up along an edge.
  double rounding = 1;
  double edge = 1;
  /// Along y and along x. None stands for a gain of 1 across the whole diameter.
  std::vector<Stretch> along_y{};
  std::vector<Stretch> along_x{};
};

struct Measured {
  double value = 0;
  Gain gain;
};

/// Whether two paths are so small that their gain can be predicted. If not, it is measured.
[[nodiscard]] bool is_small(const Extent& x, const Extent& y);
[[nodiscard]] inline bool is_small(const PathPair& pair) {
  return is_small(pair.x->extent, pair.y->extent);
}
/// The share of a path's diameter across which the other's errors are expected to keep their gain.
[[nodiscard]] double felt_share(double x_diameter, double y_diameter);
/// The gain of a small pair's truncation, before any sweep.
[[nodiscard]] double expected_gain(const Extent& x, const Extent& y);
/// `highest` is the largest kernel of two prefixes.
[[nodiscard]] Gain predicted_gain(const PathPair& pair, double highest);
/// From the largest kernels of prefixes and of suffixes, on one coarse grid.
[[nodiscard]] Gain measured_gain(const PathPair& pair, const Matrix<double>& prefixes,
                                 const Matrix<double>& suffixes);

[[nodiscard]] double winding(const Extent& extent);
[[nodiscard]] inline double integer_power(double base, std::size_t exponent) {
  double power = 1;
  for (; exponent != 0; exponent /= 2, base *= base) {
    power *= exponent % 2 == 1 ? base : 1;
  }
  return power;
}
/// The terms from degree m on that one piece drops, over reach^m, for a reach up to `reach`.
[[nodiscard]] double tail_factor(std::size_t m, double reach);

/// The value and the error are infinite if anything overflowed.
[[nodiscard]] Estimate estimate(const PathPair& pair, std::size_t degree, double value,
                                const Gain& gain, double roundoff = unit_roundoff);
/// The errors of a derivative by a point, from those of the kernel.
[[nodiscard]] Estimate slope_estimate(const PathPair& pair, std::size_t degree,
                                      const Estimate& kernel);
/// The tolerance that is expected to leave room for those.
[[nodiscard]] double slope_tolerance(const Problem& problem);

}  // namespace freesig::sig
