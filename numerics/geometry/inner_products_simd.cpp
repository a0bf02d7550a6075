#include <algorithm>
#include <cmath>
#include <utility>

#include "freesig/core/cancellation.hpp"
#include "freesig/core/error.hpp"
#include "freesig/core/inline.hpp"
#include "freesig/core/limits.hpp"
#include "freesig/numerics/geometry/steps.hpp"
#include "freesig/numerics/runtime/product.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "freesig/numerics/geometry/inner_products_simd.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h must come first.
#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace freesig::products::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::CappedTag<double, Steps::padding>;
using Vector = hn::Vec<Tag>;

HWY_INLINE Vector load(const Matrix<double>& by_channel, std::size_t c, std::size_t j) {
  return hn::LoadU(Tag(), &by_channel(c, j));
}

HWY_INLINE void store_up_to(Vector value, double* out, std::size_t room) {
  if (room >= hn::Lanes(Tag())) {
    hn::StoreU(value, Tag(), out);
  } else {
    hn::BlendedStore(value, hn::FirstN(Tag(), room), Tag(), out);
  }
}

HWY_INLINE Vector step_products(const Steps& x, std::size_t i, const Steps& y, std::size_t j) {
  Vector sum = hn::Zero(Tag());
  for (std::size_t c = 0; c < x.channels(); ++c) {
    sum = hn::MulAdd(hn::Set(Tag(), x.increments()(i, c)), load(y.increments_by_channel(), c, j),
                     sum);
  }
  return sum;
}

void linear_rows(const Steps& x, std::size_t begin, std::size_t end, const Steps& y, double* out,
                 std::size_t stride) {
  for (std::size_t i = begin; i < end; ++i, out += stride) {
    for (std::size_t j = 0; j < y.size(); j += hn::Lanes(Tag())) {
      store_up_to(step_products(x, i, y, j), out + j, y.size() - j);
    }
  }
}

/// Channel c of point i of x, less that of the points of y from j on.
HWY_INLINE Vector gap(const Steps& x, std::size_t i, const Steps& y, std::size_t j, std::size_t c) {
  return hn::Add(hn::Sub(hn::Set(Tag(), x.points_high()(c, i)), load(y.points_high(), c, j)),
                 hn::Sub(hn::Set(Tag(), x.points_low()(c, i)), load(y.points_low(), c, j)));
}

using Real = Vector;
using Mask = hn::Mask<Tag>;
HWY_INLINE Real real(double value) { return hn::Set(Tag(), value); }
HWY_INLINE Real exp_of(Real x) { return hn::Exp(Tag(), x); }
HWY_INLINE Real expm1_of(Real x) { return hn::Expm1(Tag(), x); }
HWY_INLINE Real least(Real a, Real b) { return hn::Min(a, b); }
HWY_INLINE Real most(Real a, Real b) { return hn::Max(a, b); }
HWY_INLINE Real choose(Mask mask, Real a, Real b) { return hn::IfThenElse(mask, a, b); }
#include "freesig/numerics/geometry/gaussian_inl.hpp"

HWY_INLINE Vector squared_gap(const Steps& x, std::size_t i, const Steps& y, std::size_t j) {
  Vector square = hn::Zero(Tag());
  for (std::size_t c = 0; c < x.channels(); ++c) {
    const Vector d = gap(x, i, y, j, c);
    square = hn::MulAdd(d, d, square);
  }
  return square;
}

void static_row(const Steps& x, std::size_t i, const Steps& y, double* out) {
  for (std::size_t j = 0; j <= y.size(); j += hn::Lanes(Tag())) {
    hn::StoreU(gaussian_of(squared_gap(x, i, y, j)), Tag(), out + j);
  }
}

void square_row(const Steps& x, std::size_t i, const Steps& y, double* out) {
  for (std::size_t j = 0; j <= y.size(); j += hn::Lanes(Tag())) {
    hn::StoreU(squared_gap(x, i, y, j), Tag(), out + j);
  }
}

void difference_row(double x_length, std::span<const double> y_lengths, const double* before,
                    const double* after, double* HWY_RESTRICT out) {
  // A derivative by a step's length would divide the rounding by a length as small as this.
  constexpr double negligible = 1e-17;
  const double shortest = x_length < negligible ? HUGE_VAL : negligible;
  for (std::size_t j = 0; j < y_lengths.size(); ++j) {
    const double product = (after[j + 1] - after[j]) - (before[j + 1] - before[j]);
    out[j] = y_lengths[j] < shortest ? 0 : product;
  }
}

HWY_INLINE Vector at(const double* row, std::size_t j) { return hn::LoadU(Tag(), row + j); }

/// For one point p of x, and the points q of y: k(p, q_j), its difference along y, and
/// k(p', q_j) / k(p, q_j) - 1 for the next point p' of x.
struct LiftedRow {
  double* value;
  double* along_y;
  double* growth_along_x;
};

constexpr double short_step = 0.8;

HWY_INLINE void fill_lifted_row(const Steps& x, std::size_t i, const Steps& y,
                                const double* y_lengths, const LiftedRow& row) {
  static_row(x, i, y, row.value);
  const Vector half = hn::Set(Tag(), 0.5);
  for (std::size_t j = 0; j <= y.size(); j += hn::Lanes(Tag())) {
    Vector by_x = hn::Zero(Tag());
    Vector by_y = hn::Zero(Tag());
    for (std::size_t c = 0; c < x.channels(); ++c) {
      const Vector d = gap(x, i, y, j, c);
      const Vector u = hn::Set(Tag(), x.increments_by_channel()(c, i));
      const Vector v = load(y.increments_by_channel(), c, j);
      by_x = hn::NegMulAdd(u, hn::MulAdd(half, u, d), by_x);
      by_y = hn::MulAdd(v, hn::NegMulAdd(half, v, d), by_y);
    }
    hn::StoreU(difference(at(row.value, j), at(row.value, j + 1), by_y,
                          at(y_lengths, j) < real(short_step)),
               Tag(), row.along_y + j);
    hn::StoreU(growth(by_x), Tag(), row.growth_along_x + j);
  }
}

/// Second differences of the static kernel, each accurate relative to its two steps' lengths.
void lifted_rows(const Steps& x, std::size_t begin, std::size_t end, const Steps& y, double* out,
                 std::size_t stride) {
  const std::size_t width = y.points_high().columns();
  Matrix<double> scratch(7, width);
  double* y_lengths = scratch.row(6).data();
  std::copy(y.lengths().begin(), y.lengths().end(), y_lengths);
  LiftedRow row{&scratch(0, 0), &scratch(1, 0), &scratch(2, 0)};
  LiftedRow next{&scratch(3, 0), &scratch(4, 0), &scratch(5, 0)};
  fill_lifted_row(x, begin, y, y_lengths, row);
  for (std::size_t i = begin; i < end; ++i, out += stride) {
    fill_lifted_row(x, i + 1, y, y_lengths, next);
    for (std::size_t j = 0; j < y.size(); j += hn::Lanes(Tag())) {
      store_up_to(
          x.lengths()[i] >= short_step
              ? at(next.along_y, j) - at(row.along_y, j)
              : second_difference(at(row.value, j), at(row.value, j + 1), at(row.along_y, j),
                                  at(row.growth_along_x, j), at(row.growth_along_x, j + 1),
                                  step_products(x, i, y, j), at(y_lengths, j) < real(short_step)),
          out + j, y.size() - j);
    }
    std::swap(row, next);
  }
}

}  // namespace freesig::products::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace freesig {
namespace products {

HWY_EXPORT(linear_rows);
HWY_EXPORT(lifted_rows);
HWY_EXPORT(static_row);
HWY_EXPORT(square_row);
HWY_EXPORT(difference_row);

auto linear_filler() { return &HWY_DYNAMIC_DISPATCH(linear_rows); }
auto square_filler() { return &HWY_DYNAMIC_DISPATCH(square_row); }
auto difference_filler() { return &HWY_DYNAMIC_DISPATCH(difference_row); }

struct Gaussian final : Lift {
  [[nodiscard]] Ball value(const Ball& square) const override { return exp(ldexp(-square, -1)); }
  [[nodiscard]] Ball slope(const Ball& square) const override { return value(square); }
  [[nodiscard]] double chord(double distance) const override {
    return distance < 1e-9 ? distance : std::sqrt(-2 * std::expm1(-distance * distance / 2));
  }
  [[nodiscard]] double stretch(double /*distance*/) const override { return 1; }
  void products(const Steps& x, std::size_t row_begin, std::size_t row_end, const Steps& y,
                double* out, std::size_t stride) const override {
    HWY_DYNAMIC_DISPATCH(lifted_rows)(x, row_begin, row_end, y, out, stride);
  }
  void slopes(const Steps& x, std::size_t i, const Steps& y, double* out) const override {
    HWY_DYNAMIC_DISPATCH(static_row)(x, i, y, out);
  }
};

}  // namespace products

const Lift& gaussian() {
  static const auto* const lift = new products::Gaussian;  // Threads may outlive main.
  return *lift;
}

void squared_distances(const Steps& x, std::size_t i, const Steps& y, double* out) {
  products::square_filler()(x, i, y, out);
}

void second_differences(const Steps& x, std::size_t i, const Steps& y, const double* before,
                        const double* after, double* out) {
  products::difference_filler()(x.lengths()[i], y.lengths(), before, after, out);
}

void inner_products(const Steps& x, std::size_t row_begin, std::size_t row_end, const Steps& y,
                    double* out, std::size_t stride) {
  if (row_begin >= row_end || y.size() == 0) {
    return;
  }
  if (x.channels() != y.channels() || x.lift() != y.lift()) {
    throw InputError("the two paths differ in their channels or their static kernel");
  }
  if (!x.is_linear()) {
    x.lift()->products(x, row_begin, row_end, y, out, stride);
    return;
  }
  // Packing for the blocked product pays only with many channels and many steps.
  if (x.channels() >= 8 && x.size() >= 32 && y.size() >= 32) {
    for (std::size_t i = 0; i < row_end - row_begin; ++i) {
      std::fill_n(out + i * stride, y.size(), 0.0);
    }
    const Matrix<double>& right = y.increments_by_channel();
    add_matrix_product(row_end - row_begin, y.size(), x.channels(),
                       {x.increments().row(row_begin).data(), x.channels(), 1},
                       {right.data(), right.columns(), 1}, out, stride);
    return;
  }
  products::linear_filler()(x, row_begin, row_end, y, out, stride);
}

Matrix<double> inner_products(const Steps& x, const Steps& y) {
  require_memory(static_cast<double>(x.size()) * static_cast<double>(y.size()) * sizeof(double),
                 "the table of inner products", "use shorter paths");
  Matrix<double> result(x.size(), y.size());
  inner_products(x, 0, x.size(), y, result.data(), y.size());
  return result;
}

}  // namespace freesig
#endif
