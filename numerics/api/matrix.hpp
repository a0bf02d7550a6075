#pragma once

#include <vector>

#include "freesig/numerics/api/sample.hpp"
#include "freesig/numerics/certified.hpp"

// Matrices of kernels, as Gram matrices, statistics and gradients need them.
namespace freesig {

/// Each path's kernel with itself, and from it its norm, which is mantissa * 2^shift.
struct Norms {
  std::vector<Scaled> squares;
  std::vector<long> shifts;
  std::vector<Estimate> mantissas;

  Norms() = default;
  explicit Norms(std::vector<Scaled> kernels);
};

struct NormalizedMatrix {
  Matrix<Estimate> entries;
  Norms rows;
  /// Empty if the matrix is symmetric.
  Norms columns;
};

/// K(x, y) / sqrt(K(x, x) K(y, y)), for a kernel that is not normalised already. A sample with
/// itself gives the symmetric matrix.
[[nodiscard]] NormalizedMatrix normalized_matrix(const Sample& xs, const Sample& ys,
                                                 const KernelSpec& spec, Accuracy accuracy,
                                                 const Control& control, Shape shape = Shape::full);

/// Announces and solves a problem for values or means.
[[nodiscard]] Solution solve_values(const Problem& problem, const Control& control);

/// Checks a request for digits, and gives the bits that its balls need.
[[nodiscard]] long bits_for(int digits, const KernelSpec& spec);
[[nodiscard]] CertifiedMatrix enclose_matrix(const Sample& xs, const Sample& ys,
                                             const KernelSpec& spec, long bits, bool normalize,
                                             const Control& control, Shape shape = Shape::full);

/// What each kernel of a statistic must meet.
[[nodiscard]] Accuracy entry_accuracy(const KernelSpec& spec, const StatisticOptions& options);
/// The estimator's mean of the kernel within one sample.
[[nodiscard]] Estimate mean_kernel(const Sample& sample, const KernelSpec& spec,
                                   const StatisticOptions& options, const Control& control);
/// Checks the arguments of a statistic, and joins its two samples.
[[nodiscard]] Sample pooled(Paths xs, Paths ys, const KernelSpec& spec,
                            const StatisticOptions& options, Merging merging,
                            const Control& control);

}  // namespace freesig
