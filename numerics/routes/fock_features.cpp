#include <array>
#include <memory>
#include <utility>

#include "freesig/numerics/fock/plan.hpp"
#include "freesig/numerics/problem/route.hpp"
#include "freesig/numerics/runtime/tuning.hpp"

namespace freesig::routes {
namespace {

UnitKernelDerivative fock_derivative(const Problem& problem) {
  // A derivative by a point errs by at most about this many times what the kernel may.
  constexpr double gain = 5;
  return {problem, gain, 0.9};
}

fock::Request fock_request(const Problem& problem, double budget) {
  const std::span<const Steps> xs = problem.pairs.xs;
  const std::span<const Steps> ys = problem.weighted().ys;
  const double flops = budget / tuning::flop_seconds;
  switch (problem.output) {
    case Output::values:
      break;
    case Output::means:
      return {fock::Output::means, xs.first(problem.first_sample), xs.subspan(problem.first_sample),
              problem.accuracy.tolerance, flops};
    case Output::derivative:
      return {fock::Output::derivative, xs, ys, fock_derivative(problem).tolerance(), flops};
  }
  return {fock::Output::gram, xs, ys, problem.accuracy.tolerance, flops};
}

Solution solve_by_features(const Problem& problem, const fock::Plan& plan, const Control& control) {
  if (problem.output == Output::derivative) {
    return fock_derivative(problem).finish(fock::differentiate(problem.weighted(), plan, control));
  }
  if (problem.output == Output::values) {
    return {.values = fock::gram(plan, control)};
  }
  const auto [xx, xy, yy] = fock::mean_kernels(plan, control);
  Matrix<Estimate> means(2, 2, xy);
  means(0, 0) = xx;
  means(1, 1) = yy;
  return {.values = std::move(means), .are_means = true};
}

Offer price_features(const Problem& problem, double budget, const Control& control) {
  if (problem.spec->kind != Kind::sd || !problem.pairs.xs.front().is_linear()) {
    return {};
  }
  const fock::Request request = fock_request(problem, budget);
  std::optional<fock::Plan> plan = fock::make_plan(request, control);
  if (!plan) {
    return Offer::refused(
        "these paths need too high a level in Fock space; scale them down, raise the tolerance or "
        "use the diagram recurrence");
  }
  const double seconds = plan->cost.flops * tuning::flop_seconds;
  return {seconds, [plan = std::make_shared<fock::Plan>(std::move(*plan))](const Problem& posed,
                                                                           const Control& running) {
            return solve_by_features(posed, *plan, running);
          }};
}

}  // namespace

extern const Route fock_features{"fock", price_features, Rung::doubles, Method::fock};

}  // namespace freesig::routes
