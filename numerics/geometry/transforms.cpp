#include "freesig/numerics/geometry/transforms.hpp"

#include "freesig/core/error.hpp"

namespace freesig {

Matrix<Rational> transformed_points(const Path& path, const KernelSpec& spec, Merging merging,
                                    const Rational& unit) {
  const TransformLayout layout(path, spec);
  Matrix<Rational> points = exact_corners(path, spec, merging);
  for (std::size_t column = 0; column < points.columns(); ++column) {
    const Rational factor =
        (column < layout.data_columns() ? spec.scale : layout.time_step()) / unit;
    for (std::size_t row = 0, rows = factor == 1 ? 0 : points.rows(); row < rows; ++row) {
      points(row, column) *= factor;
    }
  }
  return points;
}

Rational length_unit(const KernelSpec& spec) {
  if (spec.rbf_sigma && spec.rbf_sigma->sign() <= 0) {
    throw InputError("the RBF width sigma must be positive");
  }
  return spec.rbf_sigma.value_or(1);
}

Path transformed(const Path& path, const KernelSpec& spec) {
  if (spec.scale == 1 && !spec.add_time && !spec.lead_lag) {
    return path;
  }
  return Path(transformed_points(path, spec, Merging::none, 1));
}

}  // namespace freesig
