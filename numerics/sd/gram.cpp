#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "freesig/core/error.hpp"
#include "freesig/numerics/runtime/tuning.hpp"
#include "freesig/numerics/sd/lanes_gram.hpp"
#include "freesig/numerics/sd/planned_path.hpp"
#include "freesig/numerics/sd/recurrence.hpp"
#include "freesig/numerics/sd/solver.hpp"

namespace freesig::sd {
namespace {

// The paths of one side whose own triangles are held at a time.
constexpr double batch_bytes = 1 << 28;
constexpr std::size_t batch_paths = 512;

/// A path on one side of the matrix, with the triangle that all its entries share.
struct Side {
  PlannedPath planned;
  Table<double> own;
};

struct Batch {
  std::size_t begin;
  std::size_t end;
  double largest_states;
  double states;

  [[nodiscard]] std::size_t size() const { return end - begin; }
};

std::vector<Batch> batches_of(std::span<const Steps> paths, double tolerance) {
  std::vector<Batch> batches;
  double bytes = batch_bytes;
  for (std::size_t k = 0; k < paths.size(); ++k) {
    const double states = planned_states(paths[k].lengths(), tolerance) + 1;
    if (bytes >= batch_bytes || batches.back().size() == batch_paths) {
      batches.push_back({k, k, 0, 0});
      bytes = 0;
    }
    bytes += table_bytes(states + Partition::capacity, sizeof(double));
    batches.back().end = k + 1;
    batches.back().largest_states = std::max(batches.back().largest_states, states);
    batches.back().states += states;
  }
  return batches;
}

/// The second path of a pair enters backwards, and the rectangle needs only its Z.
std::vector<Side> prepare(std::span<const Steps> paths, const Batch& batch, Right right,
                          double tolerance, const Control& control) {
  std::vector<Side> sides(batch.size());
  std::vector<Table<double>> spare(worker_count(control));
  run_jobs(batch.size(), triangle_work(batch.largest_states), control,
           [&](std::size_t index, unsigned worker, const Control& inner) {
             const Steps& path = paths[batch.begin + index];
             Side& side = sides[index];
             side.planned = PlannedPath(path, tolerance);
             Chain<double>& chain = side.planned.chain;
             if (right == Right::keep) {
               chain = chain.reversed();
               side.own.take_left_storage(spare[worker]);
             }
             solve_own(side.own, chain, edge_weights(chain, chain, inner_products(path, path)),
                       right, inner);
             if (right == Right::keep) {
               spare[worker].take_left_storage(side.own);
             }
           });
  return sides;
}

double mean_states(const std::vector<Batch>& batches) {
  double total = 0;
  for (const Batch& batch : batches) {
    total += batch.states;
  }
  return total / static_cast<double>(batches.back().end);
}

double own_work(const Batch& batch) {
  const auto count = static_cast<double>(batch.size());
  return count * triangle_work(batch.states / count);
}

double pair_work(const Batch& rows, const Batch& columns, bool symmetric) {
  const auto row_count = static_cast<double>(rows.size());
  const auto column_count = static_cast<double>(columns.size());
  return row_count *
         (symmetric && rows.begin == columns.begin ? (column_count + 1) / 2 : column_count) *
         rectangle_work(rows.states / row_count, columns.states / column_count);
}

class GramSolver {
 public:
  GramSolver(std::span<const Steps> xs, std::span<const Steps> ys, double tolerance, bool symmetric)
      : xs_(xs),
        ys_(ys),
        tolerance_(tolerance),
        symmetric_(symmetric),
        rows_(batches_of(xs, tolerance)),
        columns_(symmetric ? rows_ : batches_of(ys, tolerance)) {}

  [[nodiscard]] double largest_states() const {
    const auto largest = [](const std::vector<Batch>& batches) {
      return batches.empty() ? 0
                             : std::ranges::max(batches, {}, &Batch::largest_states).largest_states;
    };
    return largest(rows_) + largest(columns_);
  }

  [[nodiscard]] double work() const {
    double total = 0;
    for (const Batch& rows : rows_) {
      total += own_work(rows);
      for (const Batch& columns : columns_) {
        total +=
            is_needed(rows, columns) ? own_work(columns) + pair_work(rows, columns, symmetric_) : 0;
      }
    }
    return total;
  }

  [[nodiscard]] Matrix<Estimate> solve(const Control& control) const {
    require_table_memory(largest_states(), sizeof(double));
    if (!xs_.empty() && !ys_.empty() &&
        lanes_pay(ys_.size(), mean_states(rows_) + mean_states(columns_), largest_states())) {
      return gram_in_lanes(xs_, ys_, symmetric_, tolerance_, control);
    }
    Matrix<Estimate> result(xs_.size(), ys_.size());
    Stages stages(control, work());
    const auto stage = [&](double work) { return stages.next(work, 1, parallel_work<double>); };
    for (const Batch& rows : rows_) {
      const auto firsts = prepare(xs_, rows, Right::discard, tolerance_, stage(own_work(rows)));
      for (const Batch& columns : columns_) {
        if (is_needed(rows, columns)) {
          solve_block(rows, firsts, columns,
                      prepare(ys_, columns, Right::keep, tolerance_, stage(own_work(columns))),
                      result, stage(pair_work(rows, columns, symmetric_)));
        }
      }
    }
    return result;
  }

 private:
  [[nodiscard]] bool is_needed(const Batch& rows, const Batch& columns) const {
    return !symmetric_ || columns.begin >= rows.begin;
  }

  void solve_block(const Batch& rows, const std::vector<Side>& firsts, const Batch& columns,
                   const std::vector<Side>& seconds, Matrix<Estimate>& result,
                   const Control& control) const {
    std::vector<std::pair<std::size_t, std::size_t>> pairs;
    for (std::size_t i = rows.begin; i < rows.end; ++i) {
      for (std::size_t j = std::max(columns.begin, symmetric_ ? i : 0); j < columns.end; ++j) {
        pairs.emplace_back(i, j);
      }
    }
    std::vector<Table<double>> tables(worker_count(control));
    run_jobs(pairs.size(), rectangle_work(rows.largest_states, columns.largest_states), control,
             [&](std::size_t index, unsigned worker, const Control& inner) {
               const auto [i, j] = pairs[index];
               const Side& x = firsts[i - rows.begin];
               const Side& y = seconds[j - columns.begin];
               const Matrix<double> edges =
                   edge_weights(x.planned.chain, y.planned.chain, inner_products(xs_[i], ys_[j]));
               const double value = solve_between<double>(
                   tables[worker], {x.planned.chain, y.planned.chain, edges}, x.own, y.own, inner);
               result(i, j) = with_error(value, x.planned, y.planned);
               if (symmetric_) {
                 result(j, i) = result(i, j);
               }
             });
  }

  std::span<const Steps> xs_;
  std::span<const Steps> ys_;
  double tolerance_;
  bool symmetric_;
  std::vector<Batch> rows_;
  std::vector<Batch> columns_;
};

}  // namespace

Matrix<Estimate> gram(std::span<const Steps> xs, std::span<const Steps> ys, double tolerance,
                      const Control& control) {
  return GramSolver(xs, ys, tolerance, false).solve(control);
}

Matrix<Estimate> gram(std::span<const Steps> xs, double tolerance, const Control& control) {
  return GramSolver(xs, xs, tolerance, true).solve(control);
}

Offer price(const Problem& problem) {
  if (problem.spec->kind != Kind::sd) {
    return {};
  }
  const auto [xs, ys, shape] = problem.pairs;
  const GramSolver solver(xs, ys, problem.accuracy.tolerance, problem.pairs.is_symmetric());
  try {
    require_table_memory(solver.largest_states(), sizeof(double));
  } catch (const LimitError& error) {
    return Offer::refused(error.what());
  }
  const bool descends = problem.output == Output::derivative;
  const auto most_worn = [&](std::span<const Steps> paths) {
    Wear most;
    for (const Steps& path : paths) {
      most = std::ranges::max(most, Wear(path, descends ? Units::plain : Units::varied), {},
                              [](const Wear& w) { return rounding(w, w); });
    }
    return most;
  };
  if (const double error =
          (descends ? rounding_slope_gain : 1) * rounding(most_worn(xs), most_worn(ys));
      error > 0.44 * problem.accuracy.limit) {
    return Offer::refused(fmt::format(
        "these paths repeat their steps so often that doubles could be off by {:.1e}, and higher "
        "precision would take many hours; scale them down, or raise the tolerance to {:.0e}",
        error, std::pow(10.0, std::ceil(std::log10(10 * error)))));
  }
  return {solver.work() * tuning::diagram_seconds};
}

}  // namespace freesig::sd
