#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "freesig/core/parallel.hpp"
#include "freesig/numerics/estimate.hpp"
#include "freesig/numerics/gram.hpp"
#include "freesig/numerics/spec.hpp"

// The errors reported here are numerical. They say nothing of sampling noise.
namespace freesig {

/// The unbiased estimator leaves out each K(x, x), so it needs two paths in a sample.
enum class Estimator { unbiased, biased };

struct StatisticOptions {
  Estimator estimator = Estimator::unbiased;
  bool normalize = false;
  double tolerance = default_tolerance;
};

/// The squared maximum mean discrepancy between two samples.
[[nodiscard]] Estimate mmd2(Paths xs, Paths ys, const KernelSpec& spec = {},
                            const StatisticOptions& options = {}, const Control& control = {});

/// For each y, the score E K(X, X') - 2 E K(X, y) of the forecast that xs samples. Lower is better.
[[nodiscard]] std::vector<Estimate> kernel_scores(Paths xs, Paths ys, const KernelSpec& spec = {},
                                                  const StatisticOptions& options = {},
                                                  const Control& control = {});

struct Permutations {
  std::size_t count = 999;
  std::uint64_t seed = 0;
  /// This many neighbouring paths of a sample are relabelled together, for samples whose neighbours
  /// depend on each other. Those left over at the end of a sample keep their label.
  std::size_t block = 1;
};

struct TwoSampleResult {
  Estimate mmd2;
  /// (1 + relabellings whose statistic is not clearly below the observed one) / (1 + count).
  double p_value = 1;
};

/// Tests whether two samples have the same law, by relabelling the pooled paths at random.
[[nodiscard]] TwoSampleResult two_sample_test(Paths xs, Paths ys, const KernelSpec& spec = {},
                                              const StatisticOptions& options = {},
                                              const Permutations& permutations = {},
                                              const Control& control = {});

}  // namespace freesig
