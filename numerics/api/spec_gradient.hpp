#pragma once

#include <vector>

#include "freesig/numerics/geometry/steps.hpp"
#include "freesig/numerics/gradient.hpp"

namespace freesig {

/// Gathers the derivative by a spec's fields from those by the transformed points. Each field
/// multiplies some columns, so its derivative is the sum of their coordinates times their slopes.
class SpecGradientSum {
 public:
  /// Moving all paths alike changes no kernel, so coordinates are taken from this one's start.
  explicit SpecGradientSum(const Steps& reference)
      : reference_(reference), moments_(reference.channels()) {}

  /// `slopes` has a row for each point.
  void add(const Steps& path, const Matrix<double>& slopes);
  /// `error` is that of each slope.
  [[nodiscard]] SpecGradient total(const KernelSpec& spec, double error) const;

 private:
  const Steps& reference_;
  std::vector<double> moments_;
  double coordinates_ = 0;
  double terms_ = 0;
};

}  // namespace freesig
