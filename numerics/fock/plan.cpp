#include "freesig/numerics/fock/plan.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <cmath>

#include "freesig/core/error.hpp"
#include "freesig/core/limits.hpp"
#include "freesig/numerics/geometry/extent.hpp"
#include "freesig/numerics/runtime/polled_for.hpp"
#include "freesig/numerics/runtime/tuning.hpp"

namespace freesig::fock {
namespace {

constexpr double most_segments = 2e7;

constexpr double most_bytes_per_path = 0x1p32;
/// Allows for the multiplier's copies and index tables.
constexpr double scratch_factor = 1.25;

constexpr Resolution quick_look{.words = 1 << 12, .tolerance = 1e-5};
constexpr Resolution close_look{.words = 1 << 18, .tolerance = 1e-7};

bool survey(SurveyedPaths& side, std::span<const Steps> paths, const Request& request,
            Resolution resolution, const Control& control) {
  std::vector<std::optional<PathTree>> trees(paths.size());
  std::atomic<bool> bounded = true;
  polled_for(paths.size(), control.stage(0, 0), [&](std::size_t i, unsigned /*worker*/) {
    if (bounded)
      trees[i] = PathTree::survey(paths[i], request.tolerance / (2 * cubic_margin), resolution);
    if (!trees[i]) bounded = false;
    if (trees[i] && request.output == Output::derivative) trees[i]->allow_derivatives();
  });
  for (std::optional<PathTree>& tree : trees) {
    if (!tree) return false;
    side.trees.push_back(std::move(*tree));
  }
  return true;
}

/// Raises `largest` to the profile of each of the side's paths.
Profile envelope(const SurveyedPaths& side, Profile largest = {}) {
  for (const PathTree& tree : side.trees) raise_to(largest, tree.profile());
  return largest;
}

struct EmbeddingTotals {
  double flops = 0;
  double bytes = 0;
  double tree_bytes = 0;
  EmbeddingCost largest{};
};

EmbeddingTotals embedding_cost(const SurveyedPaths& side, const Control& control) {
  std::vector<EmbeddingCost> costs(side.trees.size());
  polled_for(costs.size(), control.stage(0, 0), [&](std::size_t i, unsigned /*worker*/) {
    costs[i] = side.trees[i].cost(side.partners);
  });
  EmbeddingTotals total;
  for (const EmbeddingCost& cost : costs) {
    total.flops += cost.flops;
    total.bytes += cost.feature_bytes;
    total.tree_bytes += cost.tree_bytes;
    total.largest.tree_bytes = std::max(total.largest.tree_bytes, cost.tree_bytes);
    total.largest.feature_bytes = std::max(total.largest.feature_bytes, cost.feature_bytes);
    total.largest.peak_bytes = std::max(total.largest.peak_bytes, cost.peak_bytes);
    total.largest.level = std::max(total.largest.level, cost.level);
  }
  return total;
}

struct Workload {
  double segments = 0;
  double paths = 0;
  bool linear = true;

  [[nodiscard]] double planning_flops() const {
    return tuning::planning_flops_per_segment * segments + tuning::planning_flops_per_path * paths;
  }
};

Workload measure(std::span<const Steps> xs, std::span<const Steps> ys) {
  Workload workload;
  for (const std::span<const Steps> paths : {xs, ys}) {
    for (const Steps& path : paths) {
      if (path.channels() != xs.front().channels()) {
        throw InputError(fmt::format("the paths have {} and {} channels", xs.front().channels(),
                                     path.channels()));
      }
      workload.segments += segment_count(path);
      workload.paths += 1;
      workload.linear = workload.linear && path.is_linear();
    }
  }
  return workload;
}

/// What the segments alone would cost, or the whole features of paths of these spreads. That rules
/// out most paths that are large or have many channels, at a glance.
double least_flops(const Request& request) {
  double flops = 0;
  for (const std::span<const Steps> paths : {request.pairs.xs, request.pairs.own_ys()}) {
    for (std::size_t k = 0; k < paths.size() && flops <= request.flop_budget; ++k) {
      const double spread = std::min<double>(extent(paths[k]).spread, level_limit);
      const int level = line_level(spread, std::sqrt(request.tolerance));
      flops += least_embedding_flops(paths[k], request.tolerance / 2) +
               tuning::least_flops_per_word(level) * word_count(paths[k].channels(), level);
    }
  }
  return flops;
}

/// Fills in the plan's blocks, threads and cost.
void schedule(FeaturePlan& plan, const Request& request, const EmbeddingTotals& rows,
              const EmbeddingTotals& columns) {
  const Workload workload = measure(request.pairs.xs, request.pairs.own_ys());
  const double largest = std::max(rows.largest.feature_bytes, columns.largest.feature_bytes);
  plan.feature_bytes = largest;
  const double all_features = rows.bytes + columns.bytes;
  plan.flops_per_path = (rows.flops + columns.flops) / workload.paths;
  const bool descends = request.output == Output::derivative;
  plan.bytes_per_path =
      scratch_factor * std::max(rows.largest.peak_bytes, columns.largest.peak_bytes) +
      (descends ? std::max(rows.largest.tree_bytes, columns.largest.tree_bytes) : 0);
  plan.embedding_threads = static_cast<unsigned>(
      std::clamp(tuning::bytes_for_threads / plan.bytes_per_path, 1.0, workload.paths));
  double block = all_features <= tuning::bytes_for_features
                     ? workload.paths
                     : std::max(1.0, std::floor(tuning::bytes_for_features / (2 * largest)));
  plan.cost.level = std::max(rows.largest.level, columns.largest.level);
  plan.cost.flops = workload.planning_flops() + rows.flops + columns.flops;
  plan.cost.bytes =
      tuning::bytes_per_segment * workload.segments + plan.bytes_per_path * plan.embedding_threads;

  if (request.output == Output::means) {
    block = std::min(block, tuning::most_summed_at_once);
    plan.cost.flops += all_features;
    plan.cost.bytes += (block + 2) * largest;
  } else if (descends) {
    // Each block of partners is mixed from all the other side's features, which are computed again
    // unless one block holds them.
    const double partners =
        std::clamp(std::floor(tuning::bytes_for_features / (2 * largest)), 1.0, workload.paths);
    const auto row_count = static_cast<double>(request.pairs.xs.size());
    const double entries = request.pairs.is_symmetric()
                               ? row_count * row_count
                               : 2 * row_count * (workload.paths - row_count);
    const double passes = block < workload.paths ? std::ceil(workload.paths / partners) : 0;
    const double all_trees = rows.tree_bytes + columns.tree_bytes;
    plan.partner_block_size = static_cast<std::size_t>(partners);
    plan.keeps_parts = all_trees <= tuning::bytes_for_features;
    plan.cost.flops += (passes + (plan.keeps_parts ? 2 : 2.5)) * (rows.flops + columns.flops) +
                       2 * entries * largest / sizeof(double);
    plan.cost.bytes += partners * largest +
                       (plan.keeps_parts ? all_trees : std::min(all_features, 2 * block * largest));
  } else {
    // The columns' features are computed again for each block of rows, unless one block holds them.
    const auto row_count = static_cast<double>(request.pairs.xs.size());
    const auto column_count = static_cast<double>(request.pairs.own_ys().size());
    const double more_blocks = std::ceil(row_count / block) - 1;
    if (request.pairs.is_symmetric()) {
      plan.cost.flops += more_blocks * rows.flops / 2;
      plan.cost.flops += row_count * row_count * largest / sizeof(double);
    } else {
      const double smaller = std::min(rows.largest.feature_bytes, columns.largest.feature_bytes);
      plan.cost.flops += column_count > block ? more_blocks * columns.flops : 0;
      plan.cost.flops += 2 * row_count * column_count * smaller / sizeof(double);
    }
    plan.cost.bytes += std::min(all_features, 2 * block * largest) - largest;
  }
  plan.block_size = static_cast<std::size_t>(block);
}

std::optional<FeaturePlan> plan_at(Resolution resolution, const Request& request,
                                   const Control& control) {
  FeaturePlan plan;
  if (!survey(plan.rows, request.pairs.xs, request, resolution, control) ||
      !survey(plan.columns, request.pairs.own_ys(), request, resolution, control)) {
    return std::nullopt;
  }
  plan.rows.partners = envelope(plan.columns);
  plan.columns.partners = envelope(plan.rows);
  if (request.pairs.is_symmetric() || request.output == Output::means) {
    plan.rows.partners = plan.columns.partners = envelope(plan.rows, plan.rows.partners);
  }
  const EmbeddingTotals rows = embedding_cost(plan.rows, control);
  schedule(plan, request, rows, embedding_cost(plan.columns, control));
  return plan;
}

/// Looks closely only where a quick look finds features that are costly, yet within reach.
std::optional<FeaturePlan> plan_within_limits(const Request& request, const Control& control) {
  std::optional<FeaturePlan> plan = plan_at(quick_look, request, control);
  const auto fits = [&](const FeaturePlan& candidate, double slack) {
    return candidate.cost.flops <= slack * request.flop_budget &&
           candidate.bytes_per_path <= slack * most_bytes_per_path;
  };
  const auto paths = static_cast<double>(request.pairs.xs.size() + request.pairs.own_ys().size());
  if (plan && fits(*plan, tuning::most_gained_by_a_close_look) &&
      request.flop_budget > paths * tuning::budget_worth_a_close_look &&
      plan->flops_per_path > tuning::flops_worth_a_close_look) {
    plan = plan_at(close_look, request, control);
  }
  if (plan && !fits(*plan, 1)) return std::nullopt;
  return plan;
}

/// The path through a few hundred of this one's points.
Steps outline(const Steps& path) {
  const std::size_t steps = std::min(path.size(), tuning::outline_steps);
  Matrix<double> points(steps + 1, path.channels());
  for (std::size_t k = 0; k < steps; ++k) {
    std::ranges::copy(points.row(k), points.row(k + 1).begin());
    for (std::size_t i = k * path.size() / steps; i < (k + 1) * path.size() / steps; ++i) {
      for (std::size_t c = 0; c < path.channels(); ++c) points(k + 1, c) += path.increments()(i, c);
    }
  }
  return Steps(Path(std::move(points)));
}

/// Whether even the outlines of a pair are far out of reach, which saves a long survey.
bool outlines_are_out_of_reach(Request pair, const Control& control) {
  const Steps x = outline(pair.pairs.xs.front());
  const Steps y = outline(pair.pairs.ys.front());
  pair.pairs.xs = {&x, 1};
  pair.pairs.ys = {&y, 1};
  const std::optional<FeaturePlan> plan = plan_at(quick_look, pair, control);
  return plan && plan->bytes_per_path > tuning::outline_margin * most_bytes_per_path;
}

}  // namespace

std::optional<FeaturePlan> make_plan(const Request& request, const Control& control) {
  if (!(request.tolerance >= limits::smallest_tolerance) || request.tolerance > 1) {
    throw InputError(fmt::format("the tolerance is {}; it must lie between {} and 1",
                                 request.tolerance, limits::smallest_tolerance));
  }
  if (request.output == Output::means && (request.pairs.xs.empty() || request.pairs.ys.empty())) {
    throw InputError("each sample needs at least one path");
  }
  if (request.pairs.xs.empty()) return FeaturePlan{};
  const Workload workload = measure(request.pairs.xs, request.pairs.own_ys());
  if (!workload.linear || workload.segments > most_segments) return std::nullopt;
  // More partners only raise a path's level, so one pair is enough to rule out most collections.
  Request pair = request;
  pair.pairs.xs = request.pairs.xs.first(1);
  pair.pairs.ys = request.pairs.ys.first(1);
  const Workload trial = measure(pair.pairs.xs, pair.pairs.own_ys());
  pair.flop_budget *= std::min(1.0, 2 * trial.paths / workload.paths);
  // Planning is wasted on a refusal.
  const double values = request.output == Output::derivative ? tuning::values_in_a_derivative : 1;
  if (values * std::max({tuning::budget_in_plannings * trial.planning_flops(),
                         workload.planning_flops(), least_flops(request)}) >
      request.flop_budget) {
    return std::nullopt;
  }
  if (trial.segments > tuning::segments_worth_an_outline &&
      outlines_are_out_of_reach(pair, control))
    return std::nullopt;
  if (workload.paths > 4 && !plan_within_limits(pair, control)) return std::nullopt;
  return plan_within_limits(request, control);
}

void require_room(const FeaturePlan& plan) {
  require_memory(plan.cost.bytes, "the work in Fock space", "raise the tolerance");
}

FeaturePlan require_plan(const Request& request, const Control& control) {
  std::optional<FeaturePlan> plan = make_plan(request, control);
  if (!plan) {
    throw LimitError(
        request.pairs.xs.front().is_linear()
            ? "these paths need too high a level in Fock space; scale them down, raise the "
              "tolerance or use the diagram recurrence"
            : "Fock features need the linear kernel; use the diagram recurrence with RBF");
  }
  return std::move(*plan);
}

}  // namespace freesig::fock
