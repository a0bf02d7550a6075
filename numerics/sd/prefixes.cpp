// The kernel is a trace, so that of two prefixes is the kernel of the one run backwards and then
// the other. That is an interval of y run backwards and then x, and one rectangle holds them all.
#include <fmt/core.h>

#include <vector>

#include "freesig/core/error.hpp"
#include "freesig/numerics/runtime/tuning.hpp"
#include "freesig/numerics/sd/adjoint.hpp"
#include "freesig/numerics/sd/planned_path.hpp"
#include "freesig/numerics/sd/recurrence.hpp"
#include "freesig/numerics/sd/solver.hpp"

namespace freesig::sd {
namespace {

/// How many vertices each wanted prefix has.
std::vector<std::size_t> prefix_vertices(const Chain<double>& chain, const Prefixes& prefixes) {
  std::vector<std::size_t> counts;
  std::size_t count = 0;
  for (const std::size_t steps : prefixes.ends) {
    while (count + 1 < chain.size() && chain[count + 1].step < steps) {
      ++count;
    }
    counts.push_back(count);
  }
  return counts;
}

}  // namespace

PrefixKernels prefix_kernels(const Prefixes& x, const Prefixes& y, Accuracy accuracy,
                             const Announce& announce, const Control& control) {
  // Varied units cancel only over a whole path.
  const PlannedPath first(x.steps, accuracy.tolerance, Units::plain);
  const PlannedPath second(y.steps, accuracy.tolerance, Units::plain);
  require_table_memory(first.states() + second.states(), sizeof(double));
  const double error = std::max(with_error(0, first, second).error(), unit_roundoff);
  if (error > accuracy.limit) {
    throw LimitError(fmt::format(
        "these paths repeat their steps so often that doubles could be off by {:.1e}; scale them "
        "down, or raise the tolerance above that",
        error));
  }
  announce(triangle_work(first.states() + second.states()) * tuning::diagram_seconds);

  PrefixKernels result{
      {x.ends.size(), y.ends.size()}, {x.ends.size(), y.ends.size(), error}, "diagrams"};
  const std::vector<std::size_t> of_x = prefix_vertices(first.chain, x);
  const std::vector<std::size_t> of_y = prefix_vertices(second.chain, y);
  const auto read = [&](const Table<double>& between) {
    const Partition& rows = between.rows();
    std::size_t panel = rows.panels() - 1;
    for (std::size_t j = 0; j < of_y.size(); ++j) {
      // The last state of the vertex before an interval has no edges into it.
      const std::size_t before = rows.vertices() - 1 - of_y[j];
      const std::size_t last = rows.offset(before + 1) - rows.offset(before) - 1;
      while (before < rows.first_vertex(panel)) {
        --panel;
      }
      for (std::size_t i = 0; i < of_x.size(); ++i) {
        result.values(i, j) = Passage(between, panel, before, of_x[i]).past[last];
      }
    }
  };
  solve_pair<double>(second.chain.reversed(), first.chain.reversed(),
                     {inner_products(y.steps, y.steps), inner_products(y.steps, x.steps),
                      inner_products(x.steps, x.steps)},
                     control, read);
  return result;
}

}  // namespace freesig::sd
