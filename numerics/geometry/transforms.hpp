#pragma once

#include <cstddef>
#include <span>

#include "freesig/core/matrix.hpp"
#include "freesig/numerics/geometry/corners.hpp"
#include "freesig/numerics/spec.hpp"

namespace freesig {

/// Where each coordinate of a path goes under the transforms, and what multiplies it there. It
/// refers to the spec.
class TransformLayout {
 public:
  /// Throws InputError if the scales or the times do not suit the path.
  TransformLayout(const Path& path, const KernelSpec& spec);

  [[nodiscard]] std::size_t rows() const { return row_of(points_ - 1) + 1; }
  /// The row at which the transformed path reaches an input point.
  [[nodiscard]] std::size_t row_of(std::size_t point) const { return (point + base_) * copies_; }
  /// The columns before the time channel.
  [[nodiscard]] std::size_t data_columns() const { return copies_ * channels_; }
  [[nodiscard]] std::size_t columns() const { return data_columns() + (has_time(spec_) ? 1 : 0); }
  [[nodiscard]] std::size_t channel_of(std::size_t column) const { return column % channels_; }

  /// Copies the input points to their places, unscaled, but for a channel whose scale is 0. The
  /// time channel holds the path's own times, or counts the rows.
  template <class T>
  [[nodiscard]] Matrix<T> spread(const Matrix<T>& points) const;
  /// What multiplies a column of that. The time channel is first moved to start at 0.
  [[nodiscard]] Rational factor(std::size_t column) const;

  /// Carries derivatives by the transformed points back to the input points, all but for the common
  /// factor KernelSpec::scale. A path's own times are not varied, and get 0.
  [[nodiscard]] Matrix<double> gather(const Matrix<double>& derivatives) const;

 private:
  /// Calls visitor(row, first column, point) for each copy of an input point.
  template <class Visitor>
  void visit(const Visitor& visitor) const;
  template <class T>
  void fill_times(const Matrix<T>& points, Matrix<T>& result) const;

  const Path& path_;
  const KernelSpec& spec_;
  std::size_t points_;
  /// Without the times.
  std::size_t channels_;
  std::size_t copies_;
  std::size_t base_;
};

/// The length in which steps are measured: sigma under a lift, otherwise 1.
[[nodiscard]] Rational length_unit(const KernelSpec& spec);

/// The largest of the channels' own scales, in size; 1 if they have none.
[[nodiscard]] double largest_channel_scale(const KernelSpec& spec);

/// The transformed points, in that unit of length.
[[nodiscard]] Matrix<Rational> transformed_points(const Path& path, const KernelSpec& spec,
                                                  Merging merging, const Rational& unit);

}  // namespace freesig
