#include "freesig/numerics/automata/solver.hpp"

#include <algorithm>
#include <atomic>
#include <bit>
#include <cmath>
#include <utility>
#include <vector>

#include "freesig/core/limits.hpp"
#include "freesig/numerics/fock/path_tree.hpp"
#include "freesig/numerics/geometry/extent.hpp"
#include "freesig/numerics/runtime/polled_for.hpp"
#include "freesig/numerics/runtime/tuning.hpp"

namespace freesig::automata {
namespace {

/// The tolerance is shared among two paths and the longest words of their dot product.
constexpr double share_of_a_path = 0.48;
constexpr double share_of_the_tail = 0.02;
/// For the products of two errors.
constexpr double second_order_margin = 1.02;
/// With fewer paths than this, the threads share so many parts of each.
constexpr std::size_t parts_for_threads = 16;

std::size_t path_count(const PairSet& pairs) { return pairs.xs.size() + pairs.own_ys().size(); }

const Steps& path_at(const PairSet& pairs, std::size_t k) {
  return k < pairs.xs.size() ? pairs.xs[k] : pairs.ys[k - pairs.xs.size()];
}

Compressor compressor_of(const Problem& problem, std::size_t k, double most_seconds,
                         double most_spent) {
  return {path_at(problem.pairs, k), share_of_a_path * problem.accuracy.tolerance, most_seconds,
          most_spent};
}

double pace_of(const Part& part) {
  // Joins speed up towards the root, and nothing is known of them while the parts are plain.
  return part.is_plain() ? tuning::usual_pace_of_joins
                         : std::clamp(1.15 * part.join_seconds / part.lower_join_seconds,
                                      tuning::least_pace_of_joins, tuning::usual_pace_of_joins + 1);
}

/// Compresses the paths, each as `parts` subtrees that are then joined depth by depth.
class Forest {
 public:
  Forest(const Problem& problem, const Trial& trial)
      : problem_(problem),
        trial_(trial),
        paths_(path_count(problem.pairs)),
        parts_(std::bit_floor(std::max<std::size_t>(1, parts_for_threads / paths_.size()))),
        nodes_(parts_ > 1 ? 2 * parts_ * paths_.size() : 0) {}

  std::optional<std::vector<Compressed>> compress(const Control& control) && {
    const auto depths = static_cast<double>(std::bit_width(parts_));
    for (std::size_t width = parts_, done = 0; width > 0 && !has_failed_; width /= 2, ++done) {
      const auto from = static_cast<double>(done);
      polled_for(width * paths_.size(), control.stage(from / depths, (from + 1) / depths),
                 [&](std::size_t k, unsigned /*worker*/) { make(k / width, width + k % width); });
    }
    return has_failed_ ? std::nullopt : std::optional(std::move(paths_));
  }

 private:
  /// The root is node 1, and the halves of node n are 2 n and 2 n + 1.
  void make(std::size_t path, std::size_t node) {
    std::size_t first = 0;
    std::size_t count = path_at(problem_.pairs, path).size();
    for (std::size_t bit = std::bit_floor(node) / 2; bit > 0; bit /= 2) {
      if (count <= 1) return;
      first += (node & bit) != 0 ? count / 2 : 0;
      count = (node & bit) != 0 ? count - count / 2 : count / 2;
    }
    const bool is_tried = path == trial_.path;
    if (is_tried && trial_.whole) {
      if (node == 1) paths_[path] = *trial_.whole;
      return;
    }
    const std::size_t known = is_tried ? trial_.start.steps : 0;
    if (has_failed_ || (count < known && first < known)) return;
    const Compressor compressor =
        compressor_of(problem_, path, trial_.most_seconds, 2 * trial_.most_seconds);
    const auto held = [&](std::size_t n) -> Part& { return nodes_[2 * parts_ * path + n]; };
    std::optional<Part> part =
        first == 0 && known > 0 && (count == known || node >= parts_)
            ? compressor.extend(trial_.start, count)
        : node >= parts_ || count <= 1
            ? compressor.part(first, count)
            : compressor.join(std::move(held(2 * node)), std::move(held(2 * node + 1)));
    if (!part) {
      has_failed_ = true;
    } else if (node == 1) {
      paths_[path] = compressor.finish(std::move(*part));
    } else {
      held(node) = std::move(*part);
    }
  }

  const Problem& problem_;
  const Trial& trial_;
  std::vector<Compressed> paths_;
  std::size_t parts_;
  std::vector<Part> nodes_;
  std::atomic<bool> has_failed_ = false;
};

}  // namespace

std::optional<Trial> try_largest(const Problem& problem, double budget) {
  const PairSet& pairs = problem.pairs;
  const auto paths = static_cast<double>(path_count(pairs));
  const auto products = static_cast<double>(pairs.size());
  double segments = 0;
  for (std::size_t k = 0; k < path_count(pairs); ++k) {
    segments += fock::segment_count(path_at(pairs, k));
  }
  budget = std::min(budget, tuning::most_sweep_seconds);
  if (segments * 5 * tuning::seconds_of_a_plain_part + paths * tuning::least_seconds_of_a_chain +
          products * tuning::least_seconds_of_a_dot >
      budget) {
    return std::nullopt;
  }
  Trial trial{.most_seconds = budget * std::min(1.0, 8 / paths)};
  double largest = -1;
  double sizes = 0;
  for (std::size_t k = 0; k < path_count(pairs); ++k) {
    // Time grows about as the square of the spread, and far more slowly with the steps.
    const Steps& path = path_at(pairs, k);
    const Extent whole = extent(path);
    if (whole.diameter > tuning::longest_chord_of_automata) return std::nullopt;
    const double size = std::pow(2 + whole.spread, 2) * std::sqrt(path.size());
    sizes += size;
    if (size > largest) trial.path = k;
    largest = std::max(largest, size);
  }
  const double copies = largest > 0 ? sizes / largest : paths;
  const std::size_t steps = path_at(pairs, trial.path).size();
  const double tail = share_of_the_tail * problem.accuracy.tolerance;
  const double patience = std::min(budget / 14, tuning::most_seconds_of_a_trial);
  const Compressor compressor = compressor_of(problem, trial.path, budget / copies, 3 * patience);

  std::optional<Part> part = compressor.part(0, std::min<std::size_t>(steps, 1));
  double dot_seconds = 0;
  while (part) {
    const double pace = pace_of(*part);
    const double root =
        part->join_seconds * std::pow(pace, std::log2((steps + 1) / (part->steps + 1.0)));
    dot_seconds = root / tuning::dots_in_a_join;
    trial.seconds = copies * compressor.projected_seconds(*part, pace);
    // The threads are better spent on a path that is sure to be worth it.
    const bool is_sure = paths < parts_for_threads && part->steps * parts_for_threads >= steps &&
                         !part->is_plain() && 4 * trial.seconds < budget;
    const bool is_dear = 2 * part->account.seconds + pace * part->join_seconds > patience;
    if (part->steps == steps || is_sure || is_dear) break;
    const std::size_t next = compressor.parent_of(part->steps);
    part = compressor.extend(std::move(*part), next);
  }
  if (!part || 4 * part->rounding * static_cast<double>(steps) >
                   problem.accuracy.limit * static_cast<double>(part->steps)) {
    return std::nullopt;
  }
  if (part->steps == steps) {
    trial.whole = compressor.finish(std::move(*part));
    trial.seconds = (copies - 1) * trial.whole->seconds;
    dot_seconds = trial.whole->chain.dot_seconds(trial.whole->chain, tail);
    if (!fits_in_memory(2 * copies * trial.whole->chain.bytes())) return std::nullopt;
  } else {
    trial.start = std::move(*part);
  }
  trial.seconds += products * (dot_seconds * copies / paths + tuning::least_seconds_of_a_dot);
  return trial.seconds <= budget ? std::optional(std::move(trial)) : std::nullopt;
}

std::optional<Matrix<Estimate>> gram(const Problem& problem, const Trial& trial,
                                     const Control& control) {
  const PairSet& pairs = problem.pairs;
  const double middle = 1 / (1 + static_cast<double>(pairs.size()) / tuning::dots_in_a_path /
                                     static_cast<double>(path_count(pairs)));
  const auto paths = Forest(problem, trial).compress(control.stage(0, middle));
  if (!paths) return std::nullopt;
  Matrix<Estimate> table = pairs.table<Estimate>();
  polled_for(pairs.size(), control.stage(middle, 1), [&](std::size_t k, unsigned /*worker*/) {
    const Pair pair = pairs[k];
    const Compressed& x = (*paths)[pair.row];
    const Compressed& y = (*paths)[pair.column + (pairs.is_symmetric() ? 0 : pairs.xs.size())];
    Estimate kernel{.value = 1};
    if (&x != &y) {
      kernel.value =
          x.chain.dot(y.chain, share_of_the_tail * problem.accuracy.tolerance, kernel.truncation);
      kernel.truncation += second_order_margin * (x.truncation + y.truncation);
      kernel.rounding = x.rounding + y.rounding;
    }
    pairs.put(table, pair, kernel);
  });
  return table;
}

}  // namespace freesig::automata
