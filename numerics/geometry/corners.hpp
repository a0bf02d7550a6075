#pragma once

#include "freesig/core/matrix.hpp"
#include "freesig/core/path.hpp"
#include "freesig/numerics/spec.hpp"

namespace freesig {

/// Merging leaves out the points that no kernel can see: repeated ones, those on a line through
/// their neighbours, and under a lift the tips of retraced steps. A derivative needs them all.
enum class Merging { exact, none };

/// Whether a path's corners can be held as doubles.
[[nodiscard]] bool has_double_corners(const Path& path, const KernelSpec& spec);

/// The points of TransformLayout::spread that remain after merging. They are not yet scaled, so
/// they are exact.
[[nodiscard]] Matrix<double> double_corners(const Path& path, const KernelSpec& spec,
                                            Merging merging);
[[nodiscard]] Matrix<Rational> exact_corners(const Path& path, const KernelSpec& spec,
                                             Merging merging);

}  // namespace freesig
