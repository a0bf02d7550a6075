#include "freesig/numerics/problem/route.hpp"

#include <cmath>
#include <optional>

#include "freesig/core/error.hpp"
#include "freesig/numerics/runtime/wavefront.hpp"

namespace freesig {
namespace {

double steepest(const Problem& problem, Pair pair, const PairDerivative& found) {
  return std::max(largest_slope(problem.pairs.xs[pair.row], found.x, *problem.spec),
                  largest_slope(problem.pairs.ys[pair.column], found.y, *problem.spec));
}

}  // namespace

Solution enclose_each(const Problem& problem, const Control& control,
                      const std::function<Ball(Pair, const Control&)>& solve) {
  const PairSet& pairs = problem.pairs;
  Solution solution{.balls = pairs.table<Ball>()};
  parallel_for(pairs.size(), control, [&](std::size_t k, unsigned /*worker*/) {
    pairs.put(solution.balls, pairs[k],
              problem.known(pairs[k]) != nullptr
                  ? unbounded()
                  : solve(pairs[k], pairs.size() == 1 ? control : Control{1}));
  });
  return solution;
}

bool accepts(const Problem& problem, Pair pair, const PairDerivative& found) {
  // A weight that is shifted further would underflow.
  if (!problem.accepts(pair, found.kernel, found.exponent) ||
      problem.shift(pair) - found.exponent > 900) {
    return false;
  }
  const double scale = problem.scale(pair, found.kernel, found.exponent);
  if (scale < 0x1p800 && found.error <= problem.accuracy.limit * scale) {
    return true;
  }
  const double slope = steepest(problem, pair, found);
  return std::isfinite(slope) &&
         found.error <= problem.accuracy.limit * std::max(scale, slope - found.error);
}

void add(Solution& solution, const Problem& problem, Pair pair, const PairDerivative& found) {
  if (!accepts(problem, pair, found)) {
    solution.left_out.push_back(pair);
    solution.has_overflowed |= std::isinf(found.kernel.value) && problem.x_shifts.empty();
    return;
  }
  const double weight = shifted(problem.pairs.weight(pair), found.exponent - problem.shift(pair));
  GramDerivative& sum = solution.derivative;
  add_weighted(sum.sum, weight, found.kernel);
  add_weighted(sum.xs[pair.row], weight, found.x);
  add_weighted(sum.column(pair.column), weight, found.y);
  sum.error += std::abs(weight) * found.error;
  if (!problem.x_shifts.empty()) {
    sum.steepest = std::max(sum.steepest, shifted(steepest(problem, pair, found),
                                                  found.exponent - problem.shift(pair)));
  }
}

Solution differentiate_each(const Problem& problem, const Control& control,
                            const std::function<PairDerivative(Pair, const Control&)>& solve) {
  const PairSet& pairs = problem.pairs;
  Solution solution{.derivative = GramDerivative(problem.pairs)};
  Wavefront turns(pairs.size());
  turns.run(control, [&](std::size_t k, unsigned /*worker*/) {
    std::optional<PairDerivative> found;
    if (problem.pairs.weight(pairs[k]) != 0) {
      found = solve(pairs[k], pairs.size() == 1 ? control : Control{1});
    }
    if (turns.await(k, 1)) {
      if (found) {
        add(solution, problem, pairs[k], *found);
      }
      turns.publish(k, 1);
    }
  });
  return solution;
}

Solution unsolved(const Problem& problem) {
  if (problem.output == Output::derivative) {
    return {
        .has_given_up = true, .derivative = GramDerivative(problem.pairs), .left_out = {Pair{}}};
  }
  return {.values = {1, 1, {.rounding = HUGE_VAL}}, .has_given_up = true};
}

UnitKernelDerivative::UnitKernelDerivative(const Problem& problem, double gain, double share) {
  // A path's derivative gathers the errors of its own pairs alone.
  const PairSet& pairs = problem.pairs;
  std::vector<double> masses(pairs.xs.size() + pairs.ys.size());
  for (std::size_t k = 0; k < pairs.size(); ++k) {
    const Pair pair = pairs[k];
    if (pairs.is_symmetric() && pair.row == pair.column) {
      constant_ += problem.pairs.weight(pair);
      continue;
    }
    const double mass = std::abs(problem.pairs.weight(pair));
    masses[pair.row] += mass;
    masses[pair.column + (pairs.is_symmetric() ? 0 : pairs.xs.size())] += mass;
    limit_ += mass * problem.accuracy.limit;
  }
  const double heaviest = gain * std::ranges::max(masses);
  tolerance_ = std::min(problem.accuracy.tolerance, heaviest > 0 ? share * limit_ / heaviest : 1);
  truncation_ = heaviest * tolerance_;
}

Solution UnitKernelDerivative::finish(GramDerivative derivative) const {
  derivative.sum.value += constant_;
  derivative.error = truncation_ + rounding_slope_gain * derivative.sum.rounding;
  if (derivative.error > limit_) {
    throw LimitError(
        "doubles cannot reach the tolerance on a gradient of paths this long, or of steps this "
        "short under a rough lift; raise it");
  }
  return {.derivative = std::move(derivative)};
}

}  // namespace freesig
