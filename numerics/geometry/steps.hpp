#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "freesig/core/ball.hpp"
#include "freesig/core/matrix.hpp"
#include "freesig/core/parallel.hpp"
#include "freesig/core/path.hpp"
#include "freesig/core/rational.hpp"
#include "freesig/numerics/geometry/corners.hpp"
#include "freesig/numerics/geometry/lift.hpp"
#include "freesig/numerics/spec.hpp"

namespace freesig {

/// Without overflow or underflow.
[[nodiscard]] double euclidean_length(std::span<const double> step);

/// How large a path is in feature space.
struct Extent {
  /// The longest chord, nearly.
  double diameter = 0;
  /// The diameter, or the root of the quadratic variation on the worst dyadic scale if that is
  /// more. Unlike the diameter, it grows as a path winds up area.
  double spread = 0;
};

/// A path after its transforms, in doubles, as the solvers see it. Inner products of steps are
/// always finite: the constructor throws LimitError on a step too long for that.
class Steps {
 public:
  Steps() = default;
  explicit Steps(const Path& path, const KernelSpec& spec = {}, Merging merging = Merging::exact);

  [[nodiscard]] std::size_t size() const { return lengths_.size(); }
  [[nodiscard]] std::size_t channels() const { return increments_.columns(); }
  /// The length of each step in feature space, computed without underflow.
  [[nodiscard]] std::span<const double> lengths() const { return lengths_; }
  [[nodiscard]] const Lift* lift() const { return lift_; }
  [[nodiscard]] bool is_linear() const { return lift_ == nullptr; }
  /// One step a row. Under a lift these are the steps before the lift, in units of sigma.
  [[nodiscard]] const Matrix<double>& increments() const { return increments_; }
  /// The increments with one channel a row, each row padded with zeros to a multiple of `padding`.
  [[nodiscard]] const Matrix<double>& increments_by_channel() const { return by_channel_; }
  /// Under a lift, the size() + 1 points in units of sigma, laid out like increments_by_channel().
  /// Each is the unevaluated sum of two doubles, so that data far from the origin keeps its digits.
  [[nodiscard]] const Matrix<double>& points_high() const { return points_high_; }
  [[nodiscard]] const Matrix<double>& points_low() const { return points_low_; }
  /// Measures the path once, for the several planners that will ask.
  void keep_extent();
  [[nodiscard]] const std::optional<Extent>& kept_extent() const { return extent_; }
  /// As the lift's; both are 1 without one. The stretch is the largest of any step.
  [[nodiscard]] double magnitude() const { return magnitude_; }
  [[nodiscard]] double stretch() const;
  /// The path run backwards.
  [[nodiscard]] Steps reversed() const;

  static constexpr std::size_t padding = 8;

 private:
  void lay_out_by_channel();
  void lift_lengths();

  const Lift* lift_ = nullptr;
  double magnitude_ = 1;
  std::optional<Extent> extent_;
  std::vector<double> lengths_;
  Matrix<double> increments_;
  Matrix<double> by_channel_;
  Matrix<double> points_high_;
  Matrix<double> points_low_;
};

/// Entry (i, j) is the inner product, in feature space, of step i of x and step j of y.
[[nodiscard]] Matrix<double> inner_products(const Steps& x, const Steps& y);

/// Rows [row_begin, row_end) of that matrix: entry (i, j) goes to out[(i - row_begin) * stride +
/// j].
void inner_products(const Steps& x, std::size_t row_begin, std::size_t row_end, const Steps& y,
                    double* out, std::size_t stride);

/// The same steps, exactly.
class ExactSteps {
 public:
  ExactSteps() = default;
  explicit ExactSteps(const Path& path, const KernelSpec& spec = {},
                      Merging merging = Merging::exact);

  [[nodiscard]] std::size_t size() const { return increments_.rows(); }
  [[nodiscard]] std::size_t channels() const { return increments_.columns(); }
  [[nodiscard]] const Lift* lift() const { return lift_; }
  [[nodiscard]] bool is_linear() const { return lift_ == nullptr; }
  /// One step a row. Under a lift these are the steps before the lift, in units of sigma.
  [[nodiscard]] const Matrix<Rational>& increments() const { return increments_; }
  /// Under a lift, the size() + 1 points in units of sigma.
  [[nodiscard]] const Matrix<Rational>& points() const { return points_; }
  [[nodiscard]] ExactSteps reversed() const;

 private:
  const Lift* lift_ = nullptr;
  Matrix<Rational> increments_;
  Matrix<Rational> points_;
};

/// Enclosures of the steps' inner products, at the working precision.
[[nodiscard]] Matrix<Ball> ball_inner_products(const ExactSteps& x, const ExactSteps& y,
                                               const Control& control = {1});

/// Under a lift, at least the distance between two of the lifted points.
[[nodiscard]] double chord_bound(const ExactSteps& path, std::size_t from, std::size_t to);

/// The chain rule from inner products to the steps, in the form of derivative.hpp. It rounds
/// to doubles only at the end, and returns the largest error.
double pull_back(const ExactSteps& x, const ExactSteps& y, const Matrix<Ball>& by_products,
                 Matrix<double>& by_x, Matrix<double>& by_y);

/// Throws InputError under RBF, whose inner products are not rational.
[[nodiscard]] Matrix<Rational> exact_inner_products(const ExactSteps& x, const ExactSteps& y);

}  // namespace freesig
