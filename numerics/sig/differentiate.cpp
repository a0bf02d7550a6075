#include <algorithm>
#include <cmath>
#include <memory>
#include <utility>
#include <vector>

#include "freesig/numerics/dispatch.hpp"
#include "freesig/numerics/sig/schedule.hpp"
#include "freesig/numerics/sig/solver.hpp"
#include "freesig/numerics/sig/sweep.hpp"
#include "freesig/numerics/wavefront.hpp"

namespace freesig::sig {
namespace {

// A thread keeps edges for eight such pairs. Larger ones fill the lanes by themselves.
constexpr std::size_t most_cells_side_by_side = 1 << 19;
// A thread takes this many cells at least, so that it seldom waits for its turn to add them up.
constexpr double fewest_cells_in_a_turn = 1 << 16;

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

double pair_excess(const PairDerivative& found, double tolerance) {
  return excess(found.kernel, tolerance, std::abs(found.kernel.value));
}

/// With a plan for this pair alone.
PairDerivative differentiate_pair(const Steps& x, const Steps& y, double tolerance,
                                  const Control& control) {
  PairDerivative result;
  refine({&x, 1}, {&y, 1}, tolerance, [&](const Plan& plan) {
    result = differentiate_cut(only_pair(plan), plan.degree, control);
    return pair_excess(result, tolerance);
  });
  return result;
}

/// Solves the pairs on one plan, and adds them up in an order that no thread count changes.
class GramAdjoint {
 public:
  GramAdjoint(const WeightedGram& gram, double tolerance)
      : gram_(gram),
        tolerance_(tolerance),
        plan_(make_plan(gram.xs, gram.columns(), tolerance)),
        entries_(plan_, gram.is_symmetric()),
        result_(gram) {}

  GramDerivative solve(const Control& control) && {
    std::vector<PathPair> singles;
    std::vector<PathPair> batched;
    double batched_cells = 0;
    double all_cells = 1;
    for (const PathPair& pair : weighted_pairs()) {
      const double cells = cell_count(pair);
      const bool fits = cells > 0 && cells <= most_batched_cells;
      (fits ? batched : singles).push_back(pair);
      batched_cells += fits ? cells : 0;
      all_cells += cells;
    }
    if (batched.size() < fewest_batched_pairs) {
      singles.insert(singles.end(), batched.begin(), batched.end());
      batched.clear();
      batched_cells = 0;
    }
    double done = batched_cells / all_cells;
    add_batched(batched, dispatch::stage(control, 0, done));
    for (const PathPair& pair : singles) {
      const double from = std::exchange(done, done + cell_count(pair) / all_cells);
      add(pair, differentiate_pair(*pair.x->steps, *pair.y->steps, tolerance_,
                                   dispatch::stage(control, from, done)));
    }
    return std::move(result_);
  }

 private:
  [[nodiscard]] std::vector<PathPair> weighted_pairs() const {
    std::vector<PathPair> pairs;
    for (std::size_t k = 0; k < entries_.size(); ++k) {
      if (const PathPair pair = entries_[k]; weight(pair) != 0) {
        pairs.push_back(pair);
      }
    }
    return pairs;
  }

  [[nodiscard]] double weight(const PathPair& pair) const {
    const auto [i, j] = entries_.place(pair);
    return gram_.folded_weight(i, j);
  }

  void add(const PathPair& pair, const PairDerivative& found) {
    const auto [i, j] = entries_.place(pair);
    const double factor = weight(pair);
    add_weighted(result_.sum, factor, found.kernel);
    add_weighted(result_.xs[i], factor, found.x);
    add_weighted(result_.column(j), factor, found.y);
  }

  /// Where each turn starts among the pairs, and then their end.
  static std::vector<std::size_t> turns_of(std::span<const PathPair> pairs) {
    std::vector<std::size_t> starts;
    double cells = fewest_cells_in_a_turn;
    for (std::size_t k = 0; k < pairs.size(); ++k) {
      if (k % lane_count == 0 && cells >= fewest_cells_in_a_turn) {
        starts.push_back(k);
        cells = 0;
      }
      // Results count too, so that those of a turn stay in the cache.
      const auto [x, y] = pairs[k];
      cells += cell_count(pairs[k]) +
               static_cast<double>(8 * (x->size() + y->size()) * x->steps->channels());
    }
    starts.push_back(pairs.size());
    return starts;
  }

  void solve_batch(BatchSweep& sweep, std::span<const PathPair> pairs,
                   std::vector<PairDerivative>& found) const {
    std::size_t rows = 0;
    std::size_t columns = 0;
    for (const PathPair& pair : pairs) {
      rows = std::max(rows, pair.x->size());
      columns = std::max(columns, pair.y->size());
    }
    if (rows * columns <= most_cells_side_by_side) {
      sweep.differentiate(pairs, plan_.degree, found);
      return;
    }
    for (const PathPair& pair : pairs) {
      found.push_back(differentiate_cut(pair, plan_.degree, {1}));
    }
  }

  void add_batched(std::span<const PathPair> pairs, const Control& control) {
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
        if (pair_excess(found[k], tolerance_) > 1) {
          found[k] = differentiate_pair(*part[k].x->steps, *part[k].y->steps, tolerance_, {1});
        }
      }
      if (turns.await(turn, 1)) {
        for (std::size_t k = 0; k < part.size(); ++k) {
          add(part[k], found[k]);
        }
        turns.publish(turn, 1);
      }
    });
  }

  const WeightedGram& gram_;
  double tolerance_;
  Plan plan_;
  Entries entries_;
  GramDerivative result_;
};

}  // namespace

GramDerivative differentiate(const WeightedGram& gram, double tolerance, const Control& control) {
  if (gram.weights.entries().size() > 1) {
    return GramAdjoint(gram, tolerance).solve(control);
  }
  const PairDerivative found =
      differentiate_pair(gram.xs[0], gram.columns()[0], tolerance, control);
  GramDerivative result(gram);
  add_weighted(result.sum, gram.weights(0, 0), found.kernel);
  add_weighted(result.xs[0], gram.weights(0, 0), found.x);
  add_weighted(result.column(0), gram.weights(0, 0), found.y);
  return result;
}

}  // namespace freesig::sig
