#pragma once

#include <array>
#include <cstddef>
#include <vector>

#include "freesig/gpu/geometry.hpp"
#include "freesig/gpu/tiles.hpp"
#include "freesig/numerics/schemes/rules.hpp"

namespace freesig::gpu {

/// The nodes of all the paths are numbered together. Each has the step that ends there, and a zero
/// step stands at each path's start and after the last path.
template <Scheme Kind>
struct SchemeCells {
  static constexpr std::size_t sums_per_state = schemes::sums_for(Kind);
  static constexpr std::size_t most_states = 1;

  GeometryView geometry;
  const device::Leg* legs;
  double* previous_integrals;
  double* table;
  std::size_t table_nodes;

  [[nodiscard]] FREESIG_INLINE double edge(std::size_t k, std::size_t b) const {
    return geometry.product(legs[k], legs[b]);
  }

  /// What the rule sees in a cell whose own inner product is known.
  struct Data {
    const SchemeCells& cells;
    const sd::Cell<double>& cell;
    double known;
    double* previous_integrals;

    [[nodiscard]] FREESIG_INLINE double product(std::size_t k, std::size_t b) const {
      return k == cell.i && b == cell.j ? known : cells.edge(k, b);
    }
    FREESIG_INLINE void record(std::size_t a, std::size_t b, double kernel) const {
      if (b < cells.table_nodes) {
        cells.table[a * cells.table_nodes + b] = cells.table[b * cells.table_nodes + a] = kernel;
      }
    }
  };

  FREESIG_INLINE void solve(sd::Cell<double> cell, double product) const {
    // The tiles write Z over the sums, which the explicit scheme reads last.
    std::array<double, 2> sums{cell.sums(0, 0), cell.sums(0, sums_per_state - 1)};
    cell.sums = {sums.data(), 1};
    const Data data{*this, cell, product, previous_integrals};
    const schemes::Rule<Kind, double, Data> rule{data};
    if constexpr (Kind == Scheme::explicit_left) {
      rule.write(cell);
    }
    rule.solve(sd::Fixed<1>(), cell);
  }
};

/// One diagonal of the paper's wavefront, a thread to a cell. The tables are stored by diagonals,
/// so that neighbouring threads read neighbouring doubles.
template <Scheme Kind>
struct SolveWavefront {
  SchemeCells<Kind> cells;
  std::size_t first_node;
  std::size_t nodes;
  std::size_t distance;
  double* left;
  double* right;
  double* carries;

  FREESIG_INLINE void operator()(std::size_t a) const {
    const std::size_t plane = nodes * nodes;
    std::array<double, 2> sums{};
    for (std::size_t k = 1; k < distance; ++k) {
      for (std::size_t s = 0; s < schemes::sums_for(Kind); ++s) {
        sums[s] += left[k * nodes + a] * right[s * plane + (distance - k) * nodes + a + k];
      }
    }
    const std::size_t place = distance * nodes + a;
    cells.solve({first_node + a,
                 first_node + a + distance,
                 {sums.data(), 1},
                 {left + place, 1},
                 {right + place, plane},
                 carries + a},
                cells.edge(first_node + a, first_node + a + distance));
  }
};

template <class Machine, Scheme Kind>
double solve_wavefront(Machine& machine, const SchemeCells<Kind>& cells, std::size_t first_node,
                       std::size_t nodes, const device::Progress& progress) {
  const std::size_t plane = nodes * nodes;
  batch_size(machine, 1,
             static_cast<double>(plane) * (1 + schemes::sums_for(Kind)) * sizeof(double),
             "the table");
  const Array<double> left(machine, plane);
  const Array<double> right(machine, plane * schemes::sums_for(Kind));
  const Array<double> carries(machine, std::vector<double>(nodes, 1));
  for (std::size_t distance = 1; distance < nodes; ++distance) {
    machine.for_each(nodes - distance,
                     SolveWavefront<Kind>{cells, first_node, nodes, distance, left.data(),
                                          right.data(), carries.data()});
    if (progress && distance % 256 == 0) {
      machine.wait();
      progress(static_cast<double>(distance) / static_cast<double>(nodes));
    }
  }
  return carries.first(machine, 1).front();
}

template <Scheme Kind, class Machine>
std::vector<double> solve_scheme(Machine& machine, const device::SchemeJob& job,
                                 const device::Progress& progress) {
  std::vector<device::Leg> legs;
  std::vector<Panel> panels;
  std::vector<Problem> problems;
  for (const std::vector<device::Leg>& path : job.paths) {
    problems.push_back(
        {add_panels(panels, std::vector<std::size_t>(path.size() + 1, 1), legs.size()), {}});
    legs.emplace_back();
    legs.insert(legs.end(), path.begin(), path.end());
  }
  legs.emplace_back();
  const std::size_t table_nodes = job.table ? job.paths.front().size() + 1 : 0;
  const std::size_t table_size = table_nodes * table_nodes;
  batch_size(machine, 1, static_cast<double>(table_size + 1) * sizeof(double), "the whole table");

  const ResidentGeometry geometry(machine, job.geometry);
  const Array<device::Leg> resident(machine, legs);
  const Array<double> integrals(machine, std::vector<double>(legs.size(), 0));
  const Array<double> table(machine, std::vector<double>(table_size, 1));
  const SchemeCells<Kind> cells{geometry.view(), resident.data(), integrals.data(), table.data(),
                                table_nodes};
  std::vector<double> result;
  if (job.wavefront) {
    for (std::size_t k = 0; k < job.paths.size(); ++k) {
      result.push_back(solve_wavefront(machine, cells, panels[problems[k].head.first].first_vertex,
                                       job.paths[k].size() + 1, progress));
    }
  } else {
    result = solve_tiled(machine, cells, panels, problems, progress);
  }
  result.resize(job.paths.size() + table_size);
  machine.download(result.data() + job.paths.size(), table.data(), table_size * sizeof(double));
  return result;
}

template <class Machine>
std::vector<double> solve(Machine& machine, const device::SchemeJob& job,
                          const device::Progress& progress) {
  if (job.scheme == Scheme::explicit_left) {
    return solve_scheme<Scheme::explicit_left>(machine, job, progress);
  }
  return job.scheme == Scheme::implicit_right
             ? solve_scheme<Scheme::implicit_right>(machine, job, progress)
             : solve_scheme<Scheme::trapezoid>(machine, job, progress);
}

}  // namespace freesig::gpu
