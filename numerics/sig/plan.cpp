#include "freesig/numerics/sig/plan.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "freesig/core/cancellation.hpp"
#include "freesig/core/error.hpp"
#include "freesig/core/limits.hpp"
#include "freesig/numerics/sig/tile.hpp"

// A step's reach is its length times the other path's diameter. Cutting a step of reach z at
// degree p drops about z^m / m!^2 from the kernel, with m = p + 1.
namespace freesig::sig {
namespace {

// Longer pieces cancel too much inside a cell.
constexpr double longest_reach = 8;
// A pair is mild up to this logarithm of the kernel that its extents allow.
constexpr double mild_growth = 7;
// Two equal lines whose lengths have this product have a kernel past the largest double.
constexpr double overflow_size = 356.0 * 356.0;
// Vector operations in about a day on one core.
constexpr double most_cell_work = 4e15;
constexpr double unit_roundoff = std::numeric_limits<double>::epsilon() / 2;

double integer_power(double base, std::size_t exponent) {
  double power = 1;
  for (; exponent != 0; exponent /= 2, base *= base) {
    power *= exponent % 2 == 1 ? base : 1;
  }
  return power;
}

/// I0(2 sqrt z), the kernel of two lines whose inner product is z.
double line_kernel(double z) {
  double sum = 1;
  double term = 1;
  for (int k = 1; term > sum / 100; ++k) {
    term *= z / (k * k);
    sum += term;
  }
  return sum;
}

/// The dropped terms of one piece, over reach^m, for a reach up to `reach`.
double tail_factor(std::size_t m, double reach) {
  const double first = inverse_factorials[m] * inverse_factorials[m];
  return first / (1 - reach / static_cast<double>((m + 1) * (m + 1)));
}

/// A path that winds many times meets the other's steps at each turn.
double winding(const Extent& extent) {
  return extent.diameter > 0 ? integer_power(extent.spread / extent.diameter, 2) : 1;
}

/// The kernel grows like I0(2 sqrt(size)) in the product of the diameters, but exponentially in
/// what winding adds to it.
struct Size {
  double straight;
  double wound;

  Size(const Extent& x, const Extent& y)
      : straight(x.diameter * y.diameter), wound(x.spread * y.spread - straight) {}

  [[nodiscard]] bool is_mild() const { return 2 * std::sqrt(straight) + wound <= mild_growth; }
  /// The logarithm of how the rest of a mild pair amplifies the terms that one step drops.
  [[nodiscard]] double log_gain() const { return 1 + straight / 4 + wound; }
};

/// The terms that both paths drop, before any amplification.
double dropped(const PathPair& pair, std::size_t m) {
  const auto by_one = [m](const CutPath& path, const CutPath& other) {
    const double reach = path.longest_piece * other.extent.diameter;
    return path.moment * integer_power(reach, m) * tail_factor(m, reach) * winding(other.extent);
  };
  return by_one(*pair.x, *pair.y) + by_one(*pair.y, *pair.x);
}

/// One of the two collections, with what the planner needs to know of it.
struct Side {
  explicit Side(std::span<const Steps> collection) {
    for (const Steps& path : collection) {
      paths.push_back({.steps = &path, .extent = extent(path), .pieces = {}});
      largest.diameter = std::max(largest.diameter, paths.back().extent.diameter);
      largest.spread = std::max(largest.spread, paths.back().extent.spread);
    }
  }

  /// The most that any of these paths weighs on the other side's steps, relative to a straight
  /// line of the largest diameter.
  [[nodiscard]] double weight(std::size_t m) const {
    double most = 1;
    for (const CutPath& path : paths) {
      if (path.extent.diameter > 0) {
        most = std::max(
            most, winding(path.extent) * integer_power(path.extent.diameter / largest.diameter, m));
      }
    }
    return most;
  }

  std::vector<CutPath> paths;
  Extent largest;
};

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

struct Cutting {
  std::vector<double> reach_limits;
  double pieces = 0;
  double steps = 0;
};

/// For each path, the logarithm of the most that its dropped terms are expected to be amplified.
std::vector<double> log_gains(const Side& side, const Side& other, double tolerance) {
  // Outside the mild regime only the solve tells. A margin is cheaper than solving twice, but is of
  // no use below the rounding.
  const double log_margin = std::log(std::clamp(tolerance / 1e-15, 10.0, 1e4));
  std::vector<double> gains;
  for (const CutPath& path : side.paths) {
    double most = 0;
    for (const CutPath& partner : other.paths) {
      const Size size(path.extent, partner.extent);
      most = std::max(most, size.is_mild() ? size.log_gain() : log_margin);
    }
    gains.push_back(most);
  }
  return gains;
}

Cutting cutting(const Side& side, const Side& other, std::span<const double> log_gains,
                std::size_t m, double target) {
  const double allowance = target / (2 * other.weight(m) * tail_factor(m, longest_reach));
  Cutting result;
  for (std::size_t k = 0; k < side.paths.size(); ++k) {
    cancellation_point();
    const CutPath& path = side.paths[k];
    const double limit =
        reach_limit(*path.steps, other.largest.diameter, m, allowance * std::exp(-log_gains[k]));
    result.reach_limits.push_back(limit);
    result.steps += static_cast<double>(path.steps->size());
    for (const double length : path.steps->lengths()) {
      result.pieces += piece_count(length * other.largest.diameter, limit);
    }
  }
  return result;
}

std::vector<CutPath> cut(const Side& side, const Side& other, const Cutting& how, std::size_t m) {
  require_memory(how.pieces * sizeof(Piece), "cutting the long steps", "scale the paths down");
  std::vector<CutPath> paths = side.paths;
  for (std::size_t k = 0; k < paths.size(); ++k) {
    cancellation_point();
    CutPath& path = paths[k];
    const std::span<const double> lengths = path.steps->lengths();
    path.pieces.reserve(lengths.size());
    for (std::size_t step = 0; step < lengths.size(); ++step) {
      const double count = piece_count(lengths[step] * other.largest.diameter, how.reach_limits[k]);
      path.pieces.insert(path.pieces.end(), static_cast<std::size_t>(count), {step, 1 / count});
      path.longest_piece = std::max(path.longest_piece, lengths[step] / count);
    }
    for (const auto [step, fraction] : path.pieces) {
      if (lengths[step] > 0) {
        path.moment += integer_power(lengths[step] * fraction / path.longest_piece, m);
      }
    }
  }
  return paths;
}

/// Rounding errors that add up along the edges, where each value meets no amplification.
double edge_rounding(const PathPair& pair) {
  return unit_roundoff * static_cast<double>(pair.x->size() + pair.y->size());
}

/// How much larger the terms inside a cell can be than the kernel at its corners.
double cancellation(const PathPair& pair) {
  return line_kernel(pair.x->longest_piece * pair.y->extent.diameter +
                     pair.y->longest_piece * pair.x->extent.diameter);
}

}  // namespace

Extent extent(const Steps& path) {
  const Matrix<double>& increments = path.increments();
  double unit = 0;
  for (const double entry : increments.entries()) {
    unit = std::max(unit, std::abs(entry));
  }
  if (unit == 0) {
    return {};
  }
  // In these units no square overflows, and none that matters underflows. An RBF chord is all but
  // constant from 40 on, so its scale must not be set by one huge step.
  unit = path.is_linear() ? unit : std::min(unit, 1.0);
  const std::size_t steps = path.size();
  Matrix<double> points(steps + 1, path.channels());
  for (std::size_t k = 0; k < steps; ++k) {
    for (std::size_t c = 0; c < points.columns(); ++c) {
      points(k + 1, c) = points(k, c) + increments(k, c) / unit;
    }
  }
  const bool is_flat = path.is_linear() || unit < 1e-100;
  const auto squared_chord = [&](std::size_t from, std::size_t to) {
    double sum = 0;
    for (std::size_t c = 0; c < points.columns(); ++c) {
      sum += (points(to, c) - points(from, c)) * (points(to, c) - points(from, c));
    }
    return is_flat ? sum : -2 * std::expm1(-sum * unit * unit / 2) / (unit * unit);
  };

  // The point farthest from the one farthest from the start is within sqrt(3) of the diameter.
  double longest = 0;
  std::size_t farthest = 0;
  for (int pass = 0; pass < 2; ++pass) {
    cancellation_point();
    const std::size_t from = farthest;
    for (std::size_t k = 0; k <= steps; ++k) {
      if (const double chord = squared_chord(from, k); chord > longest) {
        longest = chord;
        farthest = k;
      }
    }
  }
  double finest = 0;
  for (const double length : path.lengths()) {
    finest += (length / unit) * (length / unit);
  }
  double variation = std::max(longest, finest);
  for (std::size_t stride = 2; stride < steps; stride *= 2) {
    cancellation_point();
    double sum = 0;
    for (std::size_t k = 0; k < steps; k += stride) {
      sum += squared_chord(k, std::min(k + stride, steps));
    }
    variation = std::max(variation, sum);
  }
  return {.diameter = unit * std::sqrt(longest), .spread = unit * std::sqrt(variation)};
}

Plan make_plan(std::span<const Steps> xs, std::span<const Steps> ys, double tolerance,
               double tightening) {
  if (!(tolerance > 0)) {
    throw InputError("the tolerance must be positive");
  }
  for (const auto collection : {xs, ys}) {
    for (const Steps& path : collection) {
      if (path.channels() != xs.front().channels() || path.is_linear() != xs.front().is_linear()) {
        throw InputError("the paths differ in their channels or their static kernel");
      }
    }
  }
  const bool symmetric = xs.data() == ys.data() && xs.size() == ys.size();
  const Side x_side(xs);
  const Side own_y_side(symmetric ? std::span<const Steps>() : ys);
  const Side& y_side = symmetric ? x_side : own_y_side;
  if (!(x_side.largest.diameter * y_side.largest.diameter <= overflow_size)) {
    throw LimitError(fmt::format(
        "the signature kernel of paths with diameters {:.3g} and {:.3g} can overflow a double; "
        "scale the paths down, or ask for certified digits",
        x_side.largest.diameter, y_side.largest.diameter));
  }

  // The estimates are of the first order, which needs the dropped terms to be small.
  const double target = std::min(tolerance, 0.1) / tightening;
  const std::vector<double> x_gains = log_gains(x_side, y_side, tolerance);
  const std::vector<double> y_gains = symmetric ? x_gains : log_gains(y_side, x_side, tolerance);
  double least_work = std::numeric_limits<double>::infinity();
  std::size_t best = 0;
  Cutting best_x;
  Cutting best_y;
  for (const std::size_t degree : degrees) {
    Cutting for_x = cutting(x_side, y_side, x_gains, degree + 1, target);
    Cutting for_y = symmetric ? for_x : cutting(y_side, x_side, y_gains, degree + 1, target);
    const auto cell_work = static_cast<double>(2 * degree * degree + 4 * degree + 8);
    const bool is_uncut = for_x.pieces == for_x.steps && for_y.pieces == for_y.steps;
    if (const double work = for_x.pieces * for_y.pieces * cell_work; work < least_work) {
      least_work = work;
      best = degree;
      best_x = std::move(for_x);
      best_y = std::move(for_y);
    }
    if (is_uncut) {
      break;
    }
  }
  if (!(least_work <= most_cell_work)) {
    throw LimitError(
        "these signature kernels would take days; use fewer, shorter or smaller paths");
  }
  return {.degree = best,
          .xs = cut(x_side, y_side, best_x, best + 1),
          .ys = symmetric ? std::vector<CutPath>() : cut(y_side, x_side, best_y, best + 1)};
}

bool is_mild(const PathPair& pair) { return Size(pair.x->extent, pair.y->extent).is_mild(); }

Estimate mild_estimate(const PathPair& pair, std::size_t degree, double value, double highest) {
  const Size size(pair.x->extent, pair.y->extent);
  if (pair.x->extent.diameter == 0 || pair.y->extent.diameter == 0) {
    return {.value = value};
  }
  // Curves that enclose much area outgrow what their extents predict, which the sweep reveals.
  const double unforeseen = highest / 3;
  const double gain =
      highest * std::max(highest, cancellation(pair)) + line_kernel(size.straight + size.wound);
  return {.value = value,
          .truncation = dropped(pair, degree + 1) * (std::exp(size.log_gain()) + unforeseen),
          .rounding = edge_rounding(pair) * highest + 8 * unit_roundoff * gain};
}

Estimate amplified_estimate(const PathPair& pair, std::size_t degree, double value,
                            const Amplification& amplification) {
  const double size = pair.x->extent.spread * pair.y->extent.spread;
  return {.value = value,
          .truncation = 3 * dropped(pair, degree + 1) * amplification.ordered,
          .rounding =
              (edge_rounding(pair) + 8 * unit_roundoff * (cancellation(pair) + std::sqrt(size))) *
              amplification.adjacent};
}

}  // namespace freesig::sig
