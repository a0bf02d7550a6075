#include "freesig/numerics/sig/plan.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "freesig/core/limits.hpp"
#include "freesig/numerics/runtime/divide_up.hpp"
#include "freesig/numerics/sig/errors.hpp"

// A step's reach is its length times the other path's diameter. Cutting a step of reach z at
// degree p drops about z^m / m!^2 from the kernel, with m = p + 1.
namespace freesig::sig {
namespace {

// Longer pieces cancel too much inside a cell.
constexpr double longest_reach = 8;
constexpr std::size_t sampled_paths = 256;

double piece_count(double reach, double limit) {
  return reach <= limit ? 1 : std::ceil(reach / limit);
}

/// The longest reach that the pieces of `path` may have if the sum of reach^m is to be in budget.
double reach_limit(const Steps& path, double other_diameter, std::size_t m, double budget) {
  double sum = 0;
  double squares = 0;
  double powers = 0;
  for (const double length : path.lengths()) {
    const double reach = length * other_diameter;
    const double count = piece_count(reach, longest_reach);
    sum += reach;
    squares += reach * reach;
    powers += count * integer_power(count == 1 ? reach : reach / count, m);
  }
  if (powers <= budget) {
    return longest_reach;
  }
  const auto exponent = static_cast<double>(m);
  return std::min(longest_reach, std::max(std::pow(budget / sum, 1 / (exponent - 1)),
                                          std::pow(budget / squares, 1 / (exponent - 2))));
}

}  // namespace

Planner::Collection::Collection(std::span<const Steps> steps) : gains(steps.size(), 1) {
  paths.reserve(steps.size());
  for (const Steps& path : steps) {
    const std::span<const double> lengths = path.lengths();
    paths.push_back({&path, extent(path), repetition(lengths),
                     std::accumulate(lengths.begin(), lengths.end(), 0.0)});
    diameter = std::max(diameter, paths.back().extent.diameter);
  }
}

double Planner::Collection::weight(std::size_t m) const {
  double most = 1;
  for (const CutPath& path : paths) {
    if (path.extent.diameter > 0) {
      most =
          std::max(most, winding(path.extent) * integer_power(path.extent.diameter / diameter, m));
    }
  }
  return most;
}

Cutting Planner::Collection::cutting(const Collection& other, std::size_t m, double target,
                                     std::size_t stride) const {
  const double allowance = target / (2 * other.weight(m) * tail_factor(m, longest_reach));
  const double felt = other.diameter * felt_share(diameter, other.diameter);
  Cutting result;
  for (std::size_t k = 0; k < paths.size(); k += stride) {
    cancellation_point();
    const Steps& path = *paths[k].steps;
    const double limit = reach_limit(path, felt, m, allowance / gains[k]);
    result.reach_limits.push_back(limit);
    result.steps += static_cast<double>(path.size());
    for (const double length : path.lengths()) {
      result.pieces += piece_count(length * felt, limit);
    }
  }
  return result;
}

std::vector<CutPath> Planner::Collection::cut(const Collection& other, const Cutting& how,
                                              std::size_t m) const {
  require_memory(how.pieces * sizeof(Piece), "cutting the long steps", "scale the paths down");
  const double felt = other.diameter * felt_share(diameter, other.diameter);
  std::vector<CutPath> result = paths;
  for (std::size_t k = 0; k < result.size(); ++k) {
    cancellation_point();
    CutPath& path = result[k];
    const std::span<const double> lengths = path.steps->lengths();
    path.pieces.reserve(lengths.size());
    for (std::size_t step = 0; step < lengths.size(); ++step) {
      const double count = piece_count(lengths[step] * felt, how.reach_limits[k]);
      if (count == 1) {
        path.pieces.push_back({step, 1});
      } else {
        path.pieces.insert(path.pieces.end(), static_cast<std::size_t>(count), {step, 1 / count});
      }
      path.longest_piece =
          std::max(path.longest_piece, lengths[step] * path.pieces.back().fraction);
    }
    for (const auto [step, fraction] : path.pieces) {
      if (lengths[step] > 0) {
        path.moment += integer_power(lengths[step] * fraction / path.longest_piece, m);
      }
    }
  }
  return result;
}

// The estimates are of the first order, which needs the dropped terms to be small.
Planner::Planner(const PairSet& pairs, double tolerance)
    : xs_(pairs.xs),
      ys_(pairs.own_ys()),
      target_(std::min(tolerance, 0.1)),
      density_(pairs.density()) {
  // Only the solve tells the gain of a large pair. A margin is cheaper than solving twice, but is
  // of no use below the rounding.
  const double margin = std::clamp(tolerance / 1e-15, 10.0, 1e4);
  std::vector<double>& y_gains = (pairs.is_symmetric() ? xs_ : ys_).gains;
  for (std::size_t k = 0; k < pairs.size(); ++k) {
    cancellation_point();
    const auto [i, j] = pairs[k];
    const Extent& x = xs_.paths[i].extent;
    const Extent& y = columns().paths[j].extent;
    const bool small = is_small(x, y);
    const double gain = small ? expected_gain(x, y) : margin * std::max(winding(x), winding(y));
    xs_.gains[i] = std::max(xs_.gains[i], gain);
    y_gains[j] = std::max(y_gains[j], gain);
    sweeps_ += small ? 0 : 1.5 / static_cast<double>(pairs.size());
  }
}

Choice Planner::choice_at(std::size_t degree, double tightening, bool is_sampled) const {
  const auto cutting = [&](const Collection& side, const Collection& other) {
    const std::size_t stride = is_sampled ? divide_up(side.paths.size(), sampled_paths) : 1;
    return side.cutting(other, degree + 1, target_ / tightening, stride);
  };
  Cutting x = cutting(xs_, columns());
  Cutting y = ys_.paths.empty() ? x : cutting(ys_, xs_);
  const auto cell_work = static_cast<double>(2 * degree * degree + 4 * degree + 8);
  return {degree, x.pieces * y.pieces * cell_work * density_, std::move(x), std::move(y)};
}

Choice Planner::choose(double tightening, std::span<const std::size_t> degrees) const {
  // Where each path meets few others, trying every degree on all of them costs as much as solving.
  const auto rows = static_cast<double>(xs_.paths.size());
  const bool is_sampled = rows > sampled_paths && rows * density_ < 2;
  Choice best{.work = std::numeric_limits<double>::infinity(), .x = {}, .y = {}};
  for (const std::size_t degree : degrees) {
    Choice choice = choice_at(degree, tightening, is_sampled);
    const bool is_uncut = choice.x.pieces == choice.x.steps && choice.y.pieces == choice.y.steps;
    if (choice.work < best.work) {
      best = std::move(choice);
    }
    if (is_uncut) {
      break;
    }
  }
  return is_sampled && best.degree != 0 ? choice_at(best.degree, tightening, false) : best;
}

SweepPlan Planner::cut(const Choice& choice) const {
  return {choice.degree, xs_.cut(columns(), choice.x, choice.degree + 1),
          ys_.cut(xs_, choice.y, choice.degree + 1)};
}

}  // namespace freesig::sig
