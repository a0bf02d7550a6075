#include "freesig/numerics/geometry/transforms.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "freesig/core/error.hpp"

namespace freesig {
namespace {

template <class T>
void require_rising_times(const Matrix<T>& points) {
  const std::size_t time = points.columns() - 1;
  for (std::size_t i = 1; i < points.rows(); ++i) {
    if (points(i, time) < points(i - 1, time)) {
      throw InputError(fmt::format("the times run backwards at point {} (counted from 0)", i));
    }
  }
}

/// From the first of a path's own times to the last.
Rational duration_of(const Path& path) {
  const auto last_channel = [](const auto& points) {
    return std::pair(points.row(0).back(), points.entries().back());
  };
  if (const Matrix<double>* points = path.double_points()) {
    const auto [first, last] = last_channel(*points);
    return Rational::from_double(last) - Rational::from_double(first);
  }
  const auto [first, last] = last_channel(path.exact_points());
  return last - first;
}

}  // namespace

TransformLayout::TransformLayout(const Path& path, const KernelSpec& spec)
    : path_(path),
      spec_(spec),
      points_(path.points()),
      channels_(path.channels() - (spec.own_times ? 1 : 0)),
      copies_(spec.lead_lag ? 2 : 1),
      base_(spec.base_point ? 1 : 0) {
  if (channels_ == 0) {
    throw InputError("a path with its own times needs a channel besides them");
  }
  if (!spec.channel_scales.empty() && spec.channel_scales.size() != channels_) {
    throw InputError(fmt::format("the scale has {} entries, but the paths have {} channels",
                                 spec.channel_scales.size(), channels_));
  }
}

template <class Visitor>
void TransformLayout::visit(const Visitor& visitor) const {
  for (std::size_t row = 0; row < rows(); ++row) {
    for (std::size_t copy = 0; copy < copies_; ++copy) {
      // The lead copy moves first. The base point is the origin, so nothing is copied to it.
      if (const std::size_t point = copies_ == 1 ? row : (row + 1 - copy) / 2; point >= base_) {
        visitor(row, copy * channels_, point - base_);
      }
    }
  }
}

// Evenly spaced times come out as the rows' count does: a base point lies one mean step early, and
// a lead copy moves halfway between two times.
template <class T>
void TransformLayout::fill_times(const Matrix<T>& points, Matrix<T>& result) const {
  const std::size_t time = data_columns();
  if (!spec_.own_times) {
    for (std::size_t row = 0; points_ > 1 && row < rows(); ++row) {
      result(row, time) = static_cast<T>(row);
    }
    return;
  }
  require_rising_times(points);
  const T duration = points(points_ - 1, channels_) - points(0, channels_);
  const auto steps = static_cast<T>(std::max<std::size_t>(points_ - 1, 1));
  result(0, time) = points(0, channels_) - duration / steps;
  for (std::size_t point = 0; point < points_; ++point) {
    result(row_of(point), time) = points(point, channels_);
  }
  for (std::size_t row = 1; copies_ == 2 && row < rows(); row += 2) {
    result(row, time) = (result(row - 1, time) + result(row + 1, time)) / T(2);
  }
}

template <class T>
Matrix<T> TransformLayout::spread(const Matrix<T>& points) const {
  Matrix<T> result(rows(), columns());
  if (!spec_.scale.is_zero()) {
    visit([&](std::size_t row, std::size_t column, std::size_t point) {
      for (std::size_t c = 0; c < channels_; ++c) {
        result(row, column + c) = points(point, c);
      }
    });
  }
  // Merging must see the steps that vanish.
  for (std::size_t column = 0; !spec_.channel_scales.empty() && column < data_columns(); ++column) {
    const bool vanishes = spec_.channel_scales[channel_of(column)].is_zero();
    for (std::size_t row = 0; vanishes && row < rows(); ++row) {
      result(row, column) = T(0);
    }
  }
  if (has_time(spec_)) {
    fill_times(points, result);
  }
  return result;
}

template Matrix<double> TransformLayout::spread(const Matrix<double>& points) const;
template Matrix<Rational> TransformLayout::spread(const Matrix<Rational>& points) const;

Rational TransformLayout::factor(std::size_t column) const {
  if (column < data_columns()) {
    return spec_.channel_scales.empty() ? spec_.scale
                                        : spec_.scale * spec_.channel_scales[channel_of(column)];
  }
  // The kernel of one path is that against a lone origin, which must not move in time either.
  if (points_ == 1) {
    return 0;
  }
  if (spec_.time_unit) {
    return spec_.time_weight / (*spec_.time_unit * (spec_.own_times ? 1 : copies_));
  }
  if (!spec_.own_times) {
    return spec_.time_weight / (rows() - 1);
  }
  const Rational duration = duration_of(path_);
  if (duration.is_zero()) {
    throw InputError("the times of a path are all the same, or end where they start");
  }
  return spec_.time_weight / (duration * Rational(points_ - 1 + base_, points_ - 1));
}

Matrix<double> TransformLayout::gather(const Matrix<double>& derivatives) const {
  Matrix<double> result(points_, path_.channels());
  visit([&](std::size_t row, std::size_t column, std::size_t point) {
    for (std::size_t c = 0; c < channels_; ++c) {
      result(point, c) += derivatives(row, column + c);
    }
  });
  for (std::size_t c = 0; c < spec_.channel_scales.size(); ++c) {
    const double scale = spec_.channel_scales[c].to_double();
    for (std::size_t point = 0; point < points_; ++point) {
      result(point, c) *= scale;
    }
  }
  return result;
}

Matrix<Rational> transformed_points(const Path& path, const KernelSpec& spec, Merging merging,
                                    const Rational& unit) {
  const TransformLayout layout(path, spec);
  Matrix<Rational> points = exact_corners(path, spec, merging);
  for (std::size_t row = points.rows(); spec.own_times && row-- > 0;) {
    points.row(row).back() = points.row(row).back() - points.row(0).back();
  }
  for (std::size_t column = 0; column < points.columns(); ++column) {
    const Rational factor = layout.factor(column) / unit;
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

double largest_channel_scale(const KernelSpec& spec) {
  double largest = spec.channel_scales.empty() ? 1 : 0;
  for (const Rational& scale : spec.channel_scales) {
    largest = std::max(largest, std::abs(scale.to_double()));
  }
  return largest;
}

Path transformed(const Path& path, const KernelSpec& spec) {
  if (spec.scale == 1 && spec.channel_scales.empty() && !has_time(spec) && !spec.lead_lag &&
      !spec.base_point) {
    return path;
  }
  return Path(transformed_points(path, spec, Merging::none, 1));
}

}  // namespace freesig
