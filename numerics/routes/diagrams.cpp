#include <cmath>

#include "freesig/numerics/problem/route.hpp"
#include "freesig/numerics/runtime/tuning.hpp"
#include "freesig/numerics/sd/solver.hpp"

namespace freesig::routes {
namespace {

/// A derivative by a point errs by at most about this many times what the kernel may.
constexpr double diagram_slope_gain = 20;

Solution solve_diagrams(const Problem& problem, const Control& control) {
  if (problem.output != Output::derivative) {
    return {sd::gram(problem.pairs, problem.accuracy.tolerance, control)};
  }
  const UnitKernelDerivative derivative(problem, diagram_slope_gain, 0.55);
  return derivative.finish(sd::differentiate(problem.pairs, derivative.tolerance(), control));
}

Offer price_diagrams(const Problem& problem, double /*budget*/, const Control& /*control*/) {
  return sd::price(problem, solve_diagrams);
}

Offer price_diagrams_in_balls(const Problem& problem, double budget, const Control& /*control*/) {
  if (problem.spec->kind != Kind::sd || problem.output == Output::derivative ||
      (std::isfinite(budget) && !problem.accuracy.is_certified())) {
    return {};
  }
  const long bits = problem.accuracy.bits();
  const double seconds = sd::enclosure_seconds(problem.pairs, bits);
  if (!(seconds <= tuning::most_ball_seconds) && !problem.accuracy.is_certified()) {
    return {};
  }
  return {seconds, [bits](const Problem& posed, const Control& control) {
            return enclose_each(posed, control, [&](Pair pair, const Control& inner) {
              return sd::enclose(posed.exact(posed.x_sources[pair.row]),
                                 posed.exact(posed.y_sources[pair.column]), bits, inner);
            });
          }};
}

}  // namespace

extern const Route diagrams{"diagrams", price_diagrams, Rung::doubles, Method::diagrams};
extern const Route diagrams_in_balls{"diagrams in balls", price_diagrams_in_balls, Rung::balls,
                                     Method::balls};

}  // namespace freesig::routes
