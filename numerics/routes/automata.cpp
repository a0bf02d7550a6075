#include <memory>
#include <utility>

#include "freesig/core/error.hpp"
#include "freesig/numerics/automata/solver.hpp"
#include "freesig/numerics/problem/route.hpp"

namespace freesig::routes {
namespace {

constexpr const char* too_many_states =
    "these paths need automata of too many states; scale them down, raise the tolerance or use "
    "the diagram recurrence";

Solution solve_by_automata(const Problem& problem, const automata::Trial& trial,
                           const Control& control) {
  if (std::optional<Matrix<Estimate>> values = automata::gram(problem, trial, control)) {
    return {.values = std::move(*values)};
  }
  if (problem.spec->method == Method::automata) {
    throw LimitError(too_many_states);
  }
  return unsolved(problem);
}

Offer price_automata(const Problem& problem, double budget, const Control& /*control*/) {
  if (problem.spec->kind != Kind::sd || !problem.pairs.xs.front().is_linear()) {
    return {};
  }
  const bool is_asked = problem.spec->method == Method::automata;
  if (problem.output == Output::derivative) {
    return Offer::refused(is_asked ? "automata give no gradients; use another method" : "");
  }
  std::optional<automata::Trial> trial = automata::try_largest(problem, budget);
  if (!trial) {
    return Offer::refused(is_asked ? too_many_states : "");
  }
  return {trial->seconds, [started = std::make_shared<automata::Trial>(std::move(*trial))](
                              const Problem& posed, const Control& control) {
            return solve_by_automata(posed, *started, control);
          }};
}

}  // namespace

extern const Route compressed_automata{
    .name = "automata", .price = price_automata, .method = Method::automata, .embeds_paths = true};

}  // namespace freesig::routes
