#pragma once

#include <vector>

#include "freesig/core/matrix.hpp"
#include "freesig/core/parallel.hpp"
#include "freesig/core/path.hpp"
#include "freesig/numerics/estimate.hpp"
#include "freesig/numerics/gram.hpp"
#include "freesig/numerics/spec.hpp"
#include "freesig/numerics/statistics.hpp"

// Derivatives by the input points, through the transforms and the lift. A path's own times are held
// fixed, and get 0. Each has the shape of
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

/// Derivatives by the fields of a KernelSpec, for learning them.
struct SpecGradient {
  /// By each channel's whole factor, which is `scale` times its entry of `channel_scales`.
  std::vector<double> scales;
  double time_weight = 0;
  double rbf_sigma = 0;
  /// Of each, times the size of its field. It sums the errors by all the points.
  double error = 0;
};

/// A weighted sum of kernels, and its derivative by each path.
struct GramGradient {
  double value = 0;
  std::vector<Matrix<double>> xs;
  std::vector<Matrix<double>> ys;
  /// The value again, with its error.
  Estimate sum{};
  double error = 0;
  /// It has no scales unless both samples are varied.
  SpecGradient spec{};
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

/// Differentiates the sum of each of kernel_scores times its weight.
[[nodiscard]] GramGradient kernel_scores_gradient(Paths xs, Paths ys,
                                                  const std::vector<double>& weights,
                                                  const KernelSpec& spec = {},
                                                  const StatisticOptions& options = {},
                                                  const Control& control = {});

}  // namespace freesig
