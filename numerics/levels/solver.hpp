#pragma once

#include <array>
#include <span>
#include <vector>

#include "freesig/numerics/problem/route.hpp"
#include "freesig/numerics/runtime/lanes.hpp"

// Kernels cut at a level, in any number of channels and under any lift.
namespace freesig::levels {

/// The signature kernel in doubles. Its rounding error is an estimate.
[[nodiscard]] Offer price_sweep(const Problem& problem);

/// Either kernel, as balls.
[[nodiscard]] Offer price_balls(const Problem& problem);

/// To 2^-bits of its size, or of 1.
[[nodiscard]] Ball enclose(Kind kind, const ExactSteps& x, const ExactSteps& y, int level,
                           long bits, const Control& control);

/// The multiply-adds of a problem's cells.
[[nodiscard]] double sweep_work(const PairSet& pairs, double level);

struct Swept {
  Lanes kernels;
  /// For each level, the largest size that it has for any two prefixes.
  std::vector<Lanes> peaks;
};

/// Up to eight pairs, side by side.
[[nodiscard]] Swept sweep_in_lanes(const PairSet& pairs, std::span<const Pair> chosen,
                                   std::size_t level);

}  // namespace freesig::levels
