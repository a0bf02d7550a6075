#include "freesig/numerics/sig/solver.hpp"

#include <algorithm>
#include <cmath>
#include <memory>
#include <utility>

#include "freesig/core/limits.hpp"
#include "freesig/numerics/dispatch.hpp"
#include "freesig/numerics/offload/offload.hpp"
#include "freesig/numerics/sig/schedule.hpp"
#include "freesig/numerics/sig/sweep.hpp"

namespace freesig::sig {
namespace {

Estimate solve_pair(PathPair pair, std::size_t degree, const Control& control) {
  if (cell_count(pair) == 0) {
    return {.value = 1};
  }
  if (is_better_swapped(pair)) {
    std::swap(pair.x, pair.y);
  }
  return SkewedSweep(pair, degree, control).solve();
}

void fill_gram(const Plan& plan, const Control& control, Matrix<Estimate>& matrix) {
  const Entries entries(plan, plan.ys.empty());
  const auto is_batched = [&](const PathPair& pair) {
    return entries.size() >= fewest_batched_pairs && cell_count(pair) > 0 &&
           cell_count(pair) <= most_batched_cells;
  };
  const auto put = [&](const PathPair& pair, const Estimate& estimate) {
    const auto [i, j] = entries.place(pair);
    matrix(i, j) = estimate;
    if (entries.is_symmetric()) {
      matrix(j, i) = estimate;
    }
  };
  std::vector<PathPair> singles;
  double all_cells = 1;
  double done_cells = 0;
  for (std::size_t k = 0; k < entries.size(); ++k) {
    const PathPair pair = entries[k];
    all_cells += cell_count(pair);
    if (!is_batched(pair)) {
      singles.push_back(pair);
    }
  }
  const auto part = [&](double cells) {
    return dispatch::stage(control, done_cells / all_cells, (done_cells + cells) / all_cells);
  };
  for (const PathPair& pair : singles) {
    put(pair, solve_pair(pair, plan.degree, part(cell_count(pair))));
    done_cells += cell_count(pair);
  }

  std::vector<std::unique_ptr<BatchSweep>> sweeps(worker_count(control));
  parallel_for(divide_up(entries.size(), lane_count), part(all_cells - done_cells),
               [&](std::size_t batch, unsigned worker) {
                 std::array<PathPair, lane_count> pairs{};
                 std::size_t count = 0;
                 for (std::size_t k = batch * lane_count;
                      k < std::min((batch + 1) * lane_count, entries.size()); ++k) {
                   pairs[count] = entries[k];
                   count += is_batched(pairs[count]) ? 1 : 0;
                 }
                 if (!sweeps[worker]) {
                   sweeps[worker] = std::make_unique_for_overwrite<BatchSweep>();
                 }
                 const auto estimates =
                     sweeps[worker]->solve(std::span(pairs).first(count), plan.degree);
                 for (std::size_t lane = 0; lane < count; ++lane) {
                   put(pairs[lane], estimates[lane]);
                 }
               });
  control.report(1);
}

}  // namespace

Estimate kernel(const Steps& x, const Steps& y, double tolerance, const Control& control) {
  Estimate estimate;
  refine({&x, 1}, {&y, 1}, tolerance, [&](const Plan& plan) {
    estimate = solve_pair(only_pair(plan), plan.degree, control);
    return excess(estimate, tolerance, std::abs(estimate.value));
  });
  return estimate;
}

Matrix<Estimate> gram(std::span<const Steps> xs, std::span<const Steps> ys, double tolerance,
                      const Control& control, Accelerator* accelerator) {
  require_memory(static_cast<double>(xs.size()) * static_cast<double>(ys.size()) * sizeof(Estimate),
                 "the Gram matrix", "compute it in tiles");
  Matrix<Estimate> matrix(xs.size(), ys.size());
  if (xs.empty() || ys.empty()) {
    return matrix;
  }
  refine(xs, ys, tolerance, [&](const Plan& plan) {
    if (accelerator != nullptr) {
      offload::fill_signature_gram(*accelerator, plan, control, matrix);
    } else {
      fill_gram(plan, control, matrix);
    }
    // Without the diagonal, |K(x,y)| stands in for sqrt(K(x,x) K(y,y)), which is no smaller.
    const auto norm = [&](std::size_t k) {
      return plan.ys.empty() ? std::sqrt(std::max(1.0, matrix(k, k).value - matrix(k, k).error()))
                             : 1;
    };
    double largest = 0;
    for (std::size_t i = 0; i < matrix.rows(); ++i) {
      for (std::size_t j = 0; j < matrix.columns(); ++j) {
        const double scale = std::max(std::abs(matrix(i, j).value), norm(i) * norm(j));
        largest = std::max(largest, excess(matrix(i, j), tolerance, scale));
      }
    }
    return largest;
  });
  return matrix;
}

Matrix<Estimate> gram(std::span<const Steps> xs, double tolerance, const Control& control) {
  return gram(xs, xs, tolerance, control);
}

}  // namespace freesig::sig
