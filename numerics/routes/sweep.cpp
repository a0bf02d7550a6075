#include <algorithm>

#include "freesig/numerics/problem/route.hpp"
#include "freesig/numerics/runtime/tuning.hpp"
#include "freesig/numerics/sig/solver.hpp"

namespace freesig::routes {
namespace {

Solution plan_and_sweep(const Problem& problem, const Control& control) {
  const Offer offer = sig::price(problem, sig::fill_gram);
  return offer.solve ? offer.solve(problem, control) : unsolved(problem);
}

Offer price_sweep(const Problem& problem, double /*budget*/, const Control& /*control*/) {
  if (problem.spec->kind != Kind::sig || problem.pairs.size() <= tuning::most_pairs_in_a_price) {
    return sig::price(problem, sig::fill_gram);
  }
  // A plan looks at every pair, which can take longer than another route's whole solve.
  const auto some = [](std::span<const Steps> paths) {
    const std::size_t count = std::min<std::size_t>(paths.size(), 128);
    return paths.subspan((paths.size() - count) / 2, count);
  };
  Problem sample = problem;
  sample.pairs.xs = some(problem.pairs.xs);
  sample.pairs.ys = some(problem.pairs.ys);
  const double seconds =
      sig::price(sample, sig::fill_gram).seconds * problem.pairs.cells() / sample.pairs.cells();
  if (!(seconds <= tuning::most_sweep_seconds)) {
    return Offer::refused(sig::too_long);
  }
  return {seconds, plan_and_sweep};
}

Offer price_twofold_sweep(const Problem& problem, double budget, const Control& /*control*/) {
  // It starts with a sweep in doubles, so it is of use only where that has failed.
  return problem.spec->kind != Kind::sig || problem.pairs.size() > 1 || std::isfinite(budget)
             ? Offer{}
             : sig::price_twofold(problem);
}

Solution sweep_balls(const Problem& problem, const Control& control) {
  const auto solve = [&](const auto& method) {
    return [&problem, method](Pair pair, const Control& inner) {
      return method(problem.exact(problem.x_sources[pair.row]),
                    problem.exact(problem.y_sources[pair.column]),
                    sig::Goal{problem.accuracy.bits(), problem.shift(pair)}, inner);
    };
  };
  return problem.output == Output::derivative
             ? differentiate_each(problem, control, solve(sig::enclose_derivative))
             : enclose_each(problem, control, solve(sig::enclose));
}

Offer price_sweep_in_balls(const Problem& problem, double budget, const Control& /*control*/) {
  if (problem.spec->kind != Kind::sig ||
      (has_opaque_lift(*problem.spec) && std::isfinite(budget))) {
    return {};
  }
  const double values = problem.effort() * (problem.output == Output::derivative ? 3 : 1);
  const double seconds =
      values * sig::enclosure_seconds(problem.pairs, problem.accuracy.bits(), budget / values);
  // Asked for digits, it leaves the refusal to `enclose`, which knows the inner products.
  if (seconds <= tuning::most_ball_seconds || problem.accuracy.is_certified()) {
    return {seconds, sweep_balls};
  }
  return Offer::refused(
      "these signature kernels overflow a double or cancel too much for one, and would take many "
      "hours in higher precision; scale the paths down");
}

}  // namespace

extern const Route sweep{"sweep", price_sweep, Rung::doubles, Method::sweep};
extern const Route twofold_sweep{"sweep in pairs of doubles", price_twofold_sweep, Rung::twofold};
extern const Route sweep_in_balls{"sweep in balls", price_sweep_in_balls, Rung::balls,
                                  Method::balls};

}  // namespace freesig::routes
