#include "freesig/numerics/sig/errors.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>
#include <vector>

#include "freesig/numerics/runtime/tuning.hpp"
#include "freesig/numerics/sig/tile.hpp"

namespace freesig::sig {
namespace {

// A pair is small up to this logarithm of the kernel that its extents allow.
constexpr double small_growth = 7;

/// The kernel grows like I0(2 sqrt(size)) in the product of the diameters, but exponentially in
/// what winding adds to it.
struct PairSize {
  double straight;
  double wound;

  PairSize(const Extent& x, const Extent& y)
      : straight(x.diameter * y.diameter), wound(x.spread * y.spread - straight) {}
};

/// The terms of I0(2 sqrt z) from degree m on.
double line_tail(std::size_t m, double z) {
  double term = integer_power(z, m) * inverse_factorials[m] * inverse_factorials[m];
  double sum = term;
  for (auto k = static_cast<double>(m + 1); term > sum / 100; ++k) {
    term *= z / (k * k);
    sum += term;
  }
  return sum;
}

/// The largest, over the stretches of `other`, of their gain times the terms from degree m on that
/// the longest piece of `path` pairs with them.
double across(const CutPath& path, const CutPath& other, std::span<const Stretch> stretches,
              std::size_t m) {
  double most = stretches.empty() ? line_tail(m, path.longest_piece * other.extent.diameter) : 0;
  for (const auto [chord, gain] : stretches) {
    most = std::max(most, gain * line_tail(m, path.longest_piece * chord));
  }
  return most;
}

/// The stretches of the path that runs along each row. Unless `is_graded`, there is just one.
std::vector<Stretch> stretches_of(const CutPath& path, Matrix<double> prefixes,
                                  const Matrix<double>& suffixes, bool is_graded) {
  const std::size_t bins = prefixes.columns();
  const double bin = path.length / static_cast<double>(bins - 1);
  const auto largest_product = [&](std::size_t gap) {
    double most = 0;
    for (std::size_t i = 0; i < bins; ++i) {
      for (std::size_t j = gap; j < bins; ++j) {
        most = std::max(most, prefixes(i, j - gap) * suffixes(i, j));
      }
    }
    return most;
  };
  // Each entry becomes the largest of `width` up to it, so that one pass takes that many gaps.
  const auto widen = [&](std::size_t by, bool all_the_way) {
    for (std::size_t i = 0; i < bins; ++i) {
      for (std::size_t k = by; k < bins; ++k) {
        const std::size_t j = all_the_way ? k : bins - 1 + by - k;
        prefixes(i, j) = std::max(prefixes(i, j), prefixes(i, j - by));
      }
    }
  };
  std::vector<Stretch> stretches;
  std::size_t gap = 0;
  for (std::size_t width = 1; is_graded; gap += width) {
    if (gap >= 8 * width) {
      widen(width, false);
      width *= 2;
    }
    const double chord = static_cast<double>(gap + width) * bin + 2 * path.longest_piece;
    if (chord >= path.extent.diameter) {
      break;
    }
    stretches.push_back({chord, largest_product(gap)});
  }
  widen(1, true);
  stretches.push_back({path.extent.diameter, largest_product(gap)});
  return stretches;
}

Matrix<double> flipped(const Matrix<double>& grid) {
  Matrix<double> result(grid.rows(), grid.rows());
  for (std::size_t i = 0; i < grid.rows(); ++i) {
    for (std::size_t j = 0; j < grid.rows(); ++j) {
      result(j, i) = grid(i, j);
    }
  }
  return result;
}

/// The roundings that equal steps repeat, so that they add up and do not average out.
double repeated_rounding(const CutPath& x, const CutPath& y) {
  const auto along = [](const CutPath& row, const CutPath& columns) {
    const auto added = static_cast<double>(columns.size() - columns.steps->size());
    return (columns.repeated.steps + added) * row.repeated.length * columns.extent.diameter;
  };
  // A sum along an edge repeats only if the paths come back to the same states.
  return 2 * x.repeated.length * y.repeated.length +
         std::min(along(x, y) + along(y, x), x.length * y.length) / 2;
}

}  // namespace

double tail_factor(std::size_t m, double reach) {
  const double first = inverse_factorials[m] * inverse_factorials[m];
  return first / (1 - reach / static_cast<double>((m + 1) * (m + 1)));
}

double winding(const Extent& extent) {
  return extent.diameter > 0 ? integer_power(extent.spread / extent.diameter, 2) : 1;
}

bool is_small(const Extent& x, const Extent& y) {
  const PairSize size(x, y);
  return 2 * std::sqrt(size.straight) + size.wound <= small_growth;
}

double felt_share(double x_diameter, double y_diameter) {
  return std::min(1.0, tuning::felt_size / std::sqrt(x_diameter * y_diameter));
}

double expected_gain(const Extent& x, const Extent& y) {
  const PairSize size(x, y);
  return std::exp(1 + size.straight / 4 + size.wound);
}

Gain predicted_gain(const PathPair& pair, double highest) {
  // Curves that enclose much area outgrow what their extents predict, which the sweep reveals.
  return {.truncation = expected_gain(pair.x->extent, pair.y->extent) + highest / 3,
          .rounding = highest * highest / 2 +
                      line_tail(0, pair.x->extent.spread * pair.y->extent.spread) / 2,
          .edge = highest};
}

Gain measured_gain(const PathPair& pair, const Matrix<double>& prefixes,
                   const Matrix<double>& suffixes) {
  // A rounding lies between a prefix and the suffix that starts there. The letters that a step
  // drops span a stretch of the other path, and each end of it can be met at every turn.
  const auto [x, y] = pair;
  const double adjacent =
      std::transform_reduce(prefixes.data(), prefixes.data() + prefixes.entries().size(),
                            suffixes.data(), 1.0, std::ranges::max, std::multiplies<>());
  const bool is_graded = felt_share(x->extent.diameter, y->extent.diameter) < 1;
  return {.truncation = 6 * std::max(winding(x->extent), winding(y->extent)),
          .rounding = adjacent,
          .edge = adjacent,
          .along_y = stretches_of(*y, prefixes, suffixes, is_graded),
          .along_x = stretches_of(*x, flipped(prefixes), flipped(suffixes), is_graded)};
}

Estimate estimate(const PathPair& pair, std::size_t degree, double value, const Gain& gain,
                  double roundoff) {
  const auto [x, y] = pair;
  const auto dropped = [degree](const CutPath& path, const CutPath& other, const auto& stretches) {
    return path.moment * winding(other.extent) * across(path, other, stretches, degree + 1);
  };
  // The terms inside a cell can be much larger than the kernel at its corners.
  const double cancellation = (across(*x, *y, gain.along_y, 0) + across(*y, *x, gain.along_x, 0)) *
                              (gain.along_y.empty() ? gain.edge : 1);
  const double in_cells =
      8 * std::sqrt(x->extent.spread * y->extent.spread) + repeated_rounding(*x, *y);
  roundoff *= std::sqrt(x->steps->magnitude() * y->steps->magnitude());
  const Estimate result{
      .value = value,
      .truncation =
          (dropped(*x, *y, gain.along_y) + dropped(*y, *x, gain.along_x)) * gain.truncation,
      .rounding = roundoff * (static_cast<double>(x->size() + y->size()) * gain.edge +
                              in_cells * gain.rounding + 8 * cancellation)};
  return std::isfinite(value + result.error()) ? result : Estimate{HUGE_VAL, 0, HUGE_VAL};
}

Estimate slope_estimate(const PathPair& pair, std::size_t degree, const Estimate& kernel) {
  // Moving a point changes its own steps' dropped terms, the stretch that the other path's span,
  // and the prefixes and suffixes round both.
  const auto factor = [m = static_cast<double>(degree + 1)](const CutPath& path,
                                                            const CutPath& other) {
    return path.extent.diameter == 0 ? 0
                                     : m / (path.longest_piece * path.moment) +
                                           m / path.extent.diameter + other.extent.diameter;
  };
  const double widest = std::max(pair.x->extent.diameter, pair.y->extent.diameter);
  const double steepest = std::max(factor(*pair.x, *pair.y), factor(*pair.y, *pair.x));
  return {.truncation = kernel.truncation > 0 ? 2 * steepest * kernel.truncation : 0,
          .rounding = 2 * (1 + widest) * kernel.rounding};
}

double slope_tolerance(const Problem& problem) { return problem.accuracy.shared(8).tolerance; }

}  // namespace freesig::sig
