#pragma once

#include <algorithm>
#include <cstddef>

#include "freesig/numerics/problem/problem.hpp"
#include "freesig/numerics/sig/plan.hpp"

// What values and derivatives share: when to solve again.
namespace freesig::sig {

inline constexpr int most_refinements = 6;

/// How many times too large the truncation is. There is no use in going far below the rounding, nor
/// in going on at all if that is too large itself.
inline double excess(const Problem& problem, Pair pair, const Estimate& kernel) {
  const double tolerance = problem.accuracy.tolerance;
  const double limit = problem.accuracy.limit;
  if (!(kernel.rounding <= limit * problem.scale(pair, {kernel.value}))) {
    return 0;
  }
  const double scale = problem.scale(pair, kernel);
  return kernel.truncation /
         std::max(tolerance * scale, std::min(kernel.rounding, limit * scale - kernel.rounding));
}

/// Values that are mostly error overstate the amplification, so no one step goes too far.
inline double tightened(double tightening, double excess) {
  return tightening * std::min(4 * excess, 1e6);
}

inline double cell_count(const PathPair& pair) {
  return static_cast<double>(pair.x->size()) * static_cast<double>(pair.y->size());
}

/// The lanes' lag wastes a fixed number of columns, so the longer path should be y.
inline bool is_better_swapped(const PathPair& pair) { return pair.x->size() > pair.y->size(); }

}  // namespace freesig::sig
