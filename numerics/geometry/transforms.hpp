#pragma once

#include <cstddef>

#include "freesig/core/matrix.hpp"
#include "freesig/numerics/geometry/corners.hpp"
#include "freesig/numerics/spec.hpp"

namespace freesig {

/// Where each coordinate of a path goes under lead-lag and added time.
class TransformLayout {
 public:
  TransformLayout(const Path& path, const KernelSpec& spec)
      : points_(path.points()),
        channels_(path.channels()),
        lead_lag_(spec.lead_lag),
        add_time_(spec.add_time) {}

  [[nodiscard]] std::size_t rows() const { return lead_lag_ ? 2 * points_ - 1 : points_; }
  /// The columns before the time channel.
  [[nodiscard]] std::size_t data_columns() const { return lead_lag_ ? 2 * channels_ : channels_; }
  [[nodiscard]] std::size_t columns() const { return data_columns() + (add_time_ ? 1 : 0); }
  [[nodiscard]] Rational time_step() const { return rows() > 1 ? Rational(1, rows() - 1) : 0; }

  /// Copies the input points to their places. The time channel counts the rows.
  template <class T>
  [[nodiscard]] Matrix<T> spread(const Matrix<T>& points) const {
    Matrix<T> result(rows(), columns());
    visit([&](auto row, auto column, auto point, auto channel) {
      result(row, column) = points(point, channel);
    });
    for (std::size_t row = 0; add_time_ && row < rows(); ++row) {
      result(row, data_columns()) = static_cast<T>(row);
    }
    return result;
  }

  /// The transpose of `spread`, which carries derivatives back to the input points.
  [[nodiscard]] Matrix<double> gather(const Matrix<double>& derivatives) const {
    Matrix<double> result(points_, channels_);
    visit([&](auto row, auto column, auto point, auto channel) {
      result(point, channel) += derivatives(row, column);
    });
    return result;
  }

 private:
  template <class Visitor>
  void visit(const Visitor& visitor) const {
    for (std::size_t row = 0; row < rows(); ++row) {
      for (std::size_t channel = 0; channel < channels_; ++channel) {
        visitor(row, channel, lead_lag_ ? (row + 1) / 2 : row, channel);
        if (lead_lag_) {
          visitor(row, channels_ + channel, row / 2, channel);
        }
      }
    }
  }

  std::size_t points_;
  std::size_t channels_;
  bool lead_lag_;
  bool add_time_;
};

/// The length in which steps are measured: sigma under RBF, otherwise 1.
[[nodiscard]] Rational length_unit(const KernelSpec& spec);

/// The transformed points, in that unit of length.
[[nodiscard]] Matrix<Rational> transformed_points(const Path& path, const KernelSpec& spec,
                                                  Merging merging, const Rational& unit);

}  // namespace freesig
