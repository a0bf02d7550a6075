#pragma once

#include "freesig/numerics/estimate.hpp"
#include "freesig/numerics/geometry/steps.hpp"
#include "freesig/numerics/sd/plan.hpp"

namespace freesig::sd {

/// Equal steps repeat their rounding errors, which then add up as the square of the length. Giving
/// each vertex units of its own stops that. A derivative needs the plain ones.
enum class Units { plain, varied };

/// What a path adds to the rounding of a kernel.
struct Wear {
  /// Its vertices and its length.
  double size = 0;
  /// The length over which equal steps repeat their errors.
  double repeated = 0;
  /// Units are varied only where repetition would be the larger part.
  bool has_varied_units = false;

  Wear() = default;
  Wear(const Steps& steps, Units units);
};

[[nodiscard]] double rounding(const Wear& x, const Wear& y);

/// A path made ready for the recurrence in doubles.
struct PlannedPath : FittedChain<double> {
  PlannedPath() = default;
  PlannedPath(const Steps& steps, double tolerance, Units units = Units::varied);

  [[nodiscard]] double states() const { return static_cast<double>(chain.partition().states()); }

  Wear wear;
};

/// Attaches the truncation bound and the estimate of rounding to a computed value.
[[nodiscard]] Estimate with_error(double value, const PlannedPath& x, const PlannedPath& y);

}  // namespace freesig::sd
