#include "freesig/numerics/levels/solver.hpp"

namespace freesig::routes {
namespace {

Offer price_sweep_by_levels(const Problem& problem, double /*budget*/, const Control& /*control*/) {
  return problem.spec->kind == Kind::sig ? levels::price_sweep(problem) : Offer{};
}

Offer price_levels_in_balls(const Problem& problem, double /*budget*/, const Control& /*control*/) {
  return levels::price_balls(problem);
}

}  // namespace

extern const Route sweep_by_levels{.name = "sweep by levels",
                                   .price = price_sweep_by_levels,
                                   .method = Method::sweep,
                                   .levels = Levels::cut};
extern const Route levels_in_balls{.name = "levels in balls",
                                   .price = price_levels_in_balls,
                                   .rung = Rung::balls,
                                   .method = Method::balls,
                                   .levels = Levels::cut};

}  // namespace freesig::routes
