#include <cmath>

#include "freesig/numerics/sig/solver.hpp"

namespace freesig::routes {
namespace {

template <std::size_t Count>
Offer price_proved_sweep(const Problem& problem, double budget, const Control& /*control*/) {
  // Where no proof is asked for, a route that needs none is always the quicker.
  if (problem.spec->kind != Kind::sig || problem.output == Output::derivative ||
      (!problem.accuracy.is_certified() && (Count <= 2 || std::isfinite(budget)))) {
    return {};
  }
  return sig::price_proved(problem, Count);
}

}  // namespace

extern const Route proved_sweep{"proved sweep", price_proved_sweep<1>, Rung::proved_doubles};
extern const Route sweep_in_two_words{"proved sweep in 2 words", price_proved_sweep<2>,
                                      Rung::words};
extern const Route sweep_in_three_words{"proved sweep in 3 words", price_proved_sweep<3>,
                                        Rung::words};
extern const Route sweep_in_four_words{"proved sweep in 4 words", price_proved_sweep<4>,
                                       Rung::words};

}  // namespace freesig::routes
