#include <algorithm>
#include <cmath>
#include <cstddef>
#include <numbers>
#include <numeric>
#include <vector>

#include "freesig/core/error.hpp"
#include "freesig/core/limits.hpp"
#include "freesig/core/ring.hpp"
#include "freesig/core/series.hpp"
#include "freesig/numerics/runtime/common_denominator.hpp"
#include "freesig/numerics/runtime/tuning.hpp"
#include "freesig/numerics/sig/cut_sweep.hpp"
#include "freesig/numerics/sig/solver.hpp"

namespace freesig::sig {
namespace {

// Products of single-word numbers in a few hours on one core.
constexpr double most_exact_work = 1e12;
constexpr long bound_precision = 53;

template <Field T>
struct ExactCells {
  static void add_dot(T& sum, const T* a, std::ptrdiff_t stride_a, const T* b,
                      std::ptrdiff_t stride_b, std::size_t count) {
    freesig::add_dot(sum, a, stride_a, b, stride_b, count);
  }
  static void dot(T& sum, const T* a, std::ptrdiff_t stride_a, const T* b, std::ptrdiff_t stride_b,
                  std::size_t count) {
    sum = T(0);
    add_dot(sum, a, stride_a, b, stride_b, count);
  }
  static void cross(const T& g, std::size_t p, std::size_t q, T* left, T* below,
                    const T* inverse_factorial, const CellScratch<T>& scratch) {
    cross_cell<ExactCells>(g, p, q, left, below, inverse_factorial, scratch);
  }
  static T cross_back(const T& g, std::size_t p, std::size_t q, const T* left, const T* below,
                      const T* inverse_factorial, const CellScratch<T>& scratch, T* right, T* up) {
    return cross_cell_back(g, p, q, left, below, inverse_factorial, scratch, right, up);
  }
  static T reciprocal(std::size_t k) { return T(1) / T(k); }
  static double bytes() { return sizeof(T) + 16 + static_cast<double>(Precision::current()) / 8; }
};

template <class T>
using ExactSweep = CutSweep<T, ExactCells<T>>;

void require_feasible(double work) {
  if (!(work <= most_exact_work)) {
    throw LimitError(
        "the signature kernel of these paths would take many hours at this accuracy; "
        "scale the paths down, shorten them, or ask for less");
  }
}

/// What bounds the terms of the kernel, from the magnitudes of the inner products alone.
struct Majorant {
  std::vector<Ball> row_sums;
  std::vector<Ball> column_sums;
  /// The logarithm of a bound on the sum of the magnitudes of all terms.
  Ball growth;
};

Majorant majorant(const Matrix<Ball>& products) {
  Majorant result{std::vector<Ball>(products.rows()), std::vector<Ball>(products.columns()), {}};
  Ball total;
  for (std::size_t i = 0; i < products.rows(); ++i) {
    for (std::size_t j = 0; j < products.columns(); ++j) {
      const Ball size = products(i, j).upper_abs();
      result.row_sums[i] += size;
      result.column_sums[j] += size;
    }
    total += result.row_sums[i];
  }
  // |g_ij| <= share_i column_sum_j, so the kernel of two lines bounds ours: I0(2 sqrt z) with
  // z = sum(share) total.
  Ball shares;
  for (std::size_t i = 0; i < products.rows(); ++i) {
    Ball share;
    for (std::size_t j = 0; j < products.columns(); ++j) {
      if (!products(i, j).is_zero()) {
        share = max(share, products(i, j).upper_abs() / result.column_sums[j]).upper_abs();
      }
    }
    shares += share;
  }
  result.growth = min(total, 2 * sqrt_nonnegative(shares * total)).upper_abs();
  return result;
}

/// For each r, the least p whose tail, the sum of r^m / m!^2 over m > p, is within `allowance`.
/// The tails are added to `tails`.
Degrees least_degrees(const std::vector<Ball>& sums, const Ball& allowance, Ball& tails) {
  Degrees degrees;
  for (const Ball& r : sums) {
    Ball term = r;
    std::size_t m = 1;
    // Once each term is at most half the one before, the tail is at most twice its first term.
    do {
      ++m;
      term = term * r / (m * m);
    } while (!certainly_less_equal(2 * r, m * m) || !certainly_less_equal(2 * term, allowance));
    tails += 2 * term;
    degrees.push_back(m - 1);
  }
  return degrees;
}

/// Solves at rising accuracy until the kernel meets its goal. solve(sweep, truncation) gives the
/// cut kernel. With `for_slopes`, the truncation covers each derivative by an inner product too.
template <class Solve>
Ball meet_goal(const ExactSteps& x, const ExactSteps& y, Goal goal, bool for_slopes,
               const Solve& solve) {
  const auto cells = static_cast<double>(x.size()) * static_cast<double>(y.size());
  require_memory(cells * (sizeof(Ball) + static_cast<double>(goal.bits) / 8),
                 "the table of inner products", "shorten the paths");
  const Precision coarse(bound_precision);
  Majorant bound = majorant(ball_inner_products(x, y));
  if (for_slopes) {
    // By Cauchy's estimate, a derivative is at most the bound on a circle of radius 1.
    for (std::vector<Ball>* sums : {&bound.row_sums, &bound.column_sums}) {
      std::ranges::for_each(*sums, [](Ball& sum) { sum += 1; });
    }
    bound.growth += 1;
  }
  const double growth_bits = bound.growth.upper_double() * std::numbers::log2e;
  require_feasible(growth_bits * growth_bits);
  const Ball amplification = exp(bound.growth);

  // The kernel may lie far below its majorant. Where that would cost much, hope that it does not.
  const long most_lost = std::max(0L, std::lround(growth_bits) - goal.floor);
  const auto hoped = [&](long lost) { return 6 * lost <= most_lost ? lost : most_lost; };
  for (long lost = hoped(64), spare = 16;;) {
    const long level = goal.floor + most_lost - lost;
    const Ball allowance =
        ldexp(1 / (amplification * (x.size() + y.size())), level - goal.bits - 2).lower_abs();
    Ball tails;
    Degrees rows = least_degrees(bound.row_sums, allowance, tails);
    Degrees columns = least_degrees(bound.column_sums, allowance, tails);
    // Radii grow no faster than the majorant.
    const long bits = std::max(goal.bits, 0L) + lost + std::lround(std::log2(cells)) + spare;
    require_feasible(static_cast<double>(state_count(rows)) *
                     static_cast<double>(state_count(columns)) *
                     std::pow(std::ceil(static_cast<double>(bits) / 64), 1.5));
    const Precision precision(bits);
    const Matrix<Ball> products = ball_inner_products(x, y);
    const Ball truncation = tails * amplification;
    Ball value =
        solve(ExactSweep<Ball>([&](std::size_t i, std::size_t j) { return products(i, j); },
                               std::move(rows), std::move(columns)),
              truncation);
    value.add_error(truncation);
    const Ball scale = max(ldexp(Ball(1), goal.floor), value.lower_abs());
    if (certainly_less_equal(ldexp(value.radius(), goal.bits), scale)) {
      return value;
    }
    spare += lost == most_lost ? bits / 2 : 0;
    const long at_most =
        std::lround(growth_bits - log(scale).to_double() * std::numbers::log2e) + 2;
    lost = std::min(hoped(4 * lost), std::max(at_most, lost + 8));
  }
}

/// About the sum of the degrees that `enclose` gives the steps, for tails of 2^-bits.
double ball_states(std::span<const Steps> paths, double other_length, double bits) {
  double states = 0;
  for (const Steps& path : paths) {
    for (const double length : path.lengths()) {
      // By Stirling, the tail at m is near (peak / m)^2m. Newton's method finds m from above.
      const double peak = std::numbers::e * std::sqrt(std::max(length * other_length, 1e-6));
      const double half_log = bits * std::numbers::ln2 / 2;
      double m = peak + half_log;
      for (int turn = 0; turn < 3; ++turn) {
        m = (m + half_log) / (1 + std::log(m / peak));
      }
      states += m;
    }
  }
  return states;
}

}  // namespace

Ball enclose(const ExactSteps& x, const ExactSteps& y, Goal goal, const Control& control) {
  if (x.size() == 0 || y.size() == 0) {
    return 1;
  }
  return meet_goal(x, y, goal, false, [&](const ExactSweep<Ball>& sweep, const Ball& /*tail*/) {
    return sweep.value(control);
  });
}

PairDerivative pulled_back(const ExactSteps& x, const ExactSteps& y,
                           const Matrix<Ball>& by_products, const Estimate& kernel, double error) {
  const auto blank = [](const ExactSteps& path) {
    return path.is_linear() ? Matrix<double>(path.size(), path.channels())
                            : Matrix<double>(path.channels(), path.size() + 1);
  };
  PairDerivative result{kernel, blank(x), blank(y), error};
  if (!by_products.entries().empty()) {
    // A point's derivative is the difference of two steps'.
    result.error += 2 * pull_back(x, y, by_products, result.x, result.y);
  }
  return result;
}

PairDerivative enclose_derivative(const ExactSteps& x, const ExactSteps& y, Goal goal,
                                  const Control& control) {
  Matrix<Ball> by_products(x.size(), y.size());
  if (by_products.entries().empty()) {
    return pulled_back(x, y, by_products, {.value = 1}, 0);
  }
  // The chain rule multiplies the errors by at most about the paths' lengths, or their points.
  Rational length = 4 * (x.size() + y.size());
  for (const ExactSteps* path : {&x, &y}) {
    for (const Rational& entry : path->increments().entries()) {
      length += path->is_linear() ? abs(entry) : 0;
    }
  }
  goal.bits += std::lround(std::log2(length.to_double())) + 2;
  long bits = 0;
  const Ball kernel =
      meet_goal(x, y, goal, true, [&](const ExactSweep<Ball>& sweep, const Ball& tail) {
        bits = Precision::current();
        return sweep.differentiate(
            [&](std::size_t i, std::size_t j, const Ball& slope) {
              by_products(i, j) = slope;
              by_products(i, j).add_error(tail);
            },
            control);
      });
  const Precision precision(bits);
  const long exponent = std::max(exponent_for(kernel), goal.floor);
  std::for_each_n(by_products.data(), by_products.entries().size(),
                  [&](Ball& slope) { slope = ldexp(slope, -exponent); });
  PairDerivative result = pulled_back(x, y, by_products, rounded(kernel, exponent), 0);
  result.exponent = exponent;
  return result;
}

double enclosure_seconds(const PairSet& pairs, long bits, double budget) {
  struct Totals {
    double steps = 0;
    double longest = 0;
    double widest = 0;
  };
  const auto totals = [](std::span<const Steps> paths, bool with_spread) {
    Totals all;
    for (const Steps& path : paths) {
      all.steps += static_cast<double>(path.size());
      all.longest =
          std::max(all.longest, std::reduce(path.lengths().begin(), path.lengths().end()));
      all.widest = std::max(all.widest, with_spread ? extent(path).spread : 0);
    }
    return all;
  };
  constexpr double fewest_operations_in_a_cell = 100;
  if (totals(pairs.xs, false).steps * totals(pairs.ys, false).steps * pairs.density() *
          fewest_operations_in_a_cell * tuning::ball_seconds(0) >
      budget) {
    return HUGE_VAL;
  }
  // The kernel is taken to be as large as that of two lines as long as the spreads, and all but
  // one of the attempts at it to be cheap.
  const Totals x = totals(pairs.xs, true);
  const Totals y = totals(pairs.ys, true);
  const double growth = 2 * std::sqrt(x.longest * y.longest) * std::numbers::log2e;
  const double lost = growth - 2 * std::sqrt(x.widest * y.widest) * std::numbers::log2e;
  const double precision = static_cast<double>(bits) + std::min(growth, 2 * lost + 64);
  return 2 * ball_states(pairs.xs, y.longest, precision) *
         ball_states(pairs.ys, x.longest, precision) * pairs.density() *
         tuning::ball_seconds(precision);
}

std::vector<Rational> level_terms(const ExactSteps& x, const ExactSteps& y, int level,
                                  const Control& control) {
  if (level < 0) {
    throw InputError("the level must not be negative");
  }
  require_at_most(level, limits::level, "the level");
  const auto top = static_cast<std::size_t>(level);
  const auto cells = static_cast<double>(x.size()) * static_cast<double>(y.size());
  const bool has_segment = x.size() == 1 || y.size() == 1;
  require_feasible(has_segment ? cells : cells * std::pow(level, 4));
  require_memory(cells * sizeof(Rational), "the table of inner products", "shorten the paths");
  const Matrix<Rational> products = exact_inner_products(x, y);
  if (has_segment) {
    // A segment's tensors are symmetric, so they see only the other path's total increment.
    const Rational product = std::reduce(products.entries().begin(), products.entries().end());
    std::vector<Rational> terms{1};
    for (std::size_t m = 1; m <= top; ++m) {
      terms.push_back(terms.back() * product / (m * m));
    }
    return terms;
  }

  const Rational unit = common_denominator(products.entries());
  Series sum = 1;
  if (cells > 0 && level > 0) {
    // The power of t counts the pairs of letters, which is the level.
    const Series t = Series::variable(top);
    sum = ExactSweep<Series>(
              [&](std::size_t i, std::size_t j) { return t * (unit * products(i, j)); },
              Degrees(x.size(), top), Degrees(y.size(), top))
              .value(control);
  }
  std::vector<Rational> terms;
  for (std::size_t k = 0; k <= top; ++k) {
    terms.push_back(sum.coefficient(k) / pow(unit, static_cast<long>(k)));
  }
  return terms;
}

}  // namespace freesig::sig
