#include "freesig/numerics/symbolic/splines.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "freesig/core/limits.hpp"
#include "freesig/core/multivariate.hpp"

namespace freesig::symbolic {
namespace {

// The variables: the two ends of an interval, and a time between them.
constexpr std::size_t time_s = 0;
constexpr std::size_t time_t = 1;
constexpr std::size_t time_u = 2;

/// The degree of the path itself, which each letter adds to an iterated integral.
double spline_degree(const Spline& path) {
  long degree = 0;
  for (const Polynomial& velocity : path.entries()) {
    degree = std::max(degree, velocity.degree());
  }
  return static_cast<double>(degree + 1);
}

void require_spline_work(double operations, double limit) {
  require_at_most(operations, limit,
                  "at this level, the number of exact operations on a polynomial path");
}

Multivariate in_time(const Polynomial& polynomial, std::size_t time) {
  Multivariate value;
  for (long k = polynomial.degree(); k >= 0; --k) {
    value = value * Multivariate::variable(time) + polynomial.coefficient(k);
  }
  return value;
}

Multivariate speed_product(std::span<const Polynomial> x, std::size_t x_time,
                           std::span<const Polynomial> y, std::size_t y_time) {
  Multivariate sum;
  for (std::size_t c = 0; c < x.size(); ++c) {
    add_product(sum, in_time(x[c], x_time), in_time(y[c], y_time));
  }
  return sum;
}

/// From s if the interval starts in this piece, and otherwise from the piece's start.
Multivariate primitive_of(const Multivariate& integrand, std::size_t time, bool from_s) {
  const Multivariate primitive = integrand.integral(time);
  return from_s ? primitive - primitive.substituted(time, Multivariate::variable(time_s))
                : primitive;
}

Spline there_and_back(const Spline& x, const Spline& y) {
  Spline path(x.rows() + y.rows(), x.columns());
  std::ranges::copy(x.entries(), path.data());
  for (std::size_t k = 0; k < y.rows(); ++k) {
    std::ranges::transform(y.row(k), path.row(path.rows() - 1 - k).begin(),
                           [](const Polynomial& velocity) {
                             return -velocity.composed_with(1 - Polynomial::variable());
                           });
  }
  return path;
}

/// The levels 0, 2, 4, ... of the kernel from a time in one piece to a time in another.
struct IntervalKernel {
  std::vector<Multivariate> from_s_to_u;
  /// Times <x'(u), x'(t)>.
  std::vector<Multivariate> from_u_to_t;
};

}  // namespace

TensorSeries spline_signature(const Spline& path, int level) {
  const double words = std::pow(path.columns(), level);
  const double length = spline_degree(path) * level + 1;
  require_spline_work(static_cast<double>(path.rows()) * words * length * length, 1e11);
  require_memory(words * length * (16 + length), "the signature", "lower the level");
  TensorSeries series(path.columns(), level);
  for (std::size_t k = 0; k < path.rows(); ++k) {
    std::vector<Polynomial> shorter{1};
    for (int m = 1; m <= level; ++m) {
      std::vector<Polynomial> integrals;
      for (Rational& value : series.at_level(m)) {
        const std::size_t word = integrals.size();
        integrals.push_back(
            value + (shorter[word / path.columns()] * path(k, word % path.columns())).integral());
        value = integrals.back()(1);
      }
      shorter = std::move(integrals);
    }
  }
  return series;
}

// By eq 37, the derivative of K(s, t) by t is minus the integral over s < u < t of
// K(s, u) K(u, t) <x'(u), x'(t)>. Here s lies in piece a, u in piece c and t in piece b.
std::vector<Rational> spline_sd_terms(const Spline& x, const Spline& y, int level,
                                      const Control& control) {
  const Spline path = there_and_back(x, y);
  const std::size_t pieces = path.rows();
  const auto pairs = static_cast<std::size_t>(level / 2);
  const auto count = static_cast<double>(pieces);
  const double terms = std::pow(spline_degree(path) * static_cast<double>(pairs) + 1, 2);
  require_spline_work(count * (count + 1) * (count + 2) / 6 * terms * terms * level * level, 2e11);

  Matrix<IntervalKernel> kernels(pieces, pieces);
  const Multivariate u = Multivariate::variable(time_u);
  std::vector<Rational> series(level + 1);
  for (std::size_t k = 0; k <= pairs; ++k) {
    for (std::size_t a = 0; a < pieces; ++a) {
      Multivariate at_start = k == 0 ? 1 : 0;
      for (std::size_t b = a; b < pieces; ++b) {
        Multivariate slope;
        for (std::size_t c = a; c <= b; ++c) {
          Multivariate integrand;
          for (std::size_t i = 0; i < k; ++i) {
            add_product(integrand, kernels(a, c).from_s_to_u[i],
                        kernels(c, b).from_u_to_t[k - 1 - i]);
          }
          slope -= primitive_of(integrand, time_u, c == a)
                       .substituted(time_u, c == b ? Multivariate::variable(time_t) : 1);
        }
        const Multivariate kernel = at_start + primitive_of(slope, time_t, b == a);
        kernels(a, b).from_s_to_u.push_back(kernel.substituted(time_t, u));
        kernels(a, b).from_u_to_t.push_back(
            kernel.substituted(time_s, u) *
            speed_product(path.row(a), time_u, path.row(b), time_t));
        at_start = kernel.substituted(time_t, 1);
      }
      if (a == 0) {
        series[2 * k] = at_start.constant();
      }
    }
    control.report(std::pow(static_cast<double>(k + 1) / static_cast<double>(pairs + 1), 6));
  }
  return series;
}

// The mixed derivative of a level is <x'(s), y'(t)> times the level before.
std::vector<Rational> spline_sig_terms(const Spline& x, const Spline& y, int level,
                                       const Control& control) {
  const double cell = spline_degree(x) * spline_degree(y);
  const auto cells = static_cast<double>(x.rows() * y.rows());
  require_spline_work(cells * cell * cell * std::pow(level + 1, 4), 2e10);
  require_memory(cells * cell * std::pow(level + 1, 2) * (128 + level), "the series",
                 "lower the level");
  Matrix<Multivariate> kernels(x.rows(), y.rows(), 1);
  std::vector<Rational> series{1};
  for (int m = 1; m <= level; ++m) {
    std::vector<Multivariate> below(y.rows());
    Multivariate left;
    for (std::size_t i = 0; i < x.rows(); ++i) {
      left = 0;
      for (std::size_t j = 0; j < y.rows(); ++j) {
        const Multivariate speed = speed_product(x.row(i), time_s, y.row(j), time_t);
        Multivariate& kernel = kernels(i, j);
        kernel =
            (kernel * speed).integral(time_s).integral(time_t) + left + below[j] - left.constant();
        below[j] = kernel.substituted(time_s, 1);
        left = kernel.substituted(time_t, 1);
      }
    }
    series.push_back(left.substituted(time_s, 1).constant());
    control.report(std::pow(static_cast<double>(m) / level, 4));
  }
  return series;
}

}  // namespace freesig::symbolic
