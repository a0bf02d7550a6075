#pragma once

#include <limits>
#include <optional>
#include <span>

#include "freesig/core/matrix.hpp"
#include "freesig/core/parallel.hpp"
#include "freesig/numerics/estimate.hpp"
#include "freesig/numerics/geometry/steps.hpp"

// The Schwinger-Dyson kernel as an inner product of explicit features in the full Fock space. Time
// is linear in the number of steps and of paths, and grows as channels^level. The level follows
// from the tolerance and the paths' size. `truncation` is an estimate on this route: it
// bounds the terms linear and quadratic in what was dropped.
namespace freesig::fock {

struct Cost {
  /// Time on one core, as the number of flops that a large matrix product does in that time.
  double flops = 0;
  double bytes = 0;
  int level = 0;
};

/// What `gram` would cost; an empty `ys` stands for the symmetric case. Declines, with no value,
/// if the steps are not linear, if the level would be too high, or if the cost would pass
/// `flop_budget`. The prediction itself takes only a small part of the budget, so a chooser can
/// pass the cost of its other route.
std::optional<Cost> predict_cost(std::span<const Steps> xs, std::span<const Steps> ys,
                                 double tolerance,
                                 double flop_budget = std::numeric_limits<double>::infinity(),
                                 const Control& control = {});

/// These throw LimitError where `predict_cost` declines at any budget.
Estimate kernel(const Steps& x, const Steps& y, double tolerance, const Control& control = {});
Matrix<Estimate> gram(std::span<const Steps> xs, std::span<const Steps> ys, double tolerance,
                      const Control& control = {});
Matrix<Estimate> gram(std::span<const Steps> xs, double tolerance, const Control& control = {});

/// Means of the kernel over all ordered pairs, a path with itself included.
struct MeanKernels {
  Estimate xx;
  Estimate xy;
  Estimate yy;
};

/// From each sample's mean feature, so in time linear in the number of paths. Neither may be empty.
MeanKernels mean_kernels(std::span<const Steps> xs, std::span<const Steps> ys, double tolerance,
                         const Control& control = {});
std::optional<Cost> predict_mean_cost(std::span<const Steps> xs, std::span<const Steps> ys,
                                      double tolerance,
                                      double flop_budget = std::numeric_limits<double>::infinity(),
                                      const Control& control = {});

}  // namespace freesig::fock
