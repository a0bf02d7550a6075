#include <algorithm>
#include <cmath>
#include <memory>
#include <utility>
#include <vector>

#include "freesig/numerics/runtime/tuning.hpp"
#include "freesig/numerics/runtime/wavefront.hpp"
#include "freesig/numerics/sig/schedule.hpp"
#include "freesig/numerics/sig/solver.hpp"
#include "freesig/numerics/sig/sweep.hpp"

namespace freesig::sig {
namespace {

PairDerivative differentiate_cut(const PathPair& pair, std::size_t degree, const Control& control) {
  if (cell_count(pair) == 0) {
    return {{.value = 1}, zero_derivative(*pair.x->steps), zero_derivative(*pair.y->steps)};
  }
  if (!is_better_swapped(pair)) {
    return SkewedSweep(pair, degree, control).differentiate();
  }
  PairDerivative result = SkewedSweep({pair.y, pair.x}, degree, control).differentiate();
  std::swap(result.x, result.y);
  return result;
}

/// Fills in the error of the derivatives. Returns how many times too large the truncation is.
double judge(const Problem& problem, Pair pair, const PathPair& paths, std::size_t degree,
             PairDerivative& found) {
  const Estimate slope = slope_estimate(paths, degree, found.kernel);
  found.error = slope.error();
  const double of_kernel = excess(problem, pair, found.kernel);
  const double room = problem.accuracy.limit * problem.scale(pair, found.kernel) - slope.rounding;
  if (accepts(problem, pair, found)) {
    return of_kernel;
  }
  return room > 0 ? std::max(of_kernel, slope.truncation / room) : 0;
}

/// Solves a pair again, with plans for it alone, while it is cut too coarsely.
void refine(const Problem& problem, Pair pair, const SweepPlan& shared, PairDerivative& found,
            const Control& control) {
  double ratio = judge(problem, pair, shared.pair(pair), shared.degree, found);
  double tightening = 1;
  for (int round = 0; ratio > 1 && round < most_refinements; ++round) {
    const Planner planner(
        {problem.pairs.xs.subspan(pair.row, 1), problem.pairs.ys.subspan(pair.column, 1)},
        slope_tolerance(problem));
    tightening = tightened(tightening, ratio);
    const Choice choice = planner.choose(tightening, degrees);
    if (!(choice.work * tuning::sweep_seconds <= tuning::most_sweep_seconds)) {
      return;
    }
    const SweepPlan plan = planner.cut(choice);
    found = differentiate_cut(plan.pair({}), plan.degree, control);
    ratio = judge(problem, pair, plan.pair({}), plan.degree, found);
  }
}

/// Solves the pairs on one plan, and adds them up in an order that no thread count changes.
class GramAdjoint {
 public:
  GramAdjoint(const Problem& problem, const SweepPlan& plan)
      : problem_(problem), plan_(plan), result_{.derivative = GramDerivative(problem.pairs)} {}

  Solution solve(const Control& control) && {
    std::vector<Pair> singles;
    std::vector<Pair> batched;
    double batched_cells = 0;
    double all_cells = 1;
    const Schedule schedule(problem_.pairs);
    for (std::size_t k = 0; k < schedule.size(); ++k) {
      if (const Pair pair = schedule[k]; problem_.pairs.weight(pair) != 0) {
        const double cells = cell_count(plan_.pair(pair));
        const bool fits = cells > 0 && cells <= tuning::most_batched_cells;
        (fits ? batched : singles).push_back(pair);
        batched_cells += fits ? cells : 0;
        all_cells += cells;
      }
    }
    double done = 0;
    if (batched.size() < tuning::fewest_batched_pairs) {
      singles.insert(singles.end(), batched.begin(), batched.end());
    } else {
      done = batched_cells / all_cells;
      add_batched(batched, control.stage(0, done));
    }
    for (const Pair pair : singles) {
      const double from = std::exchange(done, done + cell_count(plan_.pair(pair)) / all_cells);
      const Control part = control.stage(from, done);
      PairDerivative found = differentiate_cut(plan_.pair(pair), plan_.degree, part);
      refine(problem_, pair, plan_, found, part);
      add(result_, problem_, pair, found);
    }
    return std::move(result_);
  }

 private:
  /// Where each turn starts among the pairs, and then their end.
  [[nodiscard]] std::vector<std::size_t> turns_of(std::span<const Pair> pairs) const {
    std::vector<std::size_t> starts;
    double cells = tuning::fewest_cells_in_a_turn;
    for (std::size_t k = 0; k < pairs.size(); ++k) {
      if (k % lane_count == 0 && cells >= tuning::fewest_cells_in_a_turn) {
        starts.push_back(k);
        cells = 0;
      }
      // Results count too, so that those of a turn stay in the cache.
      const auto [x, y] = plan_.pair(pairs[k]);
      cells += cell_count({x, y}) +
               static_cast<double>(8 * (x->size() + y->size()) * x->steps->channels());
    }
    starts.push_back(pairs.size());
    return starts;
  }

  void solve_batch(BatchSweep& sweep, std::span<const Pair> chosen,
                   std::vector<PairDerivative>& found) const {
    std::array<PathPair, lane_count> paths{};
    const std::span<PathPair> pairs(paths.data(), chosen.size());
    std::size_t rows = 0;
    std::size_t columns = 0;
    for (std::size_t k = 0; k < chosen.size(); ++k) {
      pairs[k] = plan_.pair(chosen[k]);
      rows = std::max(rows, pairs[k].x->size());
      columns = std::max(columns, pairs[k].y->size());
    }
    if (rows * columns <= tuning::most_cells_side_by_side) {
      sweep.differentiate(pairs, plan_.degree, found);
      return;
    }
    for (const PathPair& pair : pairs) {
      found.push_back(differentiate_cut(pair, plan_.degree, {1}));
    }
  }

  void add_batched(std::span<const Pair> pairs, const Control& control) {
    const std::vector<std::size_t> starts = turns_of(pairs);
    std::vector<std::unique_ptr<BatchSweep>> sweeps(worker_count(control));
    Wavefront turns(starts.size() - 1);
    turns.run(control, [&](std::size_t turn, unsigned worker) {
      if (!sweeps[worker]) {
        sweeps[worker] = std::make_unique_for_overwrite<BatchSweep>();
      }
      const auto part = pairs.subspan(starts[turn], starts[turn + 1] - starts[turn]);
      std::vector<PairDerivative> found;
      found.reserve(part.size());
      for (std::size_t k = 0; k < part.size(); k += lane_count) {
        solve_batch(*sweeps[worker], part.subspan(k, std::min(lane_count, part.size() - k)), found);
      }
      for (std::size_t k = 0; k < part.size(); ++k) {
        refine(problem_, part[k], plan_, found[k], {1});
      }
      if (turns.await(turn, 1)) {
        for (std::size_t k = 0; k < part.size(); ++k) {
          add(result_, problem_, part[k], found[k]);
        }
        turns.publish(turn, 1);
      }
    });
  }

  const Problem& problem_;
  const SweepPlan& plan_;
  Solution result_;
};

}  // namespace

Solution differentiate(const Problem& problem, const SweepPlan& plan, const Control& control) {
  return GramAdjoint(problem, plan).solve(control);
}

}  // namespace freesig::sig
