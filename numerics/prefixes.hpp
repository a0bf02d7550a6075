#pragma once

#include "freesig/core/matrix.hpp"
#include "freesig/core/parallel.hpp"
#include "freesig/core/path.hpp"
#include "freesig/numerics/spec.hpp"

namespace freesig {

/// Entry (i, j) is the kernel of x up to point i and y up to point j. Each error is as an
/// Estimate's.
struct PrefixKernels {
  Matrix<double> values;
  Matrix<double> errors;
  const char* route = "";
};

/// The paths are transformed whole and then cut, so a prefix keeps the times of its whole path.
[[nodiscard]] PrefixKernels prefix_kernels(const Path& x, const Path& y,
                                           const KernelSpec& spec = {},
                                           double tolerance = default_tolerance,
                                           const Control& control = {});

}  // namespace freesig
