#pragma once

#include <cstddef>

#include "freesig/core/matrix.hpp"
#include "freesig/numerics/estimate.hpp"
#include "freesig/numerics/geometry/steps.hpp"

// The chain rule from inner products to a path's Steps. A
// derivative by linear Steps is by the increments, one step a row. Under RBF it is by the points,
// one channel a row.
namespace freesig {

[[nodiscard]] Matrix<double> zero_derivative(const Steps& path);

void add_weighted(Estimate& sum, double weight, const Estimate& term);
void add_weighted(Matrix<double>& sum, double weight, const Matrix<double>& term);

/// Pulls a derivative by the entries of inner_products(x, y) back to the paths, and adds it.
void pull_back(const Steps& x, const Steps& y, const Matrix<double>& by_products,
               Matrix<double>& by_x, Matrix<double>& by_y, unsigned threads = 1);

/// The same derivative by the points, one a row.
[[nodiscard]] Matrix<double> by_points(const Steps& path, const Matrix<double>& derivative);
/// The largest of those, in the data's channels, or infinity if any is not finite. Each counts by
/// its channel's scale, over the largest such.
[[nodiscard]] double largest_slope(const Steps& path, const Matrix<double>& derivative,
                                   const KernelSpec& spec);

}  // namespace freesig
