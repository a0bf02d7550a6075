#include <algorithm>
#include <array>

#include "freesig/numerics/chen/solver.hpp"
#include "freesig/numerics/problem/route.hpp"

namespace freesig::chen {
namespace {

struct Mean {
  Feature signature;
  Bounds bounds;
  /// Of K(x, x).
  Estimate square;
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

/// By halves, so that rounding grows as the logarithm of the count.
Mean mean_of(const SignedSide& pool, std::size_t first, std::size_t count, double weight,
             const std::optional<int>& level) {
  Mean mean;
  if (count == 1) {
    const Feature& signature = pool.signatures[first].feature;
    const Bounds& own = pool.bounds[first];
    mean.signature.add(weight, signature);
    mean.bounds = {weight * own.norms, weight * own.dropped, weight * own.rounding, {}, {}};
    add_weighted(mean.square, weight, dot_with_errors(signature, own, signature, own, level));
  } else {
    cancellation_point();
    mean = mean_of(pool, first, count / 2, weight, level);
    const Mean other = mean_of(pool, first + count / 2, count - count / 2, weight, level);
    mean.signature.add(1, other.signature);
    mean.bounds.norms += other.bounds.norms;
    mean.bounds.dropped += other.bounds.dropped;
    mean.bounds.rounding += other.bounds.rounding;
    add_weighted(mean.square, 1, other.square);
  }
  mean.bounds.rounding += 2 * unit_roundoff * mean.bounds.norms;
  return mean;
}

}  // namespace

Solution means(const Problem& problem, SignedSample& sample) {
  const auto mean = [&](std::size_t first, std::size_t count) {
    return mean_of(sample.rows(), first, count, 1 / static_cast<double>(count),
                   problem.spec->level);
  };
  const std::size_t middle = problem.first_sample;
  const std::array both{mean(0, middle), mean(middle, problem.pairs.xs.size() - middle)};
  Solution solution{.values = {3, 2}, .are_means = true};
  for (std::size_t a = 0; a < 2; ++a) {
    solution.values(2, a) = both[a].square;
    for (std::size_t b = 0; b < 2; ++b) {
      solution.values(a, b) = dot_with_errors(both[a].signature, both[a].bounds, both[b].signature,
                                              both[b].bounds, problem.spec->level);
    }
  }
  const bool is_accurate = std::ranges::all_of(solution.values.entries(), [&](const Estimate& e) {
    return e.error() <= problem.accuracy.limit;
  });
  return is_accurate ? solution : unsolved(problem);
}

}  // namespace freesig::chen
