#include <memory>
#include <utility>

#include "freesig/core/error.hpp"
#include "freesig/numerics/chen/solver.hpp"
#include "freesig/numerics/problem/route.hpp"

namespace freesig::routes {
namespace {

constexpr const char* too_high_a_level =
    "these paths need too high a level of their signatures; scale them down, raise the tolerance "
    "or "
    "use the sweep";

Solution solve_by_signatures(const Problem& problem, const chen::Survey& survey,
                             const Control& control) {
  chen::SignedSample sample(problem, survey);
  if (problem.output == Output::means) {
    return chen::means(problem, sample, control);
  }
  if (!sample.sign_all(control.stage(0, 0.5))) {
    if (problem.spec->method == Method::features) {
      throw LimitError(too_high_a_level);
    }
    return unsolved(problem);
  }
  if (problem.output == Output::derivative) {
    return chen::differentiate(problem, sample, control.stage(0.5, 1));
  }
  return problem.pairs.shape == Shape::paired ? chen::paired(problem, sample)
                                              : chen::gram(problem, sample, control.stage(0.5, 1));
}

Offer price_signatures(const Problem& problem, double budget, const Control& /*control*/) {
  if (problem.spec->kind != Kind::sig || !problem.pairs.xs.front().is_linear()) {
    return {};
  }
  std::optional<chen::Survey> survey = chen::survey(problem, budget);
  if (!survey) {
    return Offer::refused(problem.spec->method == Method::features ? too_high_a_level : "");
  }
  return {survey->seconds, [found = std::make_shared<chen::Survey>(std::move(*survey))](
                               const Problem& posed, const Control& control) {
            return solve_by_signatures(posed, *found, control);
          }};
}

}  // namespace

extern const Route signature_features{.name = "features",
                                      .price = price_signatures,
                                      .method = Method::features,
                                      .levels = Levels::either,
                                      .embeds_paths = true};

}  // namespace freesig::routes
