#include "freesig/numerics/statistics.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "freesig/core/error.hpp"
#include "freesig/core/limits.hpp"
#include "freesig/numerics/api/chooser.hpp"
#include "freesig/numerics/api/matrix.hpp"
#include "freesig/numerics/api/relabelling.hpp"

namespace freesig {
namespace {

constexpr std::size_t most_permutations = 100'000'000;

/// A weighted sum of estimates, with Neumaier's compensation.
class EstimateSum {
 public:
  void add(const Estimate& term, double weight) {
    const double value = term.value * weight;
    const double next = sum_.value + value;
    lost_ += std::abs(sum_.value) >= std::abs(value) ? (sum_.value - next) + value
                                                     : (value - next) + sum_.value;
    sum_.value = next;
    sum_.truncation += term.truncation * std::abs(weight);
    sum_.rounding += term.rounding * std::abs(weight) + 4 * unit_roundoff * std::abs(value);
    sum_.route = routes::more_precise(sum_.route, term.route);
  }
  [[nodiscard]] Estimate total() const {
    Estimate result = sum_;
    result.value += lost_;
    require_finite(result);
    return result;
  }

 private:
  Estimate sum_;
  double lost_ = 0;
};

/// Each entry is accurate relative to its own size, since the paths' norms may be far larger than
/// the statistic. A diagonal that the estimator leaves out is not solved with any care.
Solution kernels_for(const Sample& xs, const Sample& ys, const KernelSpec& spec,
                     const StatisticOptions& options, const Control& control,
                     std::size_t means_from = 0) {
  if (options.normalize && !is_normalized(spec.kind)) {
    return {normalized_matrix(xs, ys, spec, entry_accuracy(spec, options), control).entries};
  }
  Problem problem = pose(xs, ys, spec, entry_accuracy(spec, options));
  const std::vector<Scaled> unused(
      problem.pairs.is_symmetric() && options.estimator == Estimator::unbiased ? xs.size() : 0);
  problem.diagonal = unused;
  problem.output = means_from > 0 ? Output::means : Output::values;
  problem.first_sample = means_from;
  return solve_values(problem, control);
}

/// The statistic when the first `m` paths of the pool are one sample, and the rest the other.
Estimate pooled_mmd2(const Solution& pool, std::size_t m, std::size_t n, Estimator estimator) {
  const MmdWeights weights(m, n, estimator);
  EstimateSum sum;
  if (pool.are_means) {
    // They are over all pairs, a path with itself included.
    const auto add_within = [&](std::size_t k, double weight, double size) {
      sum.add(pool.values(k, k), weight * size * size);
      sum.add(pool.values(2, k), weights.has_diagonal ? 0 : -weight * size);
    };
    add_within(0, weights.first, static_cast<double>(m));
    add_within(1, weights.second, static_cast<double>(n));
    sum.add(pool.values(0, 1), -2);
  }
  for (std::size_t i = 0; !pool.are_means && i < m + n; ++i) {
    for (std::size_t j = 0; j < i + (weights.has_diagonal ? 1 : 0); ++j) {
      sum.add(pool.values(i, j), weights(i < m, j < m, i == j) * (i == j ? 1 : 2));
    }
  }
  Estimate statistic = sum.total();
  // The biased statistic is a squared norm.
  statistic.value = weights.has_diagonal ? std::max(0.0, statistic.value) : statistic.value;
  return statistic;
}

void require_enough(Paths paths, std::string_view name, Estimator estimator) {
  if (estimator == Estimator::unbiased && paths.size() < 2) {
    throw InputError(fmt::format(
        "the unbiased estimator needs at least 2 paths in {}; the biased one takes 1", name));
  }
}

bool are_all_alike(const Sample& pool) {
  return std::ranges::all_of(pool.steps, [&](const Steps& path) {
    return path.increments() == pool.steps[0].increments() &&
           path.points_high() == pool.steps[0].points_high();
  });
}

/// The pool's kernels less one of them, for kernels that differ too little for doubles.
Matrix<Estimate> centred_in_balls(const Sample& pool, KernelSpec spec, bool normalize, long bits,
                                  const Control& control) {
  spec.accelerator = nullptr;
  const Matrix<Ball> kernels = enclose_matrix(pool, pool, spec, bits, normalize, control).entries;
  const Precision precision(bits);
  const Ball centre = kernels(1, 0).midpoint();
  Matrix<Estimate> centred(pool.size(), pool.size());
  std::ranges::transform(kernels.entries(), centred.data(), [&](const Ball& kernel) {
    const Estimate entry = rounded(kernel - centre, 0);
    return std::isfinite(entry.value) ? entry : Estimate{};  // Only an unused K(x, x) can overflow.
  });
  return centred;
}

}  // namespace

// The weights of a statistic sum to 4 in size. An entry's scale is 1, or at most 1 more than its
// own size.
Accuracy entry_accuracy(const KernelSpec& spec, const StatisticOptions& options) {
  return Accuracy::promised(options.tolerance)
      .shared(is_normalized(spec.kind) || options.normalize ? 4.1 : 8.2);
}

Estimate mean_kernel(const Sample& sample, const KernelSpec& spec, const StatisticOptions& options,
                     const Control& control) {
  const Matrix<Estimate> kernels = kernels_for(sample, sample, spec, options, control).values;
  const MmdWeights weights(sample.size(), sample.size(), options.estimator);
  EstimateSum mean;
  for (std::size_t i = 0; i < sample.size(); ++i) {
    for (std::size_t j = 0; j < i + (weights.has_diagonal ? 1 : 0); ++j) {
      mean.add(kernels(i, j), weights.first * (i == j ? 1 : 2));
    }
  }
  return mean.total();
}

Sample pooled(Paths xs, Paths ys, const KernelSpec& spec, const StatisticOptions& options,
              Merging merging, const Control& control) {
  require_valid(spec, options.tolerance);
  check_samples(xs, ys, spec, control);
  require_enough(xs, "X", options.estimator);
  require_enough(ys, "Y", options.estimator);
  Sample pool(xs, "X", spec, merging);
  pool.append(ys, "Y", spec, merging);
  return pool;
}

Estimate mmd2(Paths xs, Paths ys, const KernelSpec& spec, const StatisticOptions& options,
              const Control& control) {
  const Sample pool = pooled(xs, ys, spec, options, Merging::exact, control);
  return pooled_mmd2(kernels_for(pool, pool, spec, options, control, xs.size()), xs.size(),
                     ys.size(), options.estimator);
}

std::vector<Estimate> kernel_scores(Paths xs, Paths ys, const KernelSpec& spec,
                                    const StatisticOptions& options, const Control& control) {
  require_valid(spec, options.tolerance);
  check_samples(xs, ys, spec, control);
  require_enough(xs, "X", options.estimator);
  const Sample forecast(xs, "X", spec);
  const Sample outcomes(ys, "Y", spec);
  const double share =
      static_cast<double>(xs.size()) / static_cast<double>(xs.size() + 2 * ys.size());
  const Estimate spread = mean_kernel(forecast, spec, options, control.stage(0, share));
  const Matrix<Estimate> across =
      kernels_for(forecast, outcomes, spec, options, control.stage(share, 1)).values;
  std::vector<Estimate> scores;
  for (std::size_t j = 0; j < ys.size(); ++j) {
    EstimateSum score;
    score.add(spread, 1);
    for (std::size_t i = 0; i < xs.size(); ++i) {
      score.add(across(i, j), -2 / static_cast<double>(xs.size()));
    }
    scores.push_back(score.total());
  }
  return scores;
}

TwoSampleResult two_sample_test(Paths xs, Paths ys, const KernelSpec& spec,
                                const StatisticOptions& options, const Permutations& permutations,
                                const Control& control) {
  const Sample pool = pooled(xs, ys, spec, options, Merging::exact, control);
  if (permutations.count == 0) {
    throw InputError("the test needs at least one permutation");
  }
  require_at_most(static_cast<double>(permutations.count), most_permutations,
                  "the number of permutations");
  require_blocks(permutations, xs.size(), ys.size());
  const Control solving = control.stage(0, 0.98);
  const auto tally_of = [&](const Matrix<Estimate>& kernels) {
    return tally_relabellings(kernels, xs.size(), options.estimator, permutations,
                              control.stage(0.98, 1));
  };
  // The p-value is that of the true kernels, so they are refined while their errors could change
  // it.
  Estimate observed;
  Tally tally;
  for (StatisticOptions refined = options;; refined.tolerance /= 1e4) {
    refined.tolerance = std::max(refined.tolerance, limits::smallest_tolerance);
    const Solution kernels = kernels_for(pool, pool, spec, refined, solving);
    observed = pooled_mmd2(kernels, xs.size(), ys.size(), options.estimator);
    tally = tally_of(kernels.values);
    if (!tally.is_in_doubt || are_all_alike(pool)) {
      tally.is_in_doubt = false;
      break;
    }
    if (refined.tolerance == limits::smallest_tolerance) {
      break;
    }
  }
  for (long bits = 128; tally.is_in_doubt && bits <= 512; bits *= 4) {
    tally = tally_of(centred_in_balls(pool, spec, options.normalize, bits, solving));
  }
  return {observed,
          static_cast<double>(1 + tally.reached) / static_cast<double>(1 + permutations.count)};
}

}  // namespace freesig
