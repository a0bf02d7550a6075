#include <algorithm>
#include <cfenv>
#include <cmath>
#include <numeric>

#include "freesig/core/error.hpp"
#include "freesig/numerics/runtime/tuning.hpp"
#include "freesig/numerics/sd/cost.hpp"
#include "freesig/numerics/sd/plan.hpp"
#include "freesig/numerics/sd/proved.hpp"

namespace freesig::routes {
namespace {

/// The size of a problem's tables, on a rung whose cells take these kinds of states.
struct ProofSize {
  double work = 0;
  /// Of the largest pair.
  double states = 0;
  double steps = 0;
  double length = 0;

  ProofSize(const Problem& problem, sd::StateKinds kinds) {
    const PairSet& pairs = problem.pairs;
    const double rows = add(pairs.xs, problem.accuracy.bits() + 1, kinds);
    const double columns = add(pairs.ys, problem.accuracy.bits() + 1, kinds);
    work += static_cast<double>(pairs.size()) * sd::rectangle_work(rows, columns);
  }

  /// A hopeful guess at the rounding bound over the unit roundoff. A rung that is tried in vain
  /// costs a small part of the next.
  [[nodiscard]] double roundings(double in_a_sum) const {
    return tuning::hoped_diagram_roundings(in_a_sum, steps, length);
  }

 private:
  /// Returns the paths' mean states.
  double add(std::span<const Steps> paths, long bits, sd::StateKinds kinds) {
    double total = 0;
    double most_states = 0;
    double most_steps = 0;
    double longest = 0;
    for (const Steps& path : paths) {
      const double own = sd::enclosed_states(path.lengths(), bits, kinds) + 1;
      total += own;
      work += sd::triangle_work(own);
      most_states = std::max(most_states, own);
      most_steps = std::max(most_steps, static_cast<double>(path.size()));
      longest = std::max(longest, std::reduce(path.lengths().begin(), path.lengths().end()));
    }
    states += most_states;
    steps += most_steps;
    length += longest;
    return total / static_cast<double>(paths.size());
  }
};

bool wants_proved_diagrams(const Problem& problem, double budget) {
  return problem.spec->kind == Kind::sd && problem.output != Output::derivative &&
         std::fegetround() == FE_TONEAREST &&
         (problem.accuracy.is_certified() || !std::isfinite(budget));
}

Offer offer_if_feasible(const Problem& problem, const ProofSize& size, double entry_bytes,
                        const Offer& offer) {
  try {
    sd::require_table_memory(size.states, entry_bytes);
  } catch (const LimitError&) {
    return {};
  }
  return offer.seconds <= tuning::most_ball_seconds || problem.accuracy.is_certified() ? offer
                                                                                       : Offer();
}

template <std::size_t Words>
Offer price_diagrams_in_words(const Problem& problem, double budget, const Control& /*control*/) {
  const double allowed =
      shifted(1 / sd::roundoff_in_words(Words), -problem.accuracy.bits());  // in roundings
  if (!wants_proved_diagrams(problem, budget) || allowed < 1 ||
      (Words > 1 && !sd::words_available())) {
    return {};
  }
  const ProofSize size(problem, Words == 1 ? sd::StateKinds::unrolled : sd::StateKinds::any);
  if (!(size.roundings(Words == 1 ? std::min(size.states, 320.0) : size.states) < allowed)) {
    return {};
  }
  return offer_if_feasible(problem, size, Words * sizeof(double),
                           {size.work * tuning::diagram_word_seconds(Words),
                            [](const Problem& posed, const Control& control) {
                              return Words == 1 ? sd::prove_in_doubles(posed, control)
                                                : sd::prove_in_words(Words, posed, control);
                            }});
}

Offer price_diagrams_in_fixed_point(const Problem& problem, double budget,
                                    const Control& /*control*/) {
  if (!wants_proved_diagrams(problem, budget)) {
    return {};
  }
  const ProofSize size(problem, sd::StateKinds::any);
  // Balls then take polynomial states, and have next to no products.
  if (size.steps <= 3) {
    return {};
  }
  const long bits = problem.accuracy.bits() + 32 + std::lround(4 * std::log2(size.states));
  return offer_if_feasible(
      problem, size, sd::ball_bytes(bits),
      {size.work * tuning::diagram_fixed_point_seconds(static_cast<double>(bits)),
       [bits](const Problem& posed, const Control& control) {
         return sd::prove_in_fixed_point(bits, posed, control);
       }});
}

}  // namespace

extern const Route proved_diagrams{"proved diagrams", price_diagrams_in_words<1>,
                                   Rung::proved_doubles, Method::diagrams};
extern const Route diagrams_in_two_words{"proved diagrams in 2 words", price_diagrams_in_words<2>,
                                         Rung::words, Method::diagrams};
extern const Route diagrams_in_three_words{"proved diagrams in 3 words", price_diagrams_in_words<3>,
                                           Rung::words, Method::diagrams};
extern const Route diagrams_in_four_words{"proved diagrams in 4 words", price_diagrams_in_words<4>,
                                          Rung::words, Method::diagrams};
extern const Route diagrams_in_fixed_point{
    "proved diagrams in fixed point", price_diagrams_in_fixed_point, Rung::words, Method::diagrams};

}  // namespace freesig::routes
