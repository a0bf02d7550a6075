#pragma once

#include <vector>

#include "freesig/core/matrix.hpp"
#include "freesig/core/parallel.hpp"
#include "freesig/core/path.hpp"
#include "freesig/numerics/estimate.hpp"
#include "freesig/numerics/gram.hpp"
#include "freesig/numerics/spec.hpp"

// Derivatives by the input points, through the transforms and the RBF lift. Each has the shape of
// its path. They carry no error estimate of their own.
namespace freesig {

struct Gradient {
  Estimate kernel;
  Matrix<double> x;
  Matrix<double> y;
};

[[nodiscard]] Gradient gradient(const Path& x, const Path& y, const KernelSpec& spec = {},
                                double tolerance = default_tolerance, const Control& control = {});

/// A weighted sum of kernels, and its derivative by each path.
struct GramGradient {
  double value = 0;
  std::vector<Matrix<double>> xs;
  std::vector<Matrix<double>> ys;
};

/// Differentiates sum weights(i, j) K(xs[i], ys[j]). Sparse weights save time.
[[nodiscard]] GramGradient gram_gradient(Paths xs, Paths ys, const Matrix<double>& weights,
                                         const KernelSpec& spec = {},
                                         double tolerance = default_tolerance,
                                         const Control& control = {});
/// Differentiates sum weights(i, j) K(xs[i], xs[j]), solving each pair once. `ys` stays empty.
[[nodiscard]] GramGradient gram_gradient(Paths xs, const Matrix<double>& weights,
                                         const KernelSpec& spec = {},
                                         double tolerance = default_tolerance,
                                         const Control& control = {});

}  // namespace freesig
