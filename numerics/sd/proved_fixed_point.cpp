#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "freesig/core/flint.hpp"
#include "freesig/numerics/sd/midpoints.hpp"
#include "freesig/numerics/sd/proved.hpp"

// After core/flint.hpp.
#include <flint/fmpz_mat.h>

namespace freesig::sd {
namespace {

/// An integer over 2 to the power of the working precision. Sums are exact.
class FixedPoint {
 public:
  FixedPoint() = default;
  explicit FixedPoint(int value) {
    fmpz_set_si(&units_, value);
    fmpz_mul_2exp(&units_, &units_, bits());
  }
  explicit FixedPoint(const Ball& value) {
    arf_get_fmpz_fixed_si(&units_, arb_midref(raw(value)), -bits());
  }
  FixedPoint(const FixedPoint& other) { fmpz_set(&units_, &other.units_); }
  FixedPoint(FixedPoint&& other) noexcept { std::swap(units_, other.units_); }
  FixedPoint& operator=(const FixedPoint& other) {
    if (this != &other) {
      fmpz_set(&units_, &other.units_);
    }
    return *this;
  }
  FixedPoint& operator=(FixedPoint&& other) noexcept {
    std::swap(units_, other.units_);
    return *this;
  }
  ~FixedPoint() { fmpz_clear(&units_); }

  [[nodiscard]] fmpz units() const { return units_; }
  [[nodiscard]] Ball exactly() const {
    Ball result;
    arb_set_fmpz(raw(result), &units_);
    return ldexp(result, -bits());
  }
  /// |x| 2^exponent, in units of the last place.
  [[nodiscard]] double magnitude(long exponent) const {
    slong own = 0;
    const double mantissa = fmpz_get_d_2exp(&own, &units_);
    return shifted(std::abs(mantissa), own + exponent);
  }

  FixedPoint operator-() const {
    FixedPoint result;
    fmpz_neg(&result.units_, &units_);
    return result;
  }
  FixedPoint& operator+=(const FixedPoint& other) {
    fmpz_add(&units_, &units_, &other.units_);
    return *this;
  }
  FixedPoint& operator-=(const FixedPoint& other) {
    fmpz_sub(&units_, &units_, &other.units_);
    return *this;
  }
  FixedPoint operator*(const FixedPoint& other) const {
    FixedPoint result;
    add_product(result, *this, other);
    return result;
  }
  FixedPoint& operator*=(const FixedPoint& other) { return *this = *this * other; }
  /// A zero pivot gives zero, which the cell's defect then shows.
  FixedPoint operator/(const FixedPoint& other) const {
    FixedPoint result;
    if (fmpz_is_zero(&other.units_) == 0) {
      fmpz_mul_2exp(&result.units_, &units_, bits());
      fmpz_tdiv_q(&result.units_, &result.units_, &other.units_);
    }
    return result;
  }
  /// Adds a number with twice the bits after its point, and spoils it.
  void add_shortened(fmpz* product) {
    guard_arithmetic(bits() / 64);
    fmpz_tdiv_q_2exp(product, product, bits());
    fmpz_add(&units_, &units_, product);
  }
  friend void add_product(FixedPoint& sum, const FixedPoint& a, const FixedPoint& b) {
    FixedPoint product;
    fmpz_mul(&product.units_, &a.units_, &b.units_);
    sum.add_shortened(&product.units_);
  }
  friend double size_of(const FixedPoint& x) { return x.magnitude(-bits()); }
  friend double defect_size_of(const FixedPoint& x) { return x.magnitude(0); }

 private:
  static long bits() { return Precision::current(); }

  fmpz units_ = 0;
};

/// A matrix for FLINT, which either borrows the integers of a block or owns some.
class IntegerMatrix {
 public:
  IntegerMatrix(std::size_t rows, std::size_t columns) {
    fmpz_mat_init(&matrix_, static_cast<slong>(rows), static_cast<slong>(columns));
  }
  IntegerMatrix(std::size_t rows, std::size_t columns, Block<FixedPoint> block)
      : IntegerMatrix(rows, columns) {
    is_borrowed_ = true;
    for (std::size_t j = 0; j < columns; ++j) {
      for (std::size_t i = 0; i < rows; ++i) {
        *at(i, j) = block(i, j).units();
      }
    }
  }
  IntegerMatrix(const IntegerMatrix&) = delete;
  IntegerMatrix& operator=(const IntegerMatrix&) = delete;
  ~IntegerMatrix() {
    if (is_borrowed_) {
      std::fill_n(matrix_.entries, matrix_.r * matrix_.c, 0);
    }
    fmpz_mat_clear(&matrix_);
  }

  fmpz_mat_struct* get() { return &matrix_; }
  fmpz* at(std::size_t i, std::size_t j) {
    return fmpz_mat_entry(&matrix_, static_cast<slong>(i), static_cast<slong>(j));
  }

 private:
  fmpz_mat_struct matrix_{};
  bool is_borrowed_ = false;
};

/// C += A B by FLINT's exact product, which is modular where that pays.
struct IntegerProduct {
  static void add(std::size_t rows, std::size_t columns, std::size_t depth, Block<FixedPoint> a,
                  Block<FixedPoint> b, Block<FixedPoint> c) {
    constexpr std::size_t depth_block = 256;  // so that a cancellation is not kept waiting
    for (std::size_t from = 0; from < depth && rows > 0; from += depth_block) {
      guard_arithmetic();
      const std::size_t run = std::min(depth_block, depth - from);
      IntegerMatrix product(rows, columns);
      fmpz_mat_mul(product.get(), IntegerMatrix(rows, run, a.at(0, from)).get(),
                   IntegerMatrix(run, columns, b.at(from, 0)).get());
      for (std::size_t j = 0; j < columns; ++j) {
        for (std::size_t i = 0; i < rows; ++i) {
          c(i, j).add_shortened(product.at(i, j));
        }
      }
    }
  }
  static void add_shallow(std::size_t rows, std::size_t columns, std::size_t depth,
                          Block<FixedPoint> a, Block<FixedPoint> b, Block<FixedPoint> c) {
    add(rows, columns, depth, a, b, c);
  }
};

struct FixedMidpoints {
  using Value = FixedPoint;
  static constexpr StateKinds kinds = StateKinds::any;

  static Arithmetic arithmetic() {
    const Ball last_place = ldexp(Ball(1), -Precision::current());
    return {.unit = 0, .floor = last_place, .defect_unit = last_place};
  }
  static Value nearest(const Ball& x) { return Value(x); }
  static Ball enclosure(const Value& x) { return x.exactly(); }
  static void solve(const Column<Value>& column, const AuditedRule<Value>& rule) {
    solve_column<IntegerProduct>(column, rule);
  }
};

}  // namespace

Solution prove_in_fixed_point(long fraction_bits, const Problem& problem, const Control& control) {
  const Precision working(fraction_bits);
  const double effort = tuning::diagram_fixed_point_seconds(static_cast<double>(fraction_bits)) /
                        tuning::diagram_seconds;
  return MidpointSolver<FixedMidpoints>(problem.accuracy.bits() + 1, effort,
                                        ball_bytes(fraction_bits))
      .enclose(problem, control);
}

}  // namespace freesig::sd
