#pragma once

#include <vector>

#include "freesig/numerics/certified.hpp"
#include "freesig/numerics/gradient.hpp"
#include "freesig/numerics/gram.hpp"

// The kernels K(xs[i], ys[i]) of two samples of one size. Short pairs share vector lanes.
namespace freesig {

/// One column. If `normalize`, each is divided as in normalized_gram.
[[nodiscard]] Matrix<Estimate> paired(Paths xs, Paths ys, const KernelSpec& spec = {},
                                      double tolerance = default_tolerance, bool normalize = false,
                                      const Control& control = {});

/// As certified_gram.
[[nodiscard]] CertifiedMatrix certified_paired(Paths xs, Paths ys, const KernelSpec& spec,
                                               int digits, bool normalize = false,
                                               const Control& control = {});

/// Differentiates sum weights[i] K(xs[i], ys[i]).
[[nodiscard]] GramGradient paired_gradient(Paths xs, Paths ys, const std::vector<double>& weights,
                                           const KernelSpec& spec = {},
                                           double tolerance = default_tolerance,
                                           bool normalize = false, const Control& control = {});

}  // namespace freesig
