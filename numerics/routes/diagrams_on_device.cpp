#include <algorithm>
#include <cmath>
#include <utility>

#include "freesig/numerics/device/geometry.hpp"
#include "freesig/numerics/sd/layout.hpp"
#include "freesig/numerics/sd/solver.hpp"

namespace freesig::routes {
namespace {

device::Coefficients flattened(const std::vector<double>& values) {
  device::Coefficients result{{}, values.size()};
  std::ranges::copy(values, result.values.begin());
  return result;
}

void append_chain(device::DiagramJob& job, const Steps& path, const sd::Chain<double>& chain) {
  const std::size_t first = append(job.geometry, path);
  std::vector<device::FlatVertex>& flat = job.chains.emplace_back();
  for (std::size_t i = 0; i < chain.size(); ++i) {
    const sd::Vertex<double>& vertex = chain[i];
    flat.push_back({{first + vertex.step, vertex.direction},
                    vertex.constant,
                    flattened(vertex.weights),
                    flattened(vertex.feedback)});
  }
}

Solution solve_diagrams_on_device(const Problem& problem, const Control& control) {
  const PairSet& pairs = problem.pairs;
  const sd::Layout layout(pairs, problem.accuracy.tolerance, control.stage(0, 0));
  const std::vector<sd::PlannedPath>& rows = layout.xs().plans;
  const std::vector<sd::PlannedPath>& columns = layout.ys().plans;
  device::DiagramJob job;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    append_chain(job, pairs.xs[i], rows[i].chain);
  }
  for (std::size_t j = 0; j < columns.size(); ++j) {
    append_chain(job, pairs.ys[j], columns[j].chain.reversed());
  }
  for (std::size_t k = 0; k < pairs.size(); ++k) {
    job.pairs.push_back({pairs[k].row, rows.size() + pairs[k].column});
  }
  const auto values = problem.spec->accelerator->run(std::move(job), control.progress);
  Solution solution{pairs.table<Estimate>()};
  for (std::size_t k = 0; k < pairs.size(); ++k) {
    const Pair pair = pairs[k];
    pairs.put(solution.values, pair,
              sd::with_error(values[k], rows[pair.row], columns[pair.column]));
  }
  return solution;
}

// A device is asked for, never chosen, so its price is the CPU's.
Offer price_diagrams_on_device(const Problem& problem, double /*budget*/,
                               const Control& /*control*/) {
  return sd::price(problem, solve_diagrams_on_device);
}

}  // namespace

extern const Route diagrams_on_device{"diagrams on the device", price_diagrams_on_device,
                                      Rung::doubles, Method::diagrams, true};

}  // namespace freesig::routes
