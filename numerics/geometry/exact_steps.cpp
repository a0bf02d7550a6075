#include <algorithm>
#include <utility>
#include <vector>

#include "freesig/core/error.hpp"
#include "freesig/core/limits.hpp"
#include "freesig/numerics/geometry/steps.hpp"
#include "freesig/numerics/geometry/transforms.hpp"
#include "freesig/numerics/runtime/divide_up.hpp"

namespace freesig {
namespace {

Rational exact_dot(std::span<const Rational> a, std::span<const Rational> b) {
  Rational sum;
  add_dot(sum, a.data(), 1, b.data(), 1, a.size());
  return sum;
}

void require_comparable(const ExactSteps& x, const ExactSteps& y) {
  if (x.size() > 0 && y.size() > 0 && (x.channels() != y.channels() || x.lift() != y.lift())) {
    throw InputError("the two paths differ in their channels or their static kernel");
  }
  const double entry_bytes = 96 + static_cast<double>(Precision::current()) / 4;
  require_memory(static_cast<double>(x.size()) * static_cast<double>(y.size()) * entry_bytes,
                 "the table of inner products", "use shorter paths, or doubles");
}

/// The bits that a difference of the static kernel loses to this path's shortest step.
long cancelled_bits(const ExactSteps& x) {
  Rational shortest = 1;
  for (std::size_t i = 0; i < x.size(); ++i) {
    const Rational square = exact_dot(x.increments().row(i), x.increments().row(i));
    shortest = square.is_zero() ? shortest : std::min(shortest, square);
  }
  return 6 - static_cast<long>(0.75 * log(Ball(shortest)).to_double());
}

/// The squared distance of point i of x and point j of y. `gap` becomes their difference.
Ball squared_gap(const ExactSteps& x, std::size_t i, const ExactSteps& y, std::size_t j,
                 std::vector<Rational>& gap) {
  gap.resize(x.channels());
  std::ranges::transform(x.points().row(i), y.points().row(j), gap.begin(), std::minus<>());
  return Ball(exact_dot(gap, gap));
}

/// The bits that a difference of two points loses to their distance from the origin.
long offset_bits(const ExactSteps& x) {
  Rational farthest = 1;
  for (const Rational& coordinate : x.points().entries()) {
    farthest = std::max(farthest, abs(coordinate));
  }
  return static_cast<long>(1.5 * log(Ball(farthest)).to_double());
}

Matrix<Ball> lifted_inner_products(const ExactSteps& x, const ExactSteps& y,
                                   const Control& control) {
  const Precision guard(Precision::current() + cancelled_bits(x) + cancelled_bits(y) +
                        std::max(offset_bits(x), offset_bits(y)));
  const std::vector<Ball> u(x.points().entries().begin(), x.points().entries().end());
  const std::vector<Ball> v(y.points().entries().begin(), y.points().entries().end());
  const std::size_t width = x.channels();
  constexpr std::size_t band = 64;
  Matrix<Ball> result(x.size(), y.size());
  parallel_for(divide_up(x.size(), band), control, [&](std::size_t k, unsigned /*worker*/) {
    std::vector<Ball> above(y.size() + 1);
    std::vector<Ball> row(y.size() + 1);
    std::vector<Ball> gap(width);
    for (std::size_t i = k * band; i <= std::min((k + 1) * band, x.size()); ++i) {
      for (std::size_t j = 0; j <= y.size(); ++j) {
        for (std::size_t c = 0; c < width; ++c) {
          gap[c] = u[i * width + c];
          gap[c] -= v[j * width + c];
        }
        Ball square;
        add_dot(square, gap.data(), 1, gap.data(), 1, width);
        row[j] = x.lift()->value(square);
        if (i > k * band && j > 0) {
          result(i - 1, j - 1) = (row[j] - row[j - 1]) - (above[j] - above[j - 1]);
        }
      }
      std::swap(above, row);
    }
  });
  return result;
}

std::vector<Ball> ball_increments(const ExactSteps& steps) {
  return {steps.increments().entries().begin(), steps.increments().entries().end()};
}

void pull_back_lines(const ExactSteps& x, const ExactSteps& y, const Matrix<Ball>& weights,
                     Matrix<Ball>& by_x, Matrix<Ball>& by_y) {
  const std::vector<Ball> u = ball_increments(x);
  const std::vector<Ball> v = ball_increments(y);
  const auto width = static_cast<std::ptrdiff_t>(x.channels());
  for (std::size_t c = 0; c < x.channels(); ++c) {
    for (std::size_t i = 0; i < x.size(); ++i) {
      add_dot(by_x(i, c), &weights(i, 0), 1, &v[c], width, y.size());
    }
    for (std::size_t j = 0; j < y.size(); ++j) {
      add_dot(by_y(j, c), &weights(0, j), static_cast<std::ptrdiff_t>(y.size()), &u[c], width,
              x.size());
    }
  }
}

void pull_back_points(const ExactSteps& x, const ExactSteps& y, const Matrix<Ball>& weights,
                      Matrix<Ball>& by_x, Matrix<Ball>& by_y) {
  // An index before the first has wrapped round, and is outside too.
  const auto at = [&](std::size_t i, std::size_t j) {
    return i < x.size() && j < y.size() ? weights(i, j) : Ball();
  };
  std::vector<Rational> gap;
  for (std::size_t i = 0; i <= x.size(); ++i) {
    for (std::size_t j = 0; j <= y.size(); ++j) {
      const Ball weight = (at(i, j) - at(i - 1, j) - at(i, j - 1) + at(i - 1, j - 1)) *
                          x.lift()->slope(squared_gap(x, i, y, j, gap));
      for (std::size_t c = 0; c < gap.size(); ++c) {
        const Ball force = weight * Ball(gap[c]);
        by_x(c, i) -= force;
        by_y(c, j) += force;
      }
    }
  }
}

}  // namespace

ExactSteps::ExactSteps(const Path& path, const KernelSpec& spec, Merging merging)
    : lift_(lift_of(spec)) {
  Matrix<Rational> points = transformed_points(path, spec, merging, length_unit(spec));
  increments_ = Matrix<Rational>(points.rows() - 1, points.columns());
  std::ranges::transform(points.entries().subspan(points.columns()), points.entries(),
                         increments_.data(), std::minus<>());
  if (spec.rbf_sigma) {
    points_ = std::move(points);
  }
}

ExactSteps ExactSteps::reversed() const {
  ExactSteps result = *this;
  for (std::size_t i = 0; i < size(); ++i) {
    std::ranges::transform(increments_.row(size() - 1 - i), result.increments_.row(i).begin(),
                           std::negate<>());
  }
  for (std::size_t i = 0; i < points_.rows(); ++i) {
    std::ranges::copy(points_.row(size() - i), result.points_.row(i).begin());
  }
  return result;
}

Matrix<Rational> exact_inner_products(const ExactSteps& x, const ExactSteps& y) {
  if (!x.is_linear() || !y.is_linear()) {
    throw InputError("exact results need the linear kernel, since RBF values are not rational");
  }
  require_comparable(x, y);
  Matrix<Rational> result(x.size(), y.size());
  for (std::size_t i = 0; i < x.size(); ++i) {
    for (std::size_t j = 0; j < y.size(); ++j) {
      result(i, j) = exact_dot(x.increments().row(i), y.increments().row(j));
    }
  }
  return result;
}

Matrix<Ball> ball_inner_products(const ExactSteps& x, const ExactSteps& y, const Control& control) {
  require_comparable(x, y);
  if (x.size() == 0 || y.size() == 0) {
    return {x.size(), y.size()};
  }
  if (!x.is_linear()) {
    return lifted_inner_products(x, y, control);
  }
  const std::vector<Ball> u = ball_increments(x);
  const std::vector<Ball> v = ball_increments(y);
  const std::size_t width = x.channels();
  Matrix<Ball> result(x.size(), y.size());
  for (std::size_t i = 0; i < x.size(); ++i) {
    for (std::size_t j = 0; j < y.size(); ++j) {
      add_dot(result(i, j), &u[i * width], 1, &v[j * width], 1, width);
    }
  }
  return result;
}

double chord_bound(const ExactSteps& path, std::size_t from, std::size_t to) {
  const Precision precision(64);
  std::vector<Rational> gap;
  return sqrt_nonnegative(2 - 2 * path.lift()->value(squared_gap(path, from, path, to, gap)))
      .upper_double();
}

double pull_back(const ExactSteps& x, const ExactSteps& y, const Matrix<Ball>& by_products,
                 Matrix<double>& by_x, Matrix<double>& by_y) {
  Matrix<Ball> of_x(by_x.rows(), by_x.columns());
  Matrix<Ball> of_y(by_y.rows(), by_y.columns());
  (x.is_linear() ? pull_back_lines : pull_back_points)(x, y, by_products, of_x, of_y);
  double error = 0;
  const auto round = [&](const Ball& slope) {
    const double value = slope.to_double();
    error = std::max(error, slope.radius().upper_double() + 0x1p-52 * std::abs(value));
    return value;
  };
  std::ranges::transform(of_x.entries(), by_x.data(), round);
  std::ranges::transform(of_y.entries(), by_y.data(), round);
  return error;
}

}  // namespace freesig
