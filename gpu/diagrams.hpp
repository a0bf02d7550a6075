#pragma once

#include <cstddef>
#include <vector>

#include "freesig/gpu/geometry.hpp"
#include "freesig/gpu/tiles.hpp"
#include "freesig/numerics/sd/diagram_cell.hpp"

namespace freesig::gpu {

struct DiagramCells {
  static constexpr std::size_t sums_per_state = 1;
  static constexpr std::size_t most_states = sd::max_double_states;

  GeometryView geometry;
  const device::FlatVertex* vertices;

  [[nodiscard]] FREESIG_INLINE double edge(std::size_t i, std::size_t j) const {
    return -geometry.product(vertices[i].leg, vertices[j].leg);
  }

  FREESIG_INLINE void solve(const sd::Cell<double>& cell, double edge) const {
    const device::FlatVertex& from = vertices[cell.i];
    const device::FlatVertex& to = vertices[cell.j];
    sd::with_fixed(from.weights.size(), [&](auto states) FREESIG_INLINE_LAMBDA {
      sd::solve_diagram_cell(states, from, to, edge, cell);
    });
  }
};

template <class Machine>
std::vector<double> solve(Machine& machine, const device::DiagramJob& job,
                          const device::Progress& progress) {
  std::vector<device::FlatVertex> vertices;
  std::vector<Panel> panels;
  std::vector<PanelRun> runs;
  for (const std::vector<device::FlatVertex>& chain : job.chains) {
    std::vector<std::size_t> states;
    for (const device::FlatVertex& vertex : chain) {
      states.push_back(vertex.weights.size());
    }
    runs.push_back(add_panels(panels, states, vertices.size()));
    vertices.insert(vertices.end(), chain.begin(), chain.end());
  }
  std::vector<Problem> problems;
  for (const device::PairIndex& pair : job.pairs) {
    problems.push_back({runs[pair.first], runs[pair.second]});
  }
  const ResidentGeometry geometry(machine, job.geometry);
  const Array<device::FlatVertex> resident(machine, vertices);
  return solve_tiled(machine, DiagramCells{geometry.view(), resident.data()}, panels, problems,
                     progress);
}

}  // namespace freesig::gpu
