#pragma once

#include <vector>

#include "freesig/core/matrix.hpp"
#include "freesig/core/parallel.hpp"
#include "freesig/core/path.hpp"
#include "freesig/numerics/estimate.hpp"
#include "freesig/numerics/gram.hpp"
#include "freesig/numerics/spec.hpp"
#include "freesig/numerics/statistics.hpp"

// Derivatives by the input points, through the transforms and the RBF lift. Each has the shape of
// its path. `error` holds for every entry of every derivative; docs/accuracy.md gives its scale.
namespace freesig {

struct Gradient {
  Estimate kernel;
  Matrix<double> x;
  Matrix<double> y;
  double error = 0;
};

[[nodiscard]] Gradient gradient(const Path& x, const Path& y, const KernelSpec& spec = {},
                                double tolerance = default_tolerance, const Control& control = {});

/// A weighted sum of kernels, and its derivative by each path.
struct GramGradient {
  double value = 0;
  std::vector<Matrix<double>> xs;
  std::vector<Matrix<double>> ys;
  /// The value again, with its error.
  Estimate sum{};
  double error = 0;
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

/// As gram_gradient, for the entries of normalized_gram.
[[nodiscard]] GramGradient normalized_gram_gradient(Paths xs, Paths ys,
                                                    const Matrix<double>& weights,
                                                    const KernelSpec& spec = {},
                                                    double tolerance = default_tolerance,
                                                    const Control& control = {});
[[nodiscard]] GramGradient normalized_gram_gradient(Paths xs, const Matrix<double>& weights,
                                                    const KernelSpec& spec = {},
                                                    double tolerance = default_tolerance,
                                                    const Control& control = {});

/// Which samples a derivative is wanted by. The other's is given as 0, and costs less.
struct Varied {
  bool xs = true;
  bool ys = true;
};

/// Differentiates mmd2.
[[nodiscard]] GramGradient mmd2_gradient(Paths xs, Paths ys, const KernelSpec& spec = {},
                                         const StatisticOptions& options = {}, Varied varied = {},
                                         const Control& control = {});

}  // namespace freesig
