#include <algorithm>
#include <utility>
#include <vector>

#include "freesig/numerics/divide_up.hpp"
#include "freesig/numerics/sd/cost.hpp"
#include "freesig/numerics/sd/group_adjoint.hpp"
#include "freesig/numerics/sd/lanes_gram.hpp"
#include "freesig/numerics/sd/solver.hpp"
#include "freesig/numerics/wavefront.hpp"

namespace freesig::sd {
namespace {

// The tables of both ways round the circle, in those of a value.
constexpr double tables_for_a_derivative = 3;
// The columns whose tables are held at a time.
constexpr double held_bytes = 1 << 28;
constexpr std::size_t held_paths = 512;

/// The paths that have some weight, as the rows and the columns that will be solved.
class Layout {
 public:
  Layout(const WeightedGram& gram, double tolerance)
      : Layout(gram, weighted_paths(gram), tolerance) {}

  [[nodiscard]] const RankedPaths& rows() const { return transposed_ ? ys() : xs_; }
  [[nodiscard]] const RankedPaths& columns() const { return transposed_ ? xs_ : ys(); }
  [[nodiscard]] bool in_lanes() const { return in_lanes_; }
  [[nodiscard]] bool is_transposed() const { return transposed_; }
  [[nodiscard]] double largest_states() const { return largest(xs_) + largest(ys()); }
  /// The rows that meet some column below this rank.
  [[nodiscard]] std::size_t rows_before(std::size_t rank) const {
    return gram_.is_symmetric() ? rank - 1 : rows().by_rank.size();
  }
  /// By ranks. A symmetric matrix is solved above its diagonal.
  [[nodiscard]] double weight(std::size_t row, std::size_t column) const {
    const std::size_t i = rows().by_rank[row];
    const std::size_t j = columns().by_rank[column];
    if (gram_.is_symmetric()) {
      return row < column ? gram_.folded_weight(i, j) : 0;
    }
    return transposed_ ? gram_.weights(j, i) : gram_.weights(i, j);
  }

 private:
  struct Weighted {
    std::vector<std::size_t> xs;
    std::vector<std::size_t> ys;
    double pairs = 0;
  };

  static Weighted weighted_paths(const WeightedGram& gram) {
    Weighted found;
    std::vector<bool> has_weight(gram.columns().size());
    for (std::size_t i = 0; i < gram.xs.size(); ++i) {
      const double before = found.pairs;
      for (std::size_t j = 0; j < has_weight.size(); ++j) {
        if (gram.folded_weight(i, j) != 0 && !(gram.is_symmetric() && i == j)) {
          has_weight[j] = true;
          ++found.pairs;
        }
      }
      if (found.pairs > before) {
        found.xs.push_back(i);
      }
    }
    for (std::size_t j = 0; j < gram.ys.size(); ++j) {
      if (has_weight[j]) {
        found.ys.push_back(j);
      }
    }
    return found;
  }

  Layout(const WeightedGram& gram, const Weighted& weighted, double tolerance)
      : gram_(gram), xs_(gram.xs, weighted.xs, tolerance), ys_(gram.ys, weighted.ys, tolerance) {
    const std::size_t rows = xs_.by_rank.size();
    const std::size_t columns = ys().by_rank.size();
    // Scattered weights would leave most lanes idle.
    in_lanes_ = 3 * weighted.pairs > static_cast<double>(rows * columns) &&
                lanes_pay(columns, mean(xs_) + mean(ys()), largest_states());
    // Threads take rows.
    transposed_ = !in_lanes_ && rows < columns;
  }

  [[nodiscard]] const RankedPaths& ys() const { return gram_.is_symmetric() ? xs_ : ys_; }
  static double largest(const RankedPaths& paths) {
    double most = 0;
    for (const std::size_t k : paths.by_rank) {
      most = std::max(most, paths.plans[k].states());
    }
    return most;
  }
  static double mean(const RankedPaths& paths) {
    double sum = 0;
    for (const std::size_t k : paths.by_rank) {
      sum += paths.plans[k].states();
    }
    return sum / static_cast<double>(paths.by_rank.size());
  }

  const WeightedGram& gram_;
  RankedPaths xs_;
  RankedPaths ys_;
  bool in_lanes_ = false;
  bool transposed_ = false;
};

/// Holds a block of columns, and passes every row across it. Rows reach each column in their own
/// order, so no sum depends on the number of threads.
template <class Value>
class GramAdjoint {
 public:
  GramAdjoint(const Layout& layout, GramDerivative& result)
      : layout_(layout), result_(result), work_(triangle_work(layout.largest_states())) {}

  void solve(const Control& control) {
    const std::size_t count = layout_.columns().by_rank.size();
    const auto fraction = [&](std::size_t rank) {
      return rank == 0 ? 0
                       : static_cast<double>(rank * layout_.rows_before(rank)) /
                             static_cast<double>(count * layout_.rows_before(count));
    };
    for (begin_ = 0; begin_ < count; begin_ = end_) {
      end_ = block_end();
      solve_block(control.stage(fraction(begin_), fraction(end_)));
    }
  }

 private:
  static constexpr std::size_t lanes = lanes_in<Value>;

  struct Worker {
    GroupAdjoint<Value> row;
    PairAdjoint<Value> pair;
  };

  [[nodiscard]] std::size_t block_end() const {
    const RankedPaths& paths = layout_.columns();
    std::size_t end = begin_;
    for (double bytes = 0; end < paths.by_rank.size() && end - begin_ < held_paths &&
                           (bytes < held_bytes || end % lanes != 0);
         ++end) {
      bytes += table_bytes(paths.plans[paths.by_rank[end]].states() + Partition::capacity,
                           tables_for_a_derivative * sizeof(double));
    }
    return end;
  }
  [[nodiscard]] std::size_t first_rank(std::size_t group) const {
    return std::min(begin_ + group * lanes, end_);
  }

  void solve_block(const Control& control) {
    const std::size_t group_count = divide_up(end_ - begin_, lanes);
    groups_.clear();
    groups_.resize(group_count);
    workers_.resize(worker_count(control));
    const double own_work = work_ / 8;
    run_jobs(group_count, own_work, control.stage(0, 0),
             [&](std::size_t g, unsigned /*worker*/, const Control& inner) {
               groups_[g].start(layout_.columns(), first_rank(g), first_rank(g + 1), Role::column,
                                inner);
             });

    std::vector<Estimate> sums(layout_.rows_before(end_));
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

  /// The weights of a row against a group, or nothing if all are zero.
  [[nodiscard]] std::vector<double> weights_of(std::size_t rank, std::size_t group) const {
    std::vector<double> weights;
    for (std::size_t column = first_rank(group); column < first_rank(group + 1); ++column) {
      weights.push_back(layout_.weight(rank, column));
    }
    return std::ranges::all_of(weights, [](double weight) { return weight == 0; })
               ? std::vector<double>()
               : weights;
  }

  Estimate solve_row(std::size_t rank, Worker& worker, Wavefront& front, const Control& control) {
    std::vector<std::pair<std::size_t, std::vector<double>>> met;
    for (std::size_t g = 0; g < groups_.size(); ++g) {
      if (std::vector<double> weights = weights_of(rank, g); !weights.empty()) {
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
  GramDerivative& result_;
  double work_;  // of the largest pair
  std::size_t begin_ = 0;
  std::size_t end_ = 0;
  std::vector<GroupAdjoint<Value>> groups_;
  std::vector<Worker> workers_;
};

}  // namespace

GramDerivative differentiate(const WeightedGram& gram, double tolerance, const Control& control) {
  const Layout layout(gram, tolerance);
  require_table_memory(layout.largest_states(), tables_for_a_derivative * sizeof(double));
  GramDerivative result(gram);
  if (layout.in_lanes()) {
    GramAdjoint<Lanes>(layout, result).solve(control);
  } else {
    GramAdjoint<double>(layout, result).solve(control);
  }
  return result;
}

}  // namespace freesig::sd
