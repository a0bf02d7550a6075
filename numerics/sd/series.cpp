#include "freesig/numerics/sd/series.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>
#include <utility>

#include "freesig/core/error.hpp"
#include "freesig/core/limits.hpp"
#include "freesig/core/series.hpp"
#include "freesig/numerics/runtime/common_denominator.hpp"
#include "freesig/numerics/sd/recurrence.hpp"
#include "freesig/numerics/sd/solver.hpp"

namespace freesig::sd {
namespace {

// With each step v replaced by t v, everything is a series in t^2, which counts pairs.
Matrix<Series> graded_products(const Matrix<Rational>& products, const Rational& unit,
                               std::size_t pairs) {
  Matrix<Series> graded(products.rows(), products.columns());
  std::ranges::transform(products.entries(), graded.data(), [&](const Rational& product) {
    return Series(Polynomial::monomial(unit * product, 1), pairs);
  });
  return graded;
}

/// A factor for each leg that clears the factorials from the weights: the product of the primes
/// that occur in them.
Rational leg_scale(std::size_t pairs) {
  Rational scale = 1;
  for (std::size_t n = 2; n <= pairs + 1; ++n) {
    scale *= Rational((pow(scale, 10) / n).denominator());
  }
  return scale;
}

/// The weight of m legs on a step of squared length `square`, over that length to the m.
Polynomial leg_weight(const Rational& square, std::size_t m, std::size_t order) {
  std::vector<Rational> terms{Rational(1, factorial(m))};
  for (std::size_t r = 1; r <= order && !square.is_zero(); ++r) {
    terms.push_back(-terms.back() * square / (r * (r + m + 1)));
  }
  return Polynomial(terms);
}

/// Each leg of a vertex is in a pair of its own, so degree `pairs` leaves nothing out.
Chain<Series> graded_chain(const Matrix<Series>& products, std::size_t pairs) {
  const Rational leg = leg_scale(pairs);
  std::vector<Vertex<Series>> vertices;
  for (std::size_t step = 0; step < products.rows(); ++step) {
    const Rational square = products(step, step).coefficient(1) * leg * leg;
    std::vector<Series> weights;
    for (std::size_t m = 0; m <= pairs; ++m) {
      weights.emplace_back(leg_weight(square, m, pairs - m) * pow(leg, static_cast<long>(m)),
                           pairs);
    }
    vertices.push_back({weights.front(), {weights.begin() + 1, weights.end()}, {}, step, 1});
  }
  return Chain<Series>(std::move(vertices));
}

/// The part of a vector in the full Fock space that has one degree in the steps. Entry k is its
/// tensor of order k, and is empty where it vanishes or can no longer return to the vacuum.
using FockPart = std::vector<std::vector<Rational>>;

/// Adds s(v) `from` to `to`: s(v) prepends v to a tensor, and contracts its first index with v.
void add_semicircular(std::span<const Rational> v, const FockPart& from, FockPart& to) {
  for (std::size_t order = 0; order < from.size(); ++order) {
    const std::vector<Rational>& tensor = from[order];
    const std::size_t rest = tensor.size() / v.size();
    for (std::size_t n = 0; order > 0 && n < rest; ++n) {
      add_dot(to[order - 1][n], v.data(), 1, &tensor[n], static_cast<std::ptrdiff_t>(rest),
              v.size());
    }
    for (std::size_t n = 0; order + 1 < to.size() && n < tensor.size() * v.size(); ++n) {
      add_product(to[order + 1][n], v[n / tensor.size()], tensor[n % tensor.size()]);
    }
  }
}

/// Applies exp(s(v)) by Horner's rule. High degrees go first, while the lower ones are still old.
void apply_exponential(std::span<const Rational> v, std::vector<FockPart>& parts) {
  std::vector<Rational> scaled(v.size());
  for (std::size_t degree = parts.size() - 1; degree > 0; --degree) {
    FockPart sum = parts[0];
    for (std::size_t k = 1; k <= degree; ++k) {
      std::ranges::transform(v, scaled.begin(),
                             [&](const Rational& entry) { return entry / (degree - k + 1); });
      FockPart next = parts[k];
      add_semicircular(scaled, sum, next);
      sum = std::move(next);
    }
    parts[degree] = std::move(sum);
  }
}

void require_series_tables(const ExactSteps& x, const ExactSteps& y, std::size_t pairs) {
  const auto order = static_cast<double>(pairs);
  require_table_memory(static_cast<double>(x.size() + y.size()) * order, 32 + 16 * order * order);
}

std::vector<Rational> even_terms_of(const PairProducts<Rational>& exact, std::size_t pairs,
                                    const Control& control) {
  Rational unit = 1;
  for (const Matrix<Rational>* part : {&exact.xx, &exact.xy, &exact.yy}) {
    unit = common_denominator(part->entries(), unit);
  }
  const PairProducts<Series> products{graded_products(exact.xx, unit, pairs),
                                      graded_products(exact.xy, unit, pairs),
                                      graded_products(exact.yy, unit, pairs)};
  const Series kernel = solve_pair(graded_chain(products.xx, pairs),
                                   graded_chain(products.yy, pairs), products, control);
  const Rational per_pair = unit * pow(leg_scale(pairs), 2);
  std::vector<Rational> terms;
  for (std::size_t k = 0; k <= pairs; ++k) {
    terms.push_back(kernel.coefficient(k) / pow(per_pair, static_cast<long>(k)));
  }
  return terms;
}

std::size_t pairs_to(int level) { return static_cast<std::size_t>(std::max(level / 2, 1)); }

// In operations on rationals, roughly.

double diagram_operations(double steps, double pairs) {
  return steps * (std::pow(std::max(steps - 1, 0.0) * pairs, 2) * pairs / 20 + pairs * pairs);
}

double operator_operations(double steps, double channels, double pairs) {
  return steps * 4 * pairs * (channels == 1 ? pairs * pairs : std::pow(channels, pairs) * 3);
}

}  // namespace

// All the legs of one step pair with those of the other, in the one way that does not cross.
std::vector<Rational> even_terms_of_two_steps(const ExactSteps& x, const ExactSteps& y,
                                              std::size_t pairs) {
  Matrix<Rational> steps(2, x.channels());
  std::ranges::copy(y.reversed().increments().entries(),
                    std::ranges::copy(x.increments().entries(), steps.data()).out);
  const auto product = [&](std::size_t i, std::size_t j) {
    Rational sum;
    add_dot(sum, &steps(i, 0), 1, &steps(j, 0), 1, steps.columns());
    return sum;
  };
  const Rational across = -product(0, 1);
  Polynomial sum;
  for (std::size_t m = 0; m <= (across.is_zero() ? 0 : pairs); ++m) {
    const auto weight = [&](std::size_t i) {
      return Series(leg_weight(product(i, i), m, pairs - m), pairs - m);
    };
    add_product(sum, (weight(0) * weight(1)).polynomial(),
                Polynomial::monomial(pow(across, static_cast<long>(m)), m));
  }
  std::vector<Rational> terms = sum.coefficients();
  terms.resize(pairs + 1);
  return terms;
}

std::vector<Rational> even_terms_by_diagrams(const ExactSteps& x, const ExactSteps& y,
                                             std::size_t pairs, const Control& control) {
  require_series_tables(x, y, pairs);
  return even_terms_of(
      {exact_inner_products(x, x), exact_inner_products(x, y), exact_inner_products(y, y)}, pairs,
      control);
}

std::vector<Rational> even_terms_by_operators(const ExactSteps& x, const ExactSteps& y,
                                              std::size_t pairs, const Control& control) {
  const auto order_count = static_cast<double>(pairs);
  require_memory(std::pow(static_cast<double>(x.channels()), order_count) * 1000 * order_count,
                 "the series", "lower the level");
  std::vector<FockPart> parts(2 * pairs + 1);
  for (std::size_t degree = 0; degree < parts.size(); ++degree) {
    std::size_t size = 1;
    for (std::size_t order = 0; order <= std::min(degree, 2 * pairs - degree); ++order) {
      parts[degree].emplace_back((degree + order) % 2 == 0 ? size : 0);
      size *= x.channels();
    }
  }
  parts[0][0][0] = 1;
  double done = 0;
  for (const ExactSteps& path : {x, y.reversed()}) {
    for (std::size_t step = 0; step < path.size(); ++step) {
      apply_exponential(path.increments().row(step), parts);
      control.report(++done / static_cast<double>(x.size() + y.size()));
    }
  }
  std::vector<Rational> terms;
  for (std::size_t k = 0; k <= pairs; ++k) {
    terms.push_back(k % 2 == 0 ? parts[2 * k][0][0] : -parts[2 * k][0][0]);
  }
  return terms;
}

std::vector<Rational> level_terms(const ExactSteps& x, const ExactSteps& y, int level,
                                  const Control& control) {
  if (!x.is_linear() || !y.is_linear()) {
    throw InputError("the series is exact, and the RBF kernel's inner products are not rational");
  }
  const std::size_t pairs = pairs_to(level);
  const auto order = static_cast<double>(pairs);
  const auto steps = static_cast<double>(x.size() + y.size());
  const double diagram_cost = diagram_operations(steps, order);
  const double operator_cost = operator_operations(steps, static_cast<double>(x.channels()), order);
  std::vector<Rational> even;
  if (steps <= 2) {
    even = even_terms_of_two_steps(x, y, pairs);
  } else {
    require_at_most(std::min(diagram_cost, operator_cost), 1e11,
                    "the number of exact operations in this series");
    even = diagram_cost <= operator_cost ? even_terms_by_diagrams(x, y, pairs, control)
                                         : even_terms_by_operators(x, y, pairs, control);
  }
  std::vector<Rational> terms(level + 1);
  for (std::size_t m = 0; m < terms.size(); m += 2) {
    terms[m] = even[m / 2];
  }
  return terms;
}

double series_operations(const Steps& x, const Steps& y, int level) {
  const auto steps = static_cast<double>(x.size() + y.size());
  const auto pairs = static_cast<double>(pairs_to(level));
  return std::min(diagram_operations(steps, pairs),
                  x.is_linear()
                      ? operator_operations(steps, static_cast<double>(x.channels()), pairs)
                      : HUGE_VAL);
}

Ball enclose_to_level(const ExactSteps& x, const ExactSteps& y, int level, const Control& control) {
  if (x.is_linear() || level < 2) {
    const std::vector<Rational> terms =
        level < 2 ? std::vector<Rational>{1} : level_terms(x, y, level, control);
    return Ball(std::accumulate(terms.begin(), terms.end(), Rational()));
  }
  const std::size_t pairs = pairs_to(level);
  require_series_tables(x, y, pairs);
  Ball size = 1;
  Ball radius;
  const auto midpoints = [&](const Matrix<Ball>& products) {
    Matrix<Rational> exact(products.rows(), products.columns());
    for (std::size_t k = 0; k < products.entries().size(); ++k) {
      const Ball& product = products.entries()[k];
      exact.data()[k] = product.exact_midpoint();
      size += 2 * product.upper_abs();
      radius += 2 * product.radius();
    }
    return exact;
  };
  const std::vector<Rational> terms =
      even_terms_of({midpoints(ball_inner_products(x, x)), midpoints(ball_inner_products(x, y)),
                     midpoints(ball_inner_products(y, y))},
                    pairs, control);
  Ball sum(std::accumulate(terms.begin(), terms.end(), Rational()));
  // The term of k pairs is a polynomial in the inner products, under 4^k times the k-th power of
  // their sum, coefficient by coefficient. So its slopes are under k 4^k size^(k - 1).
  Ball slope = 4;
  for (std::size_t k = 1; k < pairs; ++k) slope *= 4 * size;
  sum.add_error(radius * slope * (pairs * pairs));
  return sum;
}

}  // namespace freesig::sd
