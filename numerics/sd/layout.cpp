#include "freesig/numerics/sd/layout.hpp"

#include <utility>

#include "freesig/numerics/runtime/tuning.hpp"
#include "freesig/numerics/sd/cost.hpp"
#include "freesig/numerics/sd/lanes.hpp"

namespace freesig::sd {
namespace {

RankedPaths ranked(std::span<const Steps> steps, const std::vector<bool>& is_used, double tolerance,
                   Units units, const Control& control) {
  RankedPaths paths{steps, std::vector<PlannedPath>(steps.size()), {}};
  parallel_for(steps.size(), control, [&](std::size_t k, unsigned /*worker*/) {
    paths.plans[k] = is_used[k] ? PlannedPath(steps[k], tolerance, units) : PlannedPath();
  });
  for (std::size_t k = 0; k < steps.size(); ++k) {
    if (is_used[k]) {
      const double states = paths.plans[paths.by_rank.emplace_back(k)].states();
      paths.largest_states = std::max(paths.largest_states, states);
      paths.mean_states += (states - paths.mean_states) / static_cast<double>(paths.by_rank.size());
    }
  }
  std::ranges::stable_sort(paths.by_rank, {}, [&](std::size_t k) {
    return std::pair(paths.plans[k].chain.size(), paths.plans[k].states());
  });
  return paths;
}

}  // namespace

Layout::Layout(const PairSet& pairs, double tolerance, const Control& control) : pairs_(pairs) {
  std::vector<bool> uses_x(pairs.xs.size());
  std::vector<bool> uses_y(pairs.ys.size());
  double used = 0;
  for (std::size_t k = 0; k < pairs.size(); ++k) {
    const Pair pair = pairs[k];
    const bool is_diagonal = pairs.is_symmetric() && pair.row == pair.column;
    if (pairs.weight(pair) != 0 && !(is_diagonal && pairs.weights != nullptr)) {
      uses_x[pair.row] = (pairs.is_symmetric() ? uses_x : uses_y)[pair.column] = true;
      used += pairs.is_symmetric() && !is_diagonal ? 2 : 1;
    }
  }
  const Units units = pairs.weights == nullptr ? Units::varied : Units::plain;
  xs_ = ranked(pairs.xs, uses_x, tolerance, units, control);
  ys_ = ranked(pairs.own_ys(), uses_y, tolerance, units, control);
  const std::size_t rows = xs_.by_rank.size();
  const std::size_t columns = ys().by_rank.size();
  const bool is_paired = pairs.shape == Shape::paired;
  // Scattered weights would leave most lanes idle.
  const bool fills_lanes =
      is_paired ? 2 * rows >= Lanes::count
                : 3 * used > static_cast<double>(rows * columns) && columns >= 2 * Lanes::count;
  in_lanes_ = fills_lanes && xs_.mean_states + ys().mean_states <= tuning::mean_states_in_lanes &&
              largest_states() <= tuning::most_states_in_lanes && lanes_available();
  // Threads take rows.
  transposed_ = !in_lanes_ && rows < columns;
  if (is_paired) {
    std::ranges::stable_sort(ys_.by_rank, {},
                             [&](std::size_t k) { return xs_.plans[k].chain.size(); });
    xs_.by_rank = ys_.by_rank;
  }
}

ColumnBlock Layout::all_pairs(double tables) const {
  require_table_memory(largest_states(), tables * sizeof(double));
  return {0, xs_.by_rank.size(), in_lanes_ ? Lanes::count : 1, 0};
}

Pair Layout::pair(std::size_t row, std::size_t column) const {
  const std::size_t i = rows().by_rank[row];
  const std::size_t j = columns().by_rank[column];
  return transposed_ ? Pair{j, i} : Pair{i, j};
}

std::size_t Layout::rows_before(std::size_t rank) const {
  const std::size_t diagonal = pairs_.weights != nullptr && rank > 0 ? 1 : 0;
  return pairs_.is_symmetric() ? rank - diagonal : rows().by_rank.size();
}

std::vector<double> Layout::weights(std::size_t row, const ColumnBlock& block,
                                    std::size_t group) const {
  std::vector<double> found;
  for (std::size_t rank = block.first_rank(group); rank < block.first_rank(group + 1); ++rank) {
    found.push_back(row < rows_before(rank + 1) ? pairs_.weight(pair(row, rank)) : 0);
  }
  return std::ranges::count(found, 0.0) == std::ssize(found) ? std::vector<double>() : found;
}

void Layout::for_each_block(
    double tables, const Control& control,
    const std::function<void(const ColumnBlock&, const Control&)>& solve) const {
  require_table_memory(largest_states(), tables * sizeof(double));
  const RankedPaths& paths = columns();
  const std::size_t count = paths.by_rank.size();
  const std::size_t lanes = in_lanes_ ? Lanes::count : 1;
  const auto fraction = [&](std::size_t rank) {
    return static_cast<double>(rank * rows_before(rank)) /
           static_cast<double>(count * rows_before(count));
  };
  for (std::size_t begin = 0, end = 0; begin < count; begin = end) {
    for (double bytes = 0; end < count && end - begin < tuning::held_paths &&
                           (bytes < tuning::held_bytes || end % lanes != 0);
         ++end) {
      bytes += table_bytes(paths.plans[paths.by_rank[end]].states() + Partition::capacity,
                           tables * sizeof(double));
    }
    solve({begin, end, lanes, rows_before(end)}, control.stage(fraction(begin), fraction(end)));
  }
}

}  // namespace freesig::sd
