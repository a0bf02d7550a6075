#include <fmt/core.h>

#include "freesig/numerics/problem/route.hpp"
#include "freesig/numerics/runtime/tuning.hpp"
#include "freesig/numerics/sd/solver.hpp"

namespace freesig::routes {
namespace {

/// A derivative by a point errs by at most about this many times what the kernel may.
constexpr double diagram_slope_gain = 20;

Solution solve_diagrams(const Problem& problem, const Control& control) {
  const auto [xs, ys, shape] = problem.pairs;
  const double tolerance = problem.accuracy.tolerance;
  if (problem.pairs.is_symmetric()) {
    return {.values = sd::gram(xs, tolerance, control)};
  }
  return {.values = problem.pairs.size() == 1
                        ? Matrix<Estimate>(1, 1, sd::kernel(xs[0], ys[0], tolerance, control))
                        : sd::gram(xs, ys, tolerance, control)};
}

Solution differentiate_diagrams(const Problem& problem, const Control& control) {
  const UnitKernelDerivative derivative(problem, diagram_slope_gain, 0.55);
  return derivative.finish(sd::differentiate(problem.weighted(), derivative.tolerance(), control));
}

Offer price_diagrams(const Problem& problem, double /*budget*/, const Control& /*control*/) {
  const bool descends = problem.output == Output::derivative;
  Offer offer = sd::price(problem);
  if (std::isfinite(offer.seconds)) {
    offer.seconds *= descends ? tuning::values_in_a_derivative * problem.weighted_share() : 1;
    offer.solve = descends ? differentiate_diagrams : solve_diagrams;
  }
  return offer;
}

Offer price_diagrams_in_balls(const Problem& problem, double budget, const Control& /*control*/) {
  if (problem.spec->kind != Kind::sd || problem.output == Output::derivative ||
      std::isfinite(budget)) {
    return {};
  }
  const long bits = problem.accuracy.bits();
  const double seconds = sd::enclosure_seconds(problem.pairs, bits);
  if (!(seconds <= tuning::most_ball_seconds)) {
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
                                     Method::diagrams};

}  // namespace freesig::routes
