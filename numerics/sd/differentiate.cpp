#include <algorithm>
#include <utility>
#include <vector>

#include "freesig/numerics/runtime/wavefront.hpp"
#include "freesig/numerics/sd/cost.hpp"
#include "freesig/numerics/sd/group_adjoint.hpp"
#include "freesig/numerics/sd/solver.hpp"

namespace freesig::sd {
namespace {

// The tables of both ways round the circle, in those of a value.
constexpr double tables_for_a_derivative = 3;

/// One block. Rows reach each column in their own order, so no sum depends on the number of
/// threads.
template <class Value>
class GramAdjoint {
 public:
  GramAdjoint(const Layout& layout, const ColumnBlock& block, GramDerivative& result)
      : layout_(layout),
        block_(block),
        result_(result),
        work_(triangle_work(layout.largest_states())) {}

  void solve(const Control& control) {
    const std::size_t group_count = block_.groups();
    groups_.resize(group_count);
    workers_.resize(worker_count(control));
    const double own_work = work_ / 8;
    run_jobs(group_count, own_work, control.stage(0, 0),
             [&](std::size_t g, unsigned /*worker*/, const Control& inner) {
               groups_[g].start(layout_.columns(), block_.first_rank(g), block_.first_rank(g + 1),
                                Role::column, inner);
             });

    std::vector<Estimate> sums(block_.rows);
    Wavefront front(sums.size());
    run_jobs(
        sums.size(), work_, control, [&](std::size_t rank, unsigned worker, const Control& inner) {
          front.lead(rank, [&] { sums[rank] = solve_row(rank, workers_[worker], front, inner); });
        });
    for (const Estimate& sum : sums) {
      add_weighted(result_.sum, 1, sum);
    }

    run_jobs(group_count, own_work, control.stage(1, 1),
             [&](std::size_t g, unsigned /*worker*/, const Control& inner) {
               finish(groups_[g], Role::column, inner);
             });
  }

 private:
  struct Worker {
    GroupAdjoint<Value> row;
    PairAdjoint<Value> pair;
  };

  Estimate solve_row(std::size_t rank, Worker& worker, Wavefront& front, const Control& control) {
    std::vector<std::pair<std::size_t, std::vector<double>>> met;
    for (std::size_t g = 0; g < groups_.size(); ++g) {
      if (std::vector<double> weights = layout_.weights(rank, block_, g); !weights.empty()) {
        met.emplace_back(g, std::move(weights));
      }
    }
    // In units of a rectangle; only the progress and the use of threads depend on them.
    constexpr double own = 0.25;
    Stages stages(control, (2 * own + 3 * static_cast<double>(met.size())) * work_);
    const auto stage = [&](double share) {
      return stages.next(share * work_, 1, parallel_work<double>);
    };

    auto& [row, pair] = worker;
    if (!met.empty()) {
      row.start(layout_.rows(), rank, rank + 1, Role::row, stage(own));
    }
    Estimate sum;
    for (const auto& [g, weights] : met) {
      add_weighted(sum, 1, pair.solve(row, groups_[g], weights, stage(2.5)));
      if (!front.await(rank, g + 1)) {
        return {};
      }
      pair.add(row, groups_[g], stage(0.5));
      front.publish(rank, g + 1);
    }
    if (!front.await(rank, groups_.size())) {
      return {};
    }
    front.publish(rank, groups_.size());
    if (!met.empty()) {
      finish(row, Role::row, stage(own));
    }
    return sum;
  }

  void finish(GroupAdjoint<Value>& group, Role role, const Control& control) {
    group.finish(role, control);
    const bool is_x = (role == Role::row) != layout_.is_transposed();
    for (std::size_t k = 0; k < group.members.size(); ++k) {
      const std::size_t index = group.members[k].index;
      add_weighted(is_x ? result_.xs[index] : result_.column(index), 1, group.sums[k].derivative);
    }
  }

  const Layout& layout_;
  ColumnBlock block_;
  GramDerivative& result_;
  double work_;  // of the largest pair
  std::vector<GroupAdjoint<Value>> groups_;
  std::vector<Worker> workers_;
};

/// No path is in two pairs, so groups need not wait for each other.
template <class Value>
void differentiate_pairs(const PairSet& pairs, const Layout& layout, const Control& control,
                         GramDerivative& result) {
  struct Worker {
    GroupAdjoint<Value> rows;
    GroupAdjoint<Value> columns;
    PairAdjoint<Value> pair;
  };
  const ColumnBlock block = layout.all_pairs(tables_for_a_derivative);
  std::vector<Worker> workers(worker_count(control));
  std::vector<Estimate> sums(block.groups());
  run_jobs(sums.size(), triangle_work(layout.largest_states()), control,
           [&](std::size_t g, unsigned worker, const Control& inner) {
             auto& [rows, columns, pair] = workers[worker];
             const std::size_t begin = block.first_rank(g);
             const std::size_t end = block.first_rank(g + 1);
             rows.start(layout.xs(), begin, end, Role::partner, inner.stage(0, 0));
             columns.start(layout.ys(), begin, end, Role::column, inner.stage(0, 0));
             std::vector<double> weights;
             for (std::size_t rank = begin; rank < end; ++rank) {
               weights.push_back(pairs.weight(layout.pair(rank, rank)));
             }
             sums[g] = pair.solve(rows, columns, weights, inner);
             pair.add(rows, columns, inner.stage(1, 1));
             rows.finish(Role::partner, inner.stage(1, 1));
             columns.finish(Role::column, inner.stage(1, 1));
             for (std::size_t lane = 0; lane < weights.size(); ++lane) {
               const std::size_t index = rows.members[lane].index;
               result.xs[index] = std::move(rows.sums[lane].derivative);
               result.ys[index] = std::move(columns.sums[lane].derivative);
             }
           });
  for (const Estimate& sum : sums) {
    add_weighted(result.sum, 1, sum);
  }
}

}  // namespace

GramDerivative differentiate(const PairSet& pairs, double tolerance, const Control& control) {
  const Layout layout(pairs, tolerance, control.stage(0, 0));
  GramDerivative result(pairs);
  if (pairs.shape == Shape::paired) {
    (layout.in_lanes() ? differentiate_pairs<Lanes> : differentiate_pairs<double>)(pairs, layout,
                                                                                   control, result);
    return result;
  }
  layout.for_each_block(tables_for_a_derivative, control,
                        [&](const ColumnBlock& block, const Control& part) {
                          if (layout.in_lanes()) {
                            GramAdjoint<Lanes>(layout, block, result).solve(part);
                          } else {
                            GramAdjoint<double>(layout, block, result).solve(part);
                          }
                        });
  return result;
}

}  // namespace freesig::sd
