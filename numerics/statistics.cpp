#include "freesig/numerics/statistics.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <limits>
#include <numeric>
#include <optional>
#include <random>

#include "freesig/core/cancellation.hpp"
#include "freesig/core/error.hpp"
#include "freesig/core/limits.hpp"
#include "freesig/numerics/dispatch.hpp"
#include "freesig/numerics/fock/solver.hpp"

namespace freesig {
namespace {

constexpr double unit_roundoff = std::numeric_limits<double>::epsilon();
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
    sum_.rounding += term.rounding * std::abs(weight) + 2 * unit_roundoff * std::abs(value);
  }
  [[nodiscard]] Estimate total() const {
    const Estimate result{sum_.value + lost_, sum_.truncation, sum_.rounding};
    dispatch::require_finite(result);
    return result;
  }

 private:
  Estimate sum_;
  double lost_ = 0;
};

/// The number of ordered pairs within a sample that the estimator averages over.
double pairs_within(std::size_t size, Estimator estimator) {
  return static_cast<double>(size) *
         static_cast<double>(estimator == Estimator::biased ? size : size - 1);
}

/// The mean within the sample at [first, first + size) of a symmetric Gram matrix. A huge diagonal
/// is skipped, never added and taken off again.
Estimate mean_within(const Matrix<Estimate>& entries, std::size_t first, std::size_t size,
                     Estimator estimator) {
  const double weight = 1 / pairs_within(size, estimator);
  EstimateSum sum;
  for (std::size_t i = first; i < first + size; ++i) {
    if (estimator == Estimator::biased) {
      sum.add(entries(i, i), weight);
    }
    for (std::size_t j = first; j < i; ++j) {
      sum.add(entries(i, j), 2 * weight);
    }
  }
  return sum.total();
}

Estimate combine_means(const Estimate& xx, const Estimate& xy, const Estimate& yy) {
  EstimateSum sum;
  sum.add(xx, 1);
  sum.add(yy, 1);
  sum.add(xy, -2);
  return sum.total();
}

/// The statistic when the first `m` paths of the pool are one sample, and the rest the other.
Estimate pooled_mmd2(const Matrix<Estimate>& pool, std::size_t m, Estimator estimator) {
  const std::size_t n = pool.rows() - m;
  const double weight = 1 / static_cast<double>(m * n);
  EstimateSum across;
  for (std::size_t i = 0; i < m; ++i) {
    for (const Estimate& entry : pool.row(i).subspan(m)) {
      across.add(entry, weight);
    }
  }
  return combine_means(mean_within(pool, 0, m, estimator), across.total(),
                       mean_within(pool, m, n, estimator));
}

/// The Schwinger-Dyson statistic from mean Fock features, if that is the cheaper route. It needs
/// no Gram matrix, so it is linear in the sample sizes.
std::optional<Estimate> mmd2_by_features(Paths xs, Paths ys, const KernelSpec& spec,
                                         const StatisticOptions& options, const Control& control) {
  if (!dispatch::allows_fock(spec)) {
    return std::nullopt;
  }
  const auto plan =
      dispatch::fock_plan(fock::Output::means, dispatch::prepare(xs, "X", spec),
                          dispatch::prepare(ys, "Y", spec), spec, options.tolerance, control);
  if (!plan) {
    return std::nullopt;
  }
  const auto within = [&](const Estimate& mean, std::size_t size) {
    const double pairs = pairs_within(size, options.estimator);
    const double all_pairs = pairs_within(size, Estimator::biased);
    EstimateSum sum;
    sum.add(mean, all_pairs / pairs);
    sum.add({.value = 1}, (pairs - all_pairs) / pairs);  // Each K(x, x) is 1.
    return sum.total();
  };
  const fock::MeanKernels means = fock::mean_kernels(*plan, control);
  return combine_means(within(means.xx, xs.size()), means.xy, within(means.yy, ys.size()));
}

void require_enough(Paths paths, std::string_view name, Estimator estimator) {
  if (estimator == Estimator::unbiased && paths.size() < 2) {
    throw InputError(fmt::format(
        "the unbiased estimator needs at least 2 paths in {}; the biased one takes 1", name));
  }
}

void require_two_samples(Paths xs, Paths ys, const KernelSpec& spec,
                         const StatisticOptions& options) {
  dispatch::require_valid(spec, options.tolerance);
  dispatch::require_samples(xs, ys);
  require_enough(xs, "X", options.estimator);
  require_enough(ys, "Y", options.estimator);
}

Matrix<Estimate> gram_within(Paths paths, const KernelSpec& spec, const StatisticOptions& options,
                             const Control& control) {
  return options.normalize ? normalized_gram(paths, spec, options.tolerance, control)
                           : gram(paths, spec, options.tolerance, control);
}

std::vector<Path> pooled(Paths xs, Paths ys) {
  std::vector<Path> pool(xs.begin(), xs.end());
  pool.insert(pool.end(), ys.begin(), ys.end());
  return pool;
}

/// The statistic for any choice of one sample from the pool, in time square in that sample's size.
class Relabeller {
 public:
  Relabeller(const Matrix<Estimate>& pool, Estimator estimator)
      : entries_(values(pool)), diagonal_(pool.rows()), estimator_(estimator) {
    // Scaling by a power of two is exact, and keeps the sums from overflowing.
    std::for_each_n(entries_.data(), entries_.entries().size(), [](double& v) { v *= scale; });
    for (std::size_t i = 0; i < pool.rows(); ++i) {
      diagonal_[i] = estimator == Estimator::biased ? entries_(i, i) : 0;
      entries_(i, i) = 0;
      row_sums_.push_back(std::reduce(entries_.row(i).begin(), entries_.row(i).end()));
    }
    total_ = std::reduce(row_sums_.begin(), row_sums_.end());
    trace_ = std::reduce(diagonal_.begin(), diagonal_.end());
  }

  [[nodiscard]] double statistic(std::span<const std::size_t> chosen) const {
    double within = 0;
    double touching = 0;
    double trace = 0;
    for (std::size_t a = 0; a < chosen.size(); ++a) {
      const std::span<const double> row = entries_.row(chosen[a]);
      within += 2 * std::transform_reduce(chosen.begin(), chosen.begin() + std::ptrdiff_t(a), 0.0,
                                          std::plus<>(), [&](std::size_t j) { return row[j]; });
      touching += row_sums_[chosen[a]];
      trace += diagonal_[chosen[a]];
    }
    const std::size_t others = entries_.rows() - chosen.size();
    const double across = touching - within;
    const double rest = (total_ - within - 2 * across) + (trace_ - trace);
    return ((within + trace) / pairs_within(chosen.size(), estimator_) +
            rest / pairs_within(others, estimator_) -
            2 * across / static_cast<double>(chosen.size() * others)) /
           scale;
  }

 private:
  static constexpr double scale = 0x1p-64;

  Matrix<double> entries_;
  std::vector<double> diagonal_;
  std::vector<double> row_sums_;
  double total_ = 0;
  double trace_ = 0;
  Estimator estimator_;
};

/// Counts the random relabellings whose statistic is at least `threshold`. Each batch has its own
/// stream, and std::mt19937_64 is fully specified, so the count is the same everywhere.
std::size_t count_reaching(const Relabeller& relabeller, std::size_t pool_size, std::size_t chosen,
                           double threshold, const Permutations& permutations,
                           const Control& control) {
  static constexpr std::size_t batch = 16;
  std::atomic<std::size_t> reached = 0;
  parallel_for((permutations.count + batch - 1) / batch, control, [&](std::size_t index, unsigned) {
    std::seed_seq seeds{permutations.seed, permutations.seed >> 32U, std::uint64_t{index}};
    std::mt19937_64 engine(seeds);
    std::vector<std::size_t> order(pool_size);
    std::iota(order.begin(), order.end(), 0);
    for (std::size_t k = index * batch; k < std::min(permutations.count, (index + 1) * batch);
         ++k) {
      cancellation_point();
      for (std::size_t i = 0; i < chosen; ++i) {
        std::swap(order[i], order[i + engine() % (pool_size - i)]);
      }
      reached += relabeller.statistic(std::span(order).first(chosen)) >= threshold ? 1 : 0;
    }
  });
  return reached;
}

}  // namespace

Estimate mmd2(Paths xs, Paths ys, const KernelSpec& spec, const StatisticOptions& options,
              const Control& control) {
  require_two_samples(xs, ys, spec, options);
  if (const auto statistic = mmd2_by_features(xs, ys, spec, options, control)) {
    return *statistic;
  }
  return pooled_mmd2(gram_within(pooled(xs, ys), spec, options, control), xs.size(),
                     options.estimator);
}

std::vector<Estimate> kernel_scores(Paths xs, Paths ys, const KernelSpec& spec,
                                    const StatisticOptions& options, const Control& control) {
  dispatch::require_samples(xs, ys);
  require_enough(xs, "X", options.estimator);
  const double share =
      static_cast<double>(xs.size()) / static_cast<double>(xs.size() + 2 * ys.size());
  const Estimate spread =
      mean_within(gram_within(xs, spec, options, dispatch::stage(control, 0, share)), 0, xs.size(),
                  options.estimator);
  const Control rest = dispatch::stage(control, share, 1);
  const Matrix<Estimate> across = options.normalize
                                      ? normalized_gram(xs, ys, spec, options.tolerance, rest)
                                      : gram(xs, ys, spec, options.tolerance, rest);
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
  require_two_samples(xs, ys, spec, options);
  if (permutations.count == 0) {
    throw InputError("the test needs at least one permutation");
  }
  require_at_most(static_cast<double>(permutations.count), most_permutations,
                  "the number of permutations");
  const Matrix<Estimate> pool =
      gram_within(pooled(xs, ys), spec, options, dispatch::stage(control, 0, 0.98));
  const Estimate observed = pooled_mmd2(pool, xs.size(), options.estimator);

  // The statistic is symmetric in the samples, so the smaller one is drawn.
  std::vector<std::size_t> smaller(std::min(xs.size(), ys.size()));
  std::iota(smaller.begin(), smaller.end(), xs.size() <= ys.size() ? 0 : xs.size());
  const Relabeller relabeller(pool, options.estimator);
  // A tie within the numerical error counts against rejection.
  const double threshold = relabeller.statistic(smaller) - 4 * observed.error();
  const std::size_t reached = count_reaching(relabeller, pool.rows(), smaller.size(), threshold,
                                             permutations, dispatch::stage(control, 0.98, 1));
  return {observed, static_cast<double>(1 + reached) / static_cast<double>(1 + permutations.count)};
}

}  // namespace freesig
