#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "freesig/core/matrix.hpp"
#include "freesig/numerics/estimate.hpp"
#include "freesig/numerics/steps.hpp"

// What the solvers differentiate, and the chain rule from inner products to a path's Steps. A
// derivative by linear Steps is by the increments, one step a row. Under RBF it is by the points,
// one channel a row.
namespace freesig {

/// The sum of weights(i, j) K(xs[i], ys[j]). An empty `ys` stands for `xs` again.
struct WeightedGram {
  std::span<const Steps> xs;
  std::span<const Steps> ys;
  const Matrix<double>* table;

  [[nodiscard]] double weights(std::size_t i, std::size_t j) const { return (*table)(i, j); }
  [[nodiscard]] bool is_symmetric() const { return ys.empty(); }
  [[nodiscard]] std::span<const Steps> columns() const { return is_symmetric() ? xs : ys; }
  /// For a solver that takes (i, j) or (j, i) of a symmetric matrix, but not both.
  [[nodiscard]] double folded_weight(std::size_t i, std::size_t j) const {
    return is_symmetric() && i != j ? weights(i, j) + weights(j, i) : weights(i, j);
  }
};

/// That sum, which may have overflowed, and its derivative by each path.
struct GramDerivative {
  Estimate sum;
  std::vector<Matrix<double>> xs;
  std::vector<Matrix<double>> ys;
  /// Of each derivative by a point.
  double error = 0;

  GramDerivative() = default;
  /// All zero.
  explicit GramDerivative(const WeightedGram& gram);
  [[nodiscard]] Matrix<double>& column(std::size_t j) { return (ys.empty() ? xs : ys)[j]; }
};

[[nodiscard]] Matrix<double> zero_derivative(const Steps& path);

void add_weighted(Estimate& sum, double weight, const Estimate& term);
void add_weighted(Matrix<double>& sum, double weight, const Matrix<double>& term);

/// Adds the effect of a derivative by the entries of inner_products(x, y).
void add_pull(const Steps& x, const Steps& y, const Matrix<double>& by_products,
              Matrix<double>& by_x, Matrix<double>& by_y, unsigned threads = 1);

/// The same derivative by the points, one a row.
[[nodiscard]] Matrix<double> by_points(const Steps& path, const Matrix<double>& derivative);

}  // namespace freesig
