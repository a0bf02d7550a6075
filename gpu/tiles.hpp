#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <span>
#include <tuple>
#include <vector>

#include "freesig/gpu/tile_kernel.hpp"
#include "freesig/numerics/device/accelerator.hpp"

namespace freesig::gpu {

/// Adds the panels of a row of vertices, which are numbered from `first_vertex`.
inline PanelRun add_panels(std::vector<Panel>& panels, std::span<const std::size_t> states,
                           std::size_t first_vertex) {
  const sd::Partition partition(states);
  const PanelRun run{panels.size(), partition.panels()};
  for (std::size_t k = 0; k < partition.panels(); ++k) {
    const std::size_t first = partition.first_vertex(k);
    Panel panel{
        first_vertex + first, static_cast<unsigned>(partition.first_vertex(k + 1) - first), {}, {}};
    for (std::size_t i = 0; i < panel.vertices; ++i) {
      panel.offset[i + 1] = static_cast<std::uint8_t>(panel.offset[i] + states[first + i]);
      std::fill_n(&panel.vertex_of[panel.offset[i]], states[first + i], i);
    }
    panels.push_back(panel);
  }
  return run;
}

/// What to do on each diagonal of a batch. Of the problems that share a path, the first solves its
/// triangle and the others copy it.
struct TileSchedule {
  std::vector<TileTask> tasks;
  /// Where the tiles to solve begin, and then those to copy, for each diagonal in turn.
  std::vector<std::size_t> starts{0};

  explicit TileSchedule(const std::vector<Problem>& problems) {
    // By a run's first panel, and its place in the problem.
    std::map<std::pair<std::size_t, std::size_t>, std::uint32_t> first_users;
    std::vector<std::array<std::uint32_t, 2>> sources;
    for (std::uint32_t k = 0; k < problems.size(); ++k) {
      const auto& [head, tail] = problems[k];
      sources.push_back({first_users.try_emplace({head.first, 0}, k).first->second,
                         first_users.try_emplace({tail.first, head.count}, k).first->second});
    }
    const std::size_t size = problems.front().panels();
    for (std::size_t diagonal = 0; diagonal < size; ++diagonal) {
      for (const bool copies : {false, true}) {
        for (std::uint32_t k = 0; k < problems.size(); ++k) {
          const std::size_t split = problems[k].head.count;
          for (std::uint32_t top = 0; top + diagonal < size; ++top) {
            const std::uint32_t source = top + diagonal < split ? sources[k][0]
                                         : top >= split         ? sources[k][1]
                                                                : k;
            if ((source != k) == copies) {
              tasks.push_back({k, top, source});
            }
          }
        }
        starts.push_back(tasks.size());
      }
    }
  }
};

/// Orders problems in strips of a few dozen second paths, so that a batch repeats both of its
/// paths.
inline auto strip_order(const Problem& problem) {
  return std::tuple(problem.tail.first / (32 * problem.tail.count + 1), problem.head.first);
}

/// The kernel of each problem. Those with equal numbers of panels run together, as many at a time
/// as fit.
template <class Machine, class Rule>
std::vector<double> solve_tiled(Machine& machine, const Rule& rule,
                                const std::vector<Panel>& panels,
                                const std::vector<Problem>& problems,
                                const device::Progress& progress) {
  using Kernel = SolveTiles<Rule>;
  std::map<std::size_t, std::vector<std::size_t>> by_size;
  double all_tiles = 0;
  for (std::size_t k = 0; k < problems.size(); ++k) {
    const std::size_t size = problems[k].panels();
    by_size[size].push_back(k);
    all_tiles += static_cast<double>(size) * static_cast<double>(size + 1) / 2;
  }
  const Array<Panel> resident_panels(machine, panels);
  std::vector<double> kernels(problems.size());
  double done_tiles = 0;

  // The largest go first, so that a refusal comes at once.
  for (auto group = by_size.rbegin(); group != by_size.rend(); ++group) {
    auto& [size, members] = *group;
    std::ranges::stable_sort(members, {}, [&](std::size_t k) { return strip_order(problems[k]); });
    const std::size_t tiles = size * (size + 1) / 2;
    const std::size_t tile_rows = tiles * tile_side;
    const double doubles = static_cast<double>(tile_rows) * (tile_side + Kernel::width) +
                           static_cast<double>(2 * tiles + size * (tile_side + 3) + 5);
    const std::size_t batch =
        batch_size(machine, members.size(), doubles * sizeof(double), "the table");
    const Array<Problem> resident(machine, batch);
    const Array<TileTask> tasks(machine, batch * tiles);
    const Array<double> left(machine, batch * tile_rows * tile_side);
    const Array<double> right(machine, batch * tile_rows * Kernel::width);
    const Array<double> carries(machine, batch * size * tile_side);
    const Array<double> values(machine, batch);
    const Array<const double*> a(machine, batch * size);
    const Array<const double*> b(machine, batch * size);
    const Array<double*> c(machine, batch * size);
    const TileTables tables{size,        Kernel::width, resident.data(), resident_panels.data(),
                            left.data(), right.data(),  carries.data(),  values.data()};

    for (std::size_t begin = 0; begin < members.size(); begin += batch) {
      std::vector<Problem> chosen;
      for (std::size_t k = begin; k < std::min(begin + batch, members.size()); ++k) {
        chosen.push_back(problems[members[k]]);
      }
      machine.upload(resident.data(), chosen.data(), chosen.size() * sizeof(Problem));
      const TileSchedule schedule(chosen);
      machine.upload(tasks.data(), schedule.tasks.data(), schedule.tasks.size() * sizeof(TileTask));
      for (std::size_t diagonal = 0; diagonal < size; ++diagonal) {
        const std::size_t* starts = &schedule.starts[2 * diagonal];
        const TileTasks to_solve{tables, diagonal, tasks.data() + starts[0]};
        const std::size_t count = starts[1] - starts[0];
        if (diagonal > 1) {
          const TileProducts products{
              count,    Kernel::width, tile_side, (diagonal - 1) * tile_side,
              a.data(), b.data(),      c.data()};
          machine.for_each(count, ListProducts{to_solve, products});
          machine.multiply_tiles(products);
        }
        machine.for_each_team(count, Kernel::shared_doubles, Kernel{to_solve, rule});
        machine.for_each((starts[2] - starts[1]) * tile_side * Kernel::width,
                         CopyTiles{{tables, diagonal, tasks.data() + starts[1]}});
        done_tiles += static_cast<double>(starts[2] - starts[0]);
        if (progress && diagonal % 8 == 0) {
          machine.wait();
          progress(done_tiles / all_tiles);
        }
      }
      const std::vector<double> solved = values.first(machine, chosen.size());
      for (std::size_t k = 0; k < chosen.size(); ++k) {
        kernels[members[begin + k]] = solved[k];
      }
    }
  }
  return kernels;
}

}  // namespace freesig::gpu
