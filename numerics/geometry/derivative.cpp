#include "freesig/numerics/geometry/derivative.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "freesig/core/parallel.hpp"
#include "freesig/numerics/geometry/transforms.hpp"
#include "freesig/numerics/runtime/divide_up.hpp"
#include "freesig/numerics/runtime/product.hpp"

namespace freesig {
namespace {

// Threads take this many steps at a time.
constexpr std::size_t part_size = 192;

/// `weights` has a row for each row of `by_steps`, and a column for each step of `other`.
void pull_back_linear(StridedView weights, const Steps& other, Matrix<double>& by_steps,
                      unsigned threads) {
  const std::size_t channels = other.channels();
  parallel_for(
      divide_up(by_steps.rows(), part_size), {threads}, [&](std::size_t part, unsigned /*worker*/) {
        const std::size_t first = part * part_size;
        add_matrix_product(
            std::min(part_size, by_steps.rows() - first), channels, other.size(),
            {weights.data + first * weights.row_stride, weights.row_stride, weights.column_stride},
            {other.increments().data(), channels, 1}, &by_steps(first, 0), channels);
      });
}

/// Under a lift: moves the weights from second differences to the static kernel's own values, and
/// on by its slopes. It takes one part of the points of x.
void pull_back_lifted(const Steps& x, const Steps& y, const Matrix<double>& weights,
                      std::size_t part, Matrix<double>& by_x, Matrix<double>& by_y) {
  const std::size_t count = y.size() + 1;
  Matrix<double> scratch(3, y.points_high().columns());
  double* const strength = scratch.row(0).data();
  double* const change = scratch.row(1).data();
  double* const force = scratch.row(2).data();
  for (std::size_t i = part * part_size; i <= x.size() && i < (part + 1) * part_size; ++i) {
    for (std::size_t j = 0; j < y.size(); ++j) {
      change[j + 1] = (i < x.size() ? weights(i, j) : 0) - (i > 0 ? weights(i - 1, j) : 0);
    }
    x.lift()->slopes(x, i, y, strength);
    for (std::size_t j = 0; j < count; ++j) {
      strength[j] *= change[j + 1] - change[j];
    }
    for (std::size_t c = 0; c < x.channels(); ++c) {
      const double high = x.points_high()(c, i);
      const double low = x.points_low()(c, i);
      for (std::size_t j = 0; j < count; ++j) {
        force[j] = strength[j] * ((high - y.points_high()(c, j)) + (low - y.points_low()(c, j)));
        by_y(c, j) += force[j];
      }
      by_x(c, i) -= std::reduce(force, force + count);
    }
  }
}

}  // namespace

Matrix<double> zero_derivative(const Steps& path) {
  return path.is_linear() ? Matrix<double>(path.size(), path.channels())
                          : Matrix<double>(path.channels(), path.size() + 1);
}

void add_weighted(Estimate& sum, double weight, const Estimate& term) {
  sum.value += weight * term.value;
  sum.truncation += std::abs(weight) * term.truncation;
  sum.rounding += std::abs(weight) * term.rounding;
}

void add_weighted(Matrix<double>& sum, double weight, const Matrix<double>& term) {
  std::ranges::transform(sum.entries(), term.entries(), sum.data(),
                         [weight](double held, double entry) { return held + weight * entry; });
}

void pull_back(const Steps& x, const Steps& y, const Matrix<double>& by_products,
               Matrix<double>& by_x, Matrix<double>& by_y, unsigned threads) {
  if (by_products.entries().empty()) {
    return;
  }
  if (x.is_linear()) {
    pull_back_linear({by_products.data(), y.size(), 1}, y, by_x, threads);
    pull_back_linear({by_products.data(), 1, y.size()}, x, by_y, threads);
    return;
  }
  std::vector<Matrix<double>> parts(divide_up(x.size() + 1, part_size));
  parallel_for(parts.size(), {threads}, [&](std::size_t part, unsigned /*worker*/) {
    parts[part] = zero_derivative(y);
    pull_back_lifted(x, y, by_products, part, by_x, parts[part]);
  });
  for (const Matrix<double>& part : parts) {
    add_weighted(by_y, 1, part);
  }
}

Matrix<double> by_points(const Steps& path, const Matrix<double>& derivative) {
  Matrix<double> result(path.size() + 1, path.channels());
  for (std::size_t i = 0; i <= path.size(); ++i) {
    for (std::size_t c = 0; c < path.channels(); ++c) {
      result(i, c) = path.is_linear() ? (i > 0 ? derivative(i - 1, c) : 0) -
                                            (i < path.size() ? derivative(i, c) : 0)
                                      : derivative(c, i);
    }
  }
  return result;
}

double largest_slope(const Steps& path, const Matrix<double>& derivative, const KernelSpec& spec) {
  const Matrix<double> slopes = by_points(path, derivative);
  const std::size_t columns = slopes.columns() - (has_time(spec) ? 1 : 0);
  const std::vector<Rational>& scales = spec.channel_scales;
  const double largest_scale = largest_channel_scale(spec);
  double largest = 0;
  for (std::size_t c = 0; c < columns && largest_scale > 0; ++c) {
    const double share =
        scales.empty() ? 1 : std::abs(scales[c % scales.size()].to_double()) / largest_scale;
    for (std::size_t i = 0; i < slopes.rows(); ++i) {
      const double slope = slopes(i, c);
      largest = std::isfinite(slope) ? std::max(largest, share * std::abs(slope)) : HUGE_VAL;
    }
  }
  return largest;
}

}  // namespace freesig
