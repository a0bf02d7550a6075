#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "freesig/numerics/gram.hpp"

// Paths as rows of doubles. A row holds the words of length 0, then 1, and so on, and those of one
// length in lexicographic order. The spec's transforms apply, but a lift has no such rows.
namespace freesig {

/// Each path's signature, to the spec's level. It errs by rounding alone.
[[nodiscard]] Matrix<double> signatures(Paths xs, const KernelSpec& spec,
                                        const Control& control = {});

/// The same for a (paths, points, channels) array in C order. On small tensors it is several times
/// quicker, since nothing is copied.
[[nodiscard]] Matrix<double> signatures(std::span<const double> array, std::size_t points,
                                        std::size_t channels, int level,
                                        const Control& control = {});

/// The derivative of the sum of `weights` times those entries, by each path's points.
[[nodiscard]] std::vector<Matrix<double>> signatures_gradient(Paths xs,
                                                              const Matrix<double>& weights,
                                                              const KernelSpec& spec,
                                                              const Control& control = {});

/// Rows whose dot products are the entries of gram(xs), within its promise. Unless `width` is 0,
/// they are cut or padded with zeros to so many columns.
[[nodiscard]] Matrix<double> features(Paths xs, const KernelSpec& spec = {},
                                      double tolerance = default_tolerance, std::size_t width = 0,
                                      const Control& control = {});

}  // namespace freesig
