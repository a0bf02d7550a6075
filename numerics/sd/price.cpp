#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "freesig/core/error.hpp"
#include "freesig/numerics/runtime/tuning.hpp"
#include "freesig/numerics/sd/cost.hpp"
#include "freesig/numerics/sd/planned_path.hpp"
#include "freesig/numerics/sd/solver.hpp"

namespace freesig::sd {
namespace {

struct Survey {
  double mean_states = 0;
  double largest_states = 0;
  double own_work = 0;
  Wear most_worn;

  Survey(std::span<const Steps> paths, double tolerance, Units units) {
    for (const Steps& path : paths) {
      const double states = planned_states(path.lengths(), tolerance) + 1;
      mean_states += states / static_cast<double>(paths.size());
      largest_states = std::max(largest_states, states);
      own_work += triangle_work(states);
      most_worn = std::ranges::max(most_worn, Wear(path, units), {},
                                   [](const Wear& wear) { return rounding(wear, wear); });
    }
  }
};

}  // namespace

Offer price(const Problem& problem, Solution (*solve)(const Problem&, const Control&)) {
  if (problem.spec->kind != Kind::sd) {
    return {};
  }
  const PairSet& pairs = problem.pairs;
  const bool descends = problem.output == Output::derivative;
  const Units units = descends ? Units::plain : Units::varied;
  const Survey x(pairs.xs, problem.accuracy.tolerance, units);
  const Survey y = pairs.is_symmetric() ? x : Survey(pairs.ys, problem.accuracy.tolerance, units);
  try {
    require_table_memory(x.largest_states + y.largest_states, sizeof(double));
  } catch (const LimitError& error) {
    return Offer::refused(error.what());
  }
  if (const double error =
          (descends ? rounding_slope_gain : 1) * rounding(x.most_worn, y.most_worn);
      error > 0.44 * problem.accuracy.limit) {
    return Offer::refused(fmt::format(
        "these paths repeat their steps so often that doubles could be off by {:.1e}, and higher "
        "precision would take many hours; scale them down, or raise the tolerance to {:.0e}",
        error, std::pow(10.0, std::ceil(std::log10(10 * error)))));
  }
  const double work =
      x.own_work + y.own_work +
      static_cast<double>(pairs.size()) * rectangle_work(x.mean_states, y.mean_states);
  return {work * tuning::diagram_seconds * problem.effort(), solve};
}

}  // namespace freesig::sd
