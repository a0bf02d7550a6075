#include "freesig/numerics/geometry/corners.hpp"

#include <algorithm>
#include <cmath>
#include <span>

#include "freesig/numerics/geometry/transforms.hpp"

namespace freesig {
namespace {

const Rational& exactly(const Rational& value) { return value; }
Rational exactly(double value) { return Rational::from_double(value); }

/// Whether three points lie on one line. The first two differ.
template <class T>
bool are_collinear(std::span<const T> a, std::span<const T> b, std::span<const T> c) {
  const auto pivot = static_cast<std::size_t>(std::ranges::mismatch(a, b).in1 - a.begin());
  if constexpr (std::is_same_v<T, double>) {
    // Nearly every turn is far too large to be rounding.
    for (std::size_t k = 0; k < a.size(); ++k) {
      const double one = (b[pivot] - a[pivot]) * (c[k] - b[k]);
      const double other = (b[k] - a[k]) * (c[pivot] - b[pivot]);
      if (std::abs(one - other) > 1e-14 * std::abs(one) + 1e-300) {
        return false;
      }
    }
  }
  const Rational ratio =
      (exactly(c[pivot]) - exactly(b[pivot])) / (exactly(b[pivot]) - exactly(a[pivot]));
  for (std::size_t k = 0; k < a.size(); ++k) {
    if (k != pivot && ratio * (exactly(b[k]) - exactly(a[k])) != exactly(c[k]) - exactly(b[k])) {
      return false;
    }
  }
  return true;
}

template <class T>
Matrix<T> merged(Matrix<T> points, bool linear) {
  const auto row = [&](std::size_t i) { return std::span<const T>(points.row(i)); };
  std::size_t kept = 1;
  const bool only_ends = linear && points.columns() == 1;
  for (std::size_t i = only_ends ? points.rows() - 1 : 1; i < points.rows(); ++i) {
    if (std::ranges::equal(row(kept - 1), row(i))) {
      continue;
    }
    if (kept > 1 && (linear ? are_collinear(row(kept - 2), row(kept - 1), row(i))
                            : std::ranges::equal(row(kept - 2), row(i)))) {
      --kept;
    }
    if (!std::ranges::equal(row(kept - 1), row(i)) && kept++ != i) {
      std::ranges::copy(row(i), points.row(kept - 1).begin());
    }
  }
  if (kept == points.rows()) {
    return points;
  }
  Matrix<T> corners(kept, points.columns());
  std::move(points.data(), points.data() + corners.entries().size(), corners.data());
  return corners;
}

template <class T>
Matrix<T> corners_of(const Matrix<T>& input, const TransformLayout& layout, const KernelSpec& spec,
                     Merging merging) {
  Matrix<T> points = layout.spread(input);
  return merging == Merging::exact ? merged(std::move(points), !spec.rbf_sigma) : points;
}

}  // namespace

bool has_double_corners(const Path& path, const KernelSpec& spec) {
  // The times that lead-lag and a base point add to a path's own may be no doubles.
  return path.double_points() != nullptr && !(spec.own_times && (spec.lead_lag || spec.base_point));
}

Matrix<double> double_corners(const Path& path, const KernelSpec& spec, Merging merging) {
  return corners_of(*path.double_points(), TransformLayout(path, spec), spec, merging);
}

Matrix<Rational> exact_corners(const Path& path, const KernelSpec& spec, Merging merging) {
  if (has_double_corners(path, spec)) {
    const Matrix<double> corners = double_corners(path, spec, merging);
    Matrix<Rational> exact(corners.rows(), corners.columns());
    std::ranges::transform(corners.entries(), exact.data(), Rational::from_double);
    return exact;
  }
  return corners_of(path.exact_points(), TransformLayout(path, spec), spec, merging);
}

}  // namespace freesig
