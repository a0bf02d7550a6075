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
  fock::Request request{problem.output, problem.pairs, problem.accuracy.tolerance,
                        budget / tuning::flop_seconds};
  if (problem.output == Output::means) {
    request.pairs = {problem.pairs.xs.first(problem.first_sample),
                     problem.pairs.xs.subspan(problem.first_sample)};
  } else if (problem.output == Output::derivative) {
    request.tolerance = fock_derivative(problem).tolerance();
  }
  return request;
}

Solution solve_by_features(const Problem& problem, const fock::FeaturePlan& plan,
                           const Control& control) {
  if (problem.output == Output::derivative) {
    return fock_derivative(problem).finish(fock::differentiate(problem.pairs, plan, control));
  }
  if (problem.output == Output::values) {
    return {.values = fock::gram(plan, control)};
  }
  const auto [xx, xy, yy] = fock::mean_kernels(plan, control);
  Matrix<Estimate> means(3, 2, xy);
  means(2, 0) = means(2, 1) = {.value = 1};
  means(0, 0) = xx;
  means(1, 1) = yy;
  return {.values = std::move(means), .are_means = true};
}

Offer price_features(const Problem& problem, double budget, const Control& control) {
  if (problem.spec->kind != Kind::sd || !problem.pairs.xs.front().is_linear() ||
      problem.pairs.shape == Shape::paired) {
    return {};
  }
  const fock::Request request = fock_request(problem, budget);
  std::optional<fock::FeaturePlan> plan = fock::make_plan(request, control);
  if (!plan) {
    return Offer::refused(
        "these paths need too high a level in Fock space; scale them down, raise the tolerance or "
        "use the diagram recurrence");
  }
  const double seconds = plan->cost.flops * tuning::flop_seconds;
  return {seconds, [plan = std::make_shared<fock::FeaturePlan>(std::move(*plan))](
                       const Problem& posed, const Control& running) {
            return solve_by_features(posed, *plan, running);
          }};
}

}  // namespace

extern const Route fock_features{
    .name = "fock", .price = price_features, .method = Method::fock, .embeds_paths = true};

}  // namespace freesig::routes
