#pragma once

#include <limits>
#include <span>

#include "freesig/numerics/geometry/steps.hpp"

namespace freesig {

[[nodiscard]] Extent extent(const Steps& path);

/// Steps of one length repeat their rounding errors, which then add up; those of different lengths
/// add in quadrature. These are the number and the total length of the steps, summed in that way.
struct Repetition {
  double steps = 0;
  double length = 0;
};

/// A step longer than `range` counts as the geometric mean of the two.
[[nodiscard]] Repetition repetition(std::span<const double> lengths,
                                    double range = std::numeric_limits<double>::infinity());

}  // namespace freesig
