#pragma once

#include <span>
#include <string>
#include <vector>

#include "freesig/core/matrix.hpp"
#include "freesig/core/parallel.hpp"
#include "freesig/core/path.hpp"
#include "freesig/numerics/estimate.hpp"
#include "freesig/numerics/spec.hpp"

// Paths may differ in length. No result depends on the number of threads.
namespace freesig {

using Paths = std::span<const Path>;

/// Entry (i, j) is the kernel of xs[i] and ys[j].
[[nodiscard]] Matrix<Estimate> gram(Paths xs, Paths ys, const KernelSpec& spec = {},
                                    double tolerance = default_tolerance,
                                    const Control& control = {});
/// The Gram matrix of xs with itself, at half the cost and exactly symmetric.
[[nodiscard]] Matrix<Estimate> gram(Paths xs, const KernelSpec& spec = {},
                                    double tolerance = default_tolerance,
                                    const Control& control = {});

/// As gram, for K(x, y) / sqrt(K(x, x) K(y, y)). The Schwinger-Dyson kernel is normalised already.
[[nodiscard]] Matrix<Estimate> normalized_gram(Paths xs, Paths ys, const KernelSpec& spec = {},
                                               double tolerance = default_tolerance,
                                               const Control& control = {});
[[nodiscard]] Matrix<Estimate> normalized_gram(Paths xs, const KernelSpec& spec = {},
                                               double tolerance = default_tolerance,
                                               const Control& control = {});

struct GramValues {
  Matrix<double> values;
  double largest_error = 0;
  std::vector<std::string> routes;
};

/// Any of the matrices above, without each entry's own error. On thousands of paths that saves most
/// of the time and memory. An empty `ys` stands for the symmetric case.
[[nodiscard]] GramValues gram_values(Paths xs, Paths ys, const KernelSpec& spec = {},
                                     double tolerance = default_tolerance, bool normalize = false,
                                     const Control& control = {});

/// The method that `gram` takes for every entry, or `automatic` if there is no such one. It gives
/// the notices that `gram` would. An empty `ys` stands for the symmetric case.
[[nodiscard]] Method chosen_method(Paths xs, Paths ys, const KernelSpec& spec,
                                   double tolerance = default_tolerance,
                                   const Control& control = {});

[[nodiscard]] Matrix<double> values(const Matrix<Estimate>& estimates);
[[nodiscard]] Matrix<double> errors(const Matrix<Estimate>& estimates);
[[nodiscard]] double largest_error(const Matrix<Estimate>& estimates);
/// The routes that computed them, each once, with the most precise last.
[[nodiscard]] std::vector<std::string> routes_of(const Matrix<Estimate>& estimates);

}  // namespace freesig
