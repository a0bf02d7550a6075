#include "freesig/numerics/derivative.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <numeric>

#include "freesig/numerics/product.hpp"

namespace freesig {
namespace {

/// `weights` has a row for each row of `by_steps`, and a column for each step of `other`.
void add_linear_pull(StridedView weights, const Steps& other, Matrix<double>& by_steps) {
  const std::size_t channels = other.channels();
  add_matrix_product(by_steps.rows(), channels, other.size(), weights,
                     {other.increments().data(), channels, 1}, by_steps.data(), channels);
}

/// Under RBF: moves the weights from second differences to the static kernel's own values, whose
/// derivative by p is (q - p) k(p, q).
void add_lifted_pull(const Steps& x, const Steps& y, const Matrix<double>& weights,
                     Matrix<double>& by_x, Matrix<double>& by_y) {
  const std::size_t count = y.size() + 1;
  Matrix<double> scratch(3, y.points_high().columns());
  double* const pull = scratch.row(0).data();
  double* const change = scratch.row(1).data();
  double* const force = scratch.row(2).data();
  for (std::size_t i = 0; i <= x.size(); ++i) {
    for (std::size_t j = 0; j < y.size(); ++j) {
      change[j + 1] = (i < x.size() ? weights(i, j) : 0) - (i > 0 ? weights(i - 1, j) : 0);
    }
    rbf_row(x, i, y, pull);
    for (std::size_t j = 0; j < count; ++j) {
      pull[j] *= change[j + 1] - change[j];
    }
    for (std::size_t c = 0; c < x.channels(); ++c) {
      const double high = x.points_high()(c, i);
      const double low = x.points_low()(c, i);
      for (std::size_t j = 0; j < count; ++j) {
        force[j] = pull[j] * ((high - y.points_high()(c, j)) + (low - y.points_low()(c, j)));
        by_y(c, j) += force[j];
      }
      by_x(c, i) -= std::reduce(force, force + count);
    }
  }
}

}  // namespace

GramDerivative::GramDerivative(const WeightedGram& gram) {
  std::ranges::transform(gram.xs, std::back_inserter(xs), zero_derivative);
  std::ranges::transform(gram.ys, std::back_inserter(ys), zero_derivative);
}

Matrix<double> zero_derivative(const Steps& path) {
  return path.is_linear() ? Matrix<double>(path.size(), path.channels())
                          : Matrix<double>(path.channels(), path.size() + 1);
}

void add_weighted(Estimate& sum, double weight, const Estimate& term) {
  sum.value += weight * term.value;
  sum.truncation += std::abs(weight) * term.truncation;
  sum.rounding += std::abs(weight) * term.rounding;
}

void add_weighted(Matrix<double>& sum, double weight, const Matrix<double>& term) {
  std::ranges::transform(sum.entries(), term.entries(), sum.data(),
                         [weight](double held, double entry) { return held + weight * entry; });
}

void add_pull(const Steps& x, const Steps& y, const Matrix<double>& by_products,
              Matrix<double>& by_x, Matrix<double>& by_y) {
  if (by_products.entries().empty()) {
    return;
  }
  if (x.is_linear()) {
    add_linear_pull({by_products.data(), y.size(), 1}, y, by_x);
    add_linear_pull({by_products.data(), 1, y.size()}, x, by_y);
  } else {
    add_lifted_pull(x, y, by_products, by_x, by_y);
  }
}

Matrix<double> by_points(const Steps& path, const Matrix<double>& derivative) {
  Matrix<double> result(path.size() + 1, path.channels());
  for (std::size_t i = 0; i <= path.size(); ++i) {
    for (std::size_t c = 0; c < path.channels(); ++c) {
      result(i, c) = path.is_linear() ? (i > 0 ? derivative(i - 1, c) : 0) -
                                            (i < path.size() ? derivative(i, c) : 0)
                                      : derivative(c, i);
    }
  }
  return result;
}

}  // namespace freesig
