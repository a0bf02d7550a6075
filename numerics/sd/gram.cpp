#include <algorithm>
#include <vector>

#include "freesig/numerics/runtime/divide_up.hpp"
#include "freesig/numerics/sd/path_group.hpp"
#include "freesig/numerics/sd/recurrence.hpp"
#include "freesig/numerics/sd/solver.hpp"

namespace freesig::sd {
namespace {

template <class Value>
struct RowWorker {
  PathGroup<Value> row;
  Table<Value> between;
};

template <class Value>
void fill_block(const PairSet& pairs, const Layout& layout, const ColumnBlock& block,
                const Control& control, Matrix<Estimate>& table) {
  std::vector<PathGroup<Value>> groups(block.groups());
  std::vector<RowWorker<Value>> workers(worker_count(control));
  // A rectangle reads only the Z of its columns' triangle, so one X serves them all in turn.
  run_jobs(groups.size(), triangle_work(layout.columns().largest_states), control.stage(0, 0),
           [&](std::size_t g, unsigned worker, const Control& inner) {
             groups[g].own.take_left_storage(workers[worker].between);
             groups[g].solve(layout.columns(), block.first_rank(g), block.first_rank(g + 1),
                             Role::column, Right::keep, inner);
             workers[worker].between.take_left_storage(groups[g].own);
           });

  // With few rows for the threads, each is cut into parts, which solve its triangle again.
  const std::size_t parts = std::min(groups.size(), divide_up(4 * workers.size() - 3, block.rows));
  const double work = rectangle_work(layout.rows().largest_states, layout.columns().largest_states);
  run_jobs(block.rows * parts, work, control,
           [&](std::size_t job, unsigned worker, const Control& inner) {
             auto& [row, between] = workers[worker];
             const std::size_t rank = job / parts;
             row.members.clear();
             for (std::size_t g = job % parts; g < groups.size(); g += parts) {
               const std::vector<double> wanted = layout.weights(rank, block, g);
               if (wanted.empty()) {
                 continue;
               }
               const auto done = [&](std::size_t k) {
                 return std::min(1.0, static_cast<double>(k) / static_cast<double>(groups.size()));
               };
               if (row.members.empty()) {
                 row.solve(layout.rows(), rank, rank + 1, Role::row, Right::discard,
                           inner.stage(done(g), done(g)));
               }
               const PathGroup<Value>& group = groups[g];
               const Value kernels =
                   solve_between<Value>(between, {row.chain, group.chain, group.edges_from(row)},
                                        row.own, group.own, inner.stage(done(g), done(g + parts)));
               for (std::size_t lane = 0; lane < wanted.size(); ++lane) {
                 if (wanted[lane] != 0) {
                   pairs.put(table, layout.pair(rank, block.first_rank(g) + lane),
                             with_error(in_lane(kernels, lane), *row.members[0].plan,
                                        *group.members[lane].plan));
                 }
               }
             }
           });
}

template <class Value>
void fill_pairs(const PairSet& pairs, const Layout& layout, const Control& control,
                Matrix<Estimate>& table) {
  const ColumnBlock block = layout.all_pairs(1);
  std::vector<RowWorker<Value>> workers(worker_count(control));
  std::vector<PathGroup<Value>> groups(workers.size());
  run_jobs(block.groups(), triangle_work(layout.largest_states()), control,
           [&](std::size_t g, unsigned worker, const Control& inner) {
             auto& [rows, between] = workers[worker];
             PathGroup<Value>& columns = groups[worker];
             const std::size_t begin = block.first_rank(g);
             const std::size_t end = block.first_rank(g + 1);
             columns.solve(layout.ys(), begin, end, Role::column, Right::keep, inner.stage(0, 0));
             rows.solve(layout.xs(), begin, end, Role::partner, Right::discard, inner.stage(0, 0));
             const Value kernels = solve_between<Value>(
                 between, {rows.chain, columns.chain, columns.edges_from(rows)}, rows.own,
                 columns.own, inner);
             for (std::size_t lane = 0; lane < end - begin; ++lane) {
               pairs.put(table, layout.pair(begin + lane, begin + lane),
                         with_error(in_lane(kernels, lane), *rows.members[lane].plan,
                                    *columns.members[lane].plan));
             }
           });
}

}  // namespace

Matrix<Estimate> gram(const PairSet& pairs, double tolerance, const Control& control) {
  if (pairs.size() == 1) {
    return {1, 1, kernel(pairs.xs[0], pairs.ys[0], tolerance, control)};
  }
  const Layout layout(pairs, tolerance, control.stage(0, 0));
  Matrix<Estimate> table = pairs.table<Estimate>();
  if (pairs.shape == Shape::paired) {
    (layout.in_lanes() ? fill_pairs<Lanes> : fill_pairs<double>)(pairs, layout, control, table);
    return table;
  }
  layout.for_each_block(1, control, [&](const ColumnBlock& block, const Control& part) {
    (layout.in_lanes() ? fill_block<Lanes> : fill_block<double>)(pairs, layout, block, part, table);
  });
  return table;
}

}  // namespace freesig::sd
