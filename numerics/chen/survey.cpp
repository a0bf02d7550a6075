#include <algorithm>
#include <cmath>
#include <numeric>

#include "freesig/core/limits.hpp"
#include "freesig/numerics/chen/sample.hpp"
#include "freesig/numerics/geometry/extent.hpp"
#include "freesig/numerics/runtime/tuning.hpp"

namespace freesig::chen {
namespace {

/// Its guess is a line as long as the largest spread.
Survey::Side by_size(std::span<const Steps> paths) {
  std::vector<double> spreads(paths.size());
  std::ranges::transform(paths, spreads.begin(), [](const Steps& x) { return extent(x).spread; });
  Survey::Side side{spreads, std::vector<std::size_t>(paths.size()),
                    LevelNorms::of_length(std::ranges::max(spreads))};
  std::iota(side.order.begin(), side.order.end(), 0);
  std::ranges::stable_sort(side.order, std::greater<>(), [&](std::size_t k) { return spreads[k]; });
  return side;
}

/// The bounds above a cut are loose, so the known levels are continued as a rough path's would be.
LevelNorms continued(const Signed& found) {
  LevelNorms norms = found.bounds.reach();
  const int top = found.whole.signature.level();
  if (top < 2 || !(norms.at[top - 2] > 0)) {
    return norms;
  }
  const double pace = std::sqrt(norms.at[top] / norms.at[top - 2]);
  for (int m = top + 1; m < LevelNorms::count; ++m) {
    norms.at[m] = std::min(norms.at[m], norms.at[m - 1] * pace * std::pow((top - 0.5) / m, 0.7));
  }
  norms.rest = std::min(norms.rest, norms.at.back());
  return norms;
}

}  // namespace

std::optional<Survey> survey(const Problem& problem, double budget) {
  const PairSet& pairs = problem.pairs;
  const std::span<const Steps> others =
      pairs.ys.first(has_two_sides(problem) ? pairs.ys.size() : 0);
  const std::size_t channels = pairs.xs.front().channels();
  const auto d = static_cast<double>(channels);
  const auto paths = static_cast<double>(pairs.xs.size() + others.size());
  const bool descends = problem.output == Output::derivative;
  const bool is_mean = problem.output == Output::means;
  const double passes = descends ? tuning::signings_in_a_derivative : 1;
  const int highest = problem.spec->level.value_or(LevelNorms::count);
  int cap = 2;
  while (cap < 8 && word_count(channels, cap + 1) <= tuning::words_of_a_first_look) ++cap;
  cap = std::min(cap, highest);
  double steps = 0;
  for (const std::span<const Steps> side : {pairs.xs, others}) {
    for (const Steps& path : side) steps += static_cast<double>(path.size());
  }
  if (tuning::seconds_of_a_first_look +
          2 * passes * tuning::run_seconds(steps, word_count(channels, cap), d) >
      budget) {
    return std::nullopt;
  }

  Survey result{.rows = by_size(pairs.xs)};
  result.columns = others.empty() ? result.rows : by_size(pairs.ys);
  const double tolerance = path_tolerance(problem);
  // The largest paths are signed to ever higher levels, until the last one can be foreseen.
  for (;; cap += channels > 3 ? 1 : 2) {
    LevelNorms& x = result.rows.largest;
    LevelNorms& y = result.columns.largest;
    const double coarse = std::clamp(x.above(cap).dot(y) / 4, tolerance, std::max(tolerance, 0.01));
    double rounding = 0;
    const auto look = [&](std::span<const Steps> all, Survey::Side& side,
                          const LevelNorms& partners) {
      LevelNorms largest;
      // Spread only roughly tells which path has the largest high levels.
      for (std::size_t k = 0; k < std::clamp<std::size_t>(all.size() / 24, 1, 4); ++k) {
        Aim aim = aim_for(problem, side.spreads[side.order[k]], partners, coarse);
        aim.most_level = cap;
        aim.most_seconds = std::min(budget / 16, 2 * budget / paths / passes);
        const std::optional<Signed> found = sign(all[side.order[k]], aim);
        if (!found) return false;
        largest.raise_to(continued(*found));
        rounding = std::max(rounding, error_against(found->bounds, partners.up_to(cap)).rounding);
      }
      side.largest = largest;
      return true;
    };
    if (!look(pairs.xs, result.rows, y) ||
        (!others.empty() && !look(pairs.ys, result.columns, x))) {
      return std::nullopt;
    }
    y = others.empty() ? x : y;
    const int level = std::min(x.level_for(y, 2 * tolerance), highest);
    // Most paths are smaller than the largest, and most pairs smaller still.
    const double spared = level == highest ? 0
                                           : std::clamp(std::log2(paths / 2) / (is_mean ? 3 : 6),
                                                        0.0, is_mean ? 4.0 : 1.0);
    const double words = word_count(channels, level) / std::pow(d, spared);
    // But a root is computed about a level higher than it is kept.
    const double signed_words =
        level == highest ? words : words * std::pow(d, std::clamp(spared, 0.5, 1.0));
    const double products =
        is_mean ? paths
                : static_cast<double>(pairs.size()) * (descends ? 2 * d : 1 / std::pow(d, spared));
    result.fills_lanes = !descends && paths > 4 && words <= tuning::most_words_in_a_lane_tree;
    result.seconds =
        passes * paths *
            tuning::signing_seconds(steps / paths, signed_words, level, d, level == highest) +
        products * (2 * words + 100) * tuning::flop_seconds;
    const bool is_foreseen = level <= cap + (channels > 3 ? 1 : 2);
    const double slack = is_foreseen ? 1 : 2;
    const double held = is_mean ? word_count(channels, level) *
                                      std::min<double>(paths, tuning::most_signed_for_a_mean)
                                : words * paths * (descends ? 1 + d : 1);
    if (level == LevelNorms::count || !(result.seconds <= slack * budget) ||
        held > slack * tuning::most_held_words / 2 || !(4 * rounding <= problem.accuracy.limit)) {
      return std::nullopt;
    }
    if (is_foreseen) {
      if (!fits_in_memory(3 * held * sizeof(double))) return std::nullopt;
      result.most_seconds = budget / passes * std::min(0.5, 32 / paths);
      return result;
    }
  }
}

}  // namespace freesig::chen
