#include <algorithm>
#include <array>
#include <optional>
#include <utility>

#include "freesig/numerics/chen/solver.hpp"
#include "freesig/numerics/problem/route.hpp"

namespace freesig::chen {
namespace {

struct Mean {
  Feature signature{};
  Bounds bounds{};
  /// Of K(x, x).
  Estimate square{};

  void add(double weight, const Mean& other) {
    signature.add(weight, other.signature);
    bounds.norms += weight * other.bounds.norms;
    bounds.dropped += weight * other.bounds.dropped;
    bounds.rounding += weight * other.bounds.rounding + 2 * unit_roundoff * bounds.norms;
    add_weighted(square, weight, other.square);
  }
};

Estimate dot_with_errors(const Feature& x, const Bounds& x_bounds, const Feature& y,
                         const Bounds& y_bounds, const std::optional<int>& level) {
  const auto against = [&](const Bounds& own, const Bounds& other) {
    return error_against(own, level ? other.reach().up_to(*level) : other.reach());
  };
  const PathError a = against(x_bounds, y_bounds);
  const PathError b = against(y_bounds, x_bounds);
  return {x.dot(y), a.truncation + b.truncation, a.rounding + b.rounding};
}

std::optional<std::array<Mean, 2>> mean_signatures(const Problem& problem, SignedSample& sample,
                                                   double caution, const Control& control) {
  SignedSide& pool = sample.rows();
  const std::array sizes{problem.first_sample, pool.paths.size() - problem.first_sample};
  std::array<Mean, 2> means;
  const auto take = [&](std::span<const std::size_t> batch) {
    // Summed apart first, so that rounding grows with the batches and not with the paths.
    std::array<Mean, 2> sums;
    for (const std::size_t path : batch) {
      Mean one{std::exchange(pool.signatures[path].feature, {}), pool.bounds[path]};
      one.square = dot_with_errors(one.signature, one.bounds, one.signature, one.bounds,
                                   problem.spec->level);
      sums[path < sizes[0] ? 0 : 1].add(1, one);
    }
    for (std::size_t k = 0; k < 2; ++k) means[k].add(1 / static_cast<double>(sizes[k]), sums[k]);
  };
  return sample.sign_against_mean(caution, control, take) ? std::optional(means) : std::nullopt;
}

}  // namespace

Solution means(const Problem& problem, SignedSample& sample, const Control& control) {
  for (const double caution : {1.0, 512.0}) {
    const auto both =
        mean_signatures(problem, sample, caution, caution > 1 ? control.stage(1, 1) : control);
    if (!both) break;
    Solution solution{.values = {3, 2}, .are_means = true};
    for (std::size_t a = 0; a < 2; ++a) {
      const Mean& x = (*both)[a];
      solution.values(2, a) = x.square;
      for (std::size_t b = 0; b < 2; ++b) {
        solution.values(a, b) = dot_with_errors(x.signature, x.bounds, (*both)[b].signature,
                                                (*both)[b].bounds, problem.spec->level);
      }
    }
    if (std::ranges::all_of(solution.values.entries(), [&](const Estimate& mean) {
          return mean.truncation <= problem.accuracy.tolerance &&
                 mean.error() <= problem.accuracy.limit;
        })) {
      return solution;
    }
  }
  return unsolved(problem);
}

}  // namespace freesig::chen
