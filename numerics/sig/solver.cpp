#include "freesig/numerics/sig/solver.hpp"

#include <algorithm>
#include <cmath>
#include <memory>
#include <utility>

#include "freesig/numerics/runtime/tuning.hpp"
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

Solution solve_and_refine(const Problem& problem, const Planner& planner, Choice choice, Fill fill,
                          const Control& control) {
  Solution solution{.values = problem.pairs.table<Estimate>()};
  Schedule schedule(problem.pairs);
  double tightening = 1;
  for (int round = 0; round <= most_refinements; ++round) {
    fill(problem, planner.cut(choice), schedule, control, solution.values);
    std::vector<Pair> coarse;
    double largest = 0;
    for (std::size_t k = 0; k < schedule.size(); ++k) {
      cancellation_point();
      const Pair pair = schedule[k];
      if (const double ratio = excess(problem, pair, problem.pairs.at(solution.values, pair));
          ratio > 1) {
        coarse.push_back(pair);
        largest = std::max(largest, ratio);
      }
    }
    if (coarse.empty()) {
      break;
    }
    tightening = tightened(tightening, largest);
    choice = planner.choose(tightening, degrees);
    if (!(choice.work * tuning::sweep_seconds <= tuning::most_sweep_seconds)) {
      break;
    }
    schedule = Schedule(std::move(coarse));
  }
  return solution;
}

}  // namespace

void fill_gram(const Problem& problem, const SweepPlan& plan, const Schedule& schedule,
               const Control& control, Matrix<Estimate>& table) {
  const auto is_batched = [&](Pair pair) {
    const double cells = cell_count(plan.pair(pair));
    return schedule.size() >= tuning::fewest_batched_pairs && cells > 0 &&
           cells <= tuning::most_batched_cells;
  };
  std::vector<Pair> singles;
  double all_cells = 1;
  double done_cells = 0;
  for (std::size_t k = 0; k < schedule.size(); ++k) {
    const Pair pair = schedule[k];
    all_cells += cell_count(plan.pair(pair));
    if (!is_batched(pair)) {
      singles.push_back(pair);
    }
  }
  const auto part = [&](double cells) {
    const double from = std::exchange(done_cells, done_cells + cells);
    return control.stage(from / all_cells, done_cells / all_cells);
  };
  for (const Pair pair : singles) {
    const PathPair paths = plan.pair(pair);
    problem.pairs.put(table, pair, solve_pair(paths, plan.degree, part(cell_count(paths))));
  }
  if (singles.size() == schedule.size()) {
    return;
  }

  std::vector<std::unique_ptr<BatchSweep>> sweeps(worker_count(control));
  parallel_for(divide_up(schedule.size(), lane_count), part(all_cells - done_cells),
               [&](std::size_t batch, unsigned worker) {
                 std::array<Pair, lane_count> pairs{};
                 std::array<PathPair, lane_count> paths{};
                 std::size_t count = 0;
                 for (std::size_t k = batch * lane_count;
                      k < std::min((batch + 1) * lane_count, schedule.size()); ++k) {
                   pairs[count] = schedule[k];
                   paths[count] = plan.pair(pairs[count]);
                   count += is_batched(pairs[count]) ? 1 : 0;
                 }
                 if (!sweeps[worker]) {
                   sweeps[worker] = std::make_unique_for_overwrite<BatchSweep>();
                 }
                 const auto estimates =
                     sweeps[worker]->solve(std::span(paths).first(count), plan.degree);
                 for (std::size_t lane = 0; lane < count; ++lane) {
                   problem.pairs.put(table, pairs[lane], estimates[lane]);
                 }
               });
}

Offer price(const Problem& problem, Fill fill) {
  if (problem.spec->kind != Kind::sig) {
    return {};
  }
  const bool descends = problem.output == Output::derivative;
  Planner planner(problem.pairs, descends ? slope_tolerance(problem) : problem.accuracy.tolerance);
  Choice choice = planner.choose(1, degrees);
  const double seconds = choice.work * tuning::sweep_seconds * planner.sweeps() * problem.effort();
  if (!(seconds <= tuning::most_sweep_seconds)) {
    return Offer::refused(too_long);
  }
  return {seconds, [planner = std::move(planner), choice = std::move(choice), fill, descends](
                       const Problem& posed, const Control& control) {
            return descends ? differentiate(posed, planner.cut(choice), control)
                            : solve_and_refine(posed, planner, choice, fill, control);
          }};
}

}  // namespace freesig::sig
