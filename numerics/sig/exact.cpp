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
#include "freesig/numerics/common_denominator.hpp"
#include "freesig/numerics/sig/cell.hpp"
#include "freesig/numerics/sig/solver.hpp"
#include "freesig/numerics/wavefront.hpp"

namespace freesig::sig {
namespace {

using Degrees = std::vector<std::size_t>;

// Products of single-word numbers in a few hours on one core.
constexpr double most_exact_work = 1e12;
constexpr long bound_precision = 53;

struct ExactAlgebra {
  template <Ring T>
  static void add_dot(T& sum, const T* a, std::ptrdiff_t stride_a, const T* b,
                      std::ptrdiff_t stride_b, std::size_t count) {
    freesig::add_dot(sum, a, stride_a, b, stride_b, count);
  }
  template <Ring T>
  static void dot(T& sum, const T* a, std::ptrdiff_t stride_a, const T* b, std::ptrdiff_t stride_b,
                  std::size_t count) {
    sum = T(0);
    freesig::add_dot(sum, a, stride_a, b, stride_b, count);
  }
};

/// The inner product of the two signatures with each step's exponential cut at its degree.
template <Field T, class Product>
T cut_kernel(const Product& product, const Degrees& rows, const Degrees& columns,
             const Control& control) {
  const std::size_t size = std::max(std::ranges::max(rows), std::ranges::max(columns)) + 1;
  std::vector<T> inverse_factorial(size, T(1));
  for (std::size_t k = 2; k < size; ++k) {
    inverse_factorial[k] = inverse_factorial[k - 1] / T(k);
  }
  std::vector<std::vector<T>> below;
  for (const std::size_t degree : columns) {
    below.emplace_back(degree + 1, T(0));
  }

  T value(0);
  Wavefront front(rows.size());
  front.run(control, [&](std::size_t i, unsigned /*worker*/) {
    Matrix<T> room(4, size);
    const CellScratch<T> scratch{&room(0, 0), &room(1, 0), &room(2, 0), &room(3, 0)};
    std::vector<T> left(size, T(0));
    left[0] = T(1);
    for (std::size_t j = 0; j < columns.size(); ++j) {
      if (!front.await(i, j + 1)) {
        return;
      }
      cross_cell<ExactAlgebra, T>(product(i, j), rows[i], columns[j], left.data(), below[j].data(),
                                  inverse_factorial.data(), scratch);
      front.publish(i, j + 1);
    }
    if (i + 1 == rows.size()) {
      add_dot(value, left.data(), 1, inverse_factorial.data(), 1, rows[i] + 1);
    }
  });
  return value;
}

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

double state_count(const Degrees& degrees) {
  return static_cast<double>(std::accumulate(degrees.begin(), degrees.end(), degrees.size()));
}

}  // namespace

Ball enclose(const ExactSteps& x, const ExactSteps& y, long accuracy_bits, const Control& control) {
  if (x.size() == 0 || y.size() == 0) {
    return 1;
  }
  const auto cells = static_cast<double>(x.size()) * static_cast<double>(y.size());
  require_memory(cells * (sizeof(Ball) + static_cast<double>(accuracy_bits) / 8),
                 "the table of inner products", "shorten the paths");

  const Precision coarse(bound_precision);
  const Majorant bound = majorant(ball_inner_products(x, y));
  const double growth_bits = bound.growth.upper_double() * std::numbers::log2e;
  require_feasible(growth_bits * growth_bits);
  const Ball amplification = exp(bound.growth);
  const Ball allowance =
      ldexp(1 / (amplification * (x.size() + y.size())), -accuracy_bits - 2).lower_abs();
  Ball tails;
  const Degrees rows = least_degrees(bound.row_sums, allowance, tails);
  const Degrees columns = least_degrees(bound.column_sums, allowance, tails);

  // Radii grow no faster than the majorant, so the first precision nearly always suffices.
  long bits = std::max(accuracy_bits, 0L) + std::lround(growth_bits + std::log2(cells)) + 16;
  for (;; bits += bits / 2) {
    const double words = std::ceil(static_cast<double>(bits) / 64);
    require_feasible(state_count(rows) * state_count(columns) * std::pow(words, 1.5));
    const Precision precision(bits);
    Ball value = cut_kernel<Ball>(ball_inner_products(x, y), rows, columns, control);
    value.add_error(tails * amplification);
    if (certainly_less_equal(ldexp(value.radius(), accuracy_bits), max(1, value.lower_abs()))) {
      return value;
    }
  }
}

std::vector<Rational> level_terms(const ExactSteps& x, const ExactSteps& y, int level,
                                  const Control& control) {
  if (level < 0) {
    throw InputError("the level must not be negative");
  }
  require_at_most(level, limits::level, "the level");
  const auto top = static_cast<std::size_t>(level);
  const auto cells = static_cast<double>(x.size()) * static_cast<double>(y.size());
  require_feasible(cells * std::pow(level, 4));
  require_memory(cells * sizeof(Rational), "the table of inner products", "shorten the paths");
  const Matrix<Rational> products = exact_inner_products(x, y);

  const Rational unit = common_denominator(products.entries());
  Series sum = 1;
  if (cells > 0 && level > 0) {
    // The power of t counts the pairs of letters, which is the level.
    const Series t = Series::variable(top);
    sum = cut_kernel<Series>(
        [&](std::size_t i, std::size_t j) { return t * (unit * products(i, j)); },
        Degrees(x.size(), top), Degrees(y.size(), top), control);
  }
  std::vector<Rational> terms;
  for (std::size_t k = 0; k <= top; ++k) {
    terms.push_back(sum.coefficient(k) / pow(unit, static_cast<long>(k)));
  }
  return terms;
}

}  // namespace freesig::sig
