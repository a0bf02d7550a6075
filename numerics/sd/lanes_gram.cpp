#include "freesig/numerics/sd/lanes_gram.hpp"

#include <algorithm>
#include <vector>

#include "freesig/numerics/divide_up.hpp"
#include "freesig/numerics/sd/path_group.hpp"
#include "freesig/numerics/sd/recurrence.hpp"

namespace freesig::sd {
namespace {

// The columns whose own triangles are held at a time.
constexpr std::size_t groups_at_a_time = 32;

struct LaneWorker {
  PathGroup<Lanes> row;
  Table<Lanes> between;
};

}  // namespace

bool lanes_pay(std::size_t columns, double mean_pair_states, double largest_pair_states) {
  // Beyond these, the eightfold tables fall out of the cache.
  return columns >= 2 * Lanes::count && mean_pair_states <= 260 && largest_pair_states <= 700 &&
         lanes_available();
}

Matrix<Estimate> gram_in_lanes(std::span<const Steps> xs, std::span<const Steps> ys, bool symmetric,
                               double tolerance, const Control& control) {
  const RankedPaths rows(xs, tolerance);
  const RankedPaths columns = symmetric ? rows : RankedPaths(ys, tolerance);
  Matrix<Estimate> result(xs.size(), ys.size());
  std::vector<LaneWorker> workers(worker_count(control));
  std::vector<PathGroup<Lanes>> groups(groups_at_a_time);

  // A symmetric matrix takes each entry from the pair whose row ranks no higher than its column.
  constexpr std::size_t block = groups_at_a_time * Lanes::count;
  const auto entries_before = [&](std::size_t rank) {
    return static_cast<double>(rank) * static_cast<double>(symmetric ? rank : xs.size());
  };
  Stages stages(control, entries_before(ys.size()));
  for (std::size_t begin = 0; begin < ys.size(); begin += block) {
    const std::size_t end = std::min(begin + block, ys.size());
    const std::size_t group_count = divide_up(end - begin, Lanes::count);
    const auto first_rank = [&](std::size_t g) { return std::min(begin + g * Lanes::count, end); };
    parallel_for(group_count, {control.threads}, [&](std::size_t g, unsigned /*worker*/) {
      groups[g].solve(columns, first_rank(g), first_rank(g + 1), Role::column, Right::keep, {1});
    });

    const auto solve_row = [&](std::size_t rank, unsigned worker) {
      auto& [row, between] = workers[worker];
      const std::size_t i = rows.by_rank[rank];
      row.solve(rows, rank, rank + 1, Role::row, Right::discard, {1});
      for (std::size_t g = symmetric && rank > begin ? (rank - begin) / Lanes::count : 0;
           g < group_count; ++g) {
        const PathGroup<Lanes>& group = groups[g];
        const Matrix<Lanes> edges = group.edges_from(row);
        const Lanes kernels = solve_between<Lanes>(between, {row.chain, group.chain, edges},
                                                   row.own, group.own, Control{1});
        for (std::size_t lane = 0; lane < group.members.size(); ++lane) {
          const std::size_t j = group.members[lane].index;
          const Estimate entry = with_error(kernels.values[lane], rows.plans[i], columns.plans[j]);
          if (!symmetric) {
            result(i, j) = entry;
          } else if (first_rank(g) + lane >= rank) {
            result(i, j) = result(j, i) = entry;
          }
        }
      }
    };
    parallel_for(symmetric ? end : xs.size(),
                 stages.next(entries_before(end) - entries_before(begin), 1, 0), solve_row);
  }
  return result;
}

}  // namespace freesig::sd
