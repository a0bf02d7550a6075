#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <utility>

#include "freesig/core/error.hpp"
#include "freesig/numerics/geometry/profiles.hpp"
#include "freesig/numerics/geometry/steps.hpp"
#include "freesig/numerics/lifts.hpp"

namespace freesig {
namespace {

/// A lift whose doubles come a row at a time from the squared distances.
class ProfileLift : public Lift {
 public:
  void products(const Steps& x, std::size_t row_begin, std::size_t row_end, const Steps& y,
                double* out, std::size_t stride) const final {
    Matrix<double> rows(2, y.points_high().columns());
    for (std::size_t i = row_begin; i <= row_end; ++i) {
      double* const row = &rows(i % 2, 0);
      squared_distances(x, i, y, row);
      to_values(row, y.size() + 1);
      if (i > row_begin) {
        second_differences(x, i - 1, y, &rows(1 - i % 2, 0), row,
                           out + (i - 1 - row_begin) * stride);
      }
    }
  }
  void slopes(const Steps& x, std::size_t i, const Steps& y, double* out) const final {
    squared_distances(x, i, y, out);
    to_slopes(out, y.size() + 1);
  }

 private:
  virtual void to_values(double* squares, std::size_t count) const = 0;
  virtual void to_slopes(double* squares, std::size_t count) const = 0;
};

/// Its polynomial is 1 + t + t^2 / 3, up to the term of this degree.
class Matern final : public ProfileLift {
 public:
  explicit Matern(int degree) : degree_(degree), rate_(2 * degree + 1) {}

  [[nodiscard]] Ball value(const Ball& square) const override {
    const Ball t = sqrt_nonnegative(rate_ * square);
    return exp(-t) * (1 + (degree_ > 0 ? t : 0) + (degree_ > 1 ? rate_ * square / 3 : 0));
  }
  [[nodiscard]] Ball slope(const Ball& square) const override {
    const Ball t = sqrt_nonnegative(rate_ * square);
    if (degree_ == 0) {
      return square.is_zero() ? 0 : exp(-t) / t;
    }
    return exp(-t) * (degree_ == 1 ? 3 : 5 * (1 + t) / 3);
  }

  [[nodiscard]] double chord(double distance) const override {
    const double t = std::min(std::sqrt(rate_) * distance, 200.0);
    if (degree_ == 0) {
      return std::sqrt(-2 * std::expm1(-t));
    }
    if (t > 2) {
      return std::sqrt(2 - 2 * std::exp(-t) * (1 + t + (degree_ > 1 ? t * t / 3 : 0)));
    }
    // 1 - k cancels, but exp(t) less the polynomial is t^2 times a series of positive terms.
    double sum = degree_ == 1 ? 0.5 : 1.0 / 6;
    double term = t / 6;
    for (double m = 4; term > 1e-17 * sum; ++m) {
      sum += term;
      term *= t / m;
    }
    return t * std::sqrt(2 * std::exp(-t) * sum);
  }
  [[nodiscard]] double stretch(double distance) const override {
    if (degree_ == 0) {
      return std::max(1.0, std::exp(-distance) / chord(distance));
    }
    return std::sqrt(degree_ == 1 ? 3 : 5.0 / 3);
  }

 private:
  void to_values(double* squares, std::size_t count) const override {
    apply_damped_polynomial(rate_, {1, degree_ > 0 ? 1.0 : 0, degree_ > 1 ? 1.0 / 3 : 0}, squares,
                            count);
  }
  void to_slopes(double* squares, std::size_t count) const override {
    if (degree_ == 0) {
      apply_damped_reciprocal(squares, count);
    } else {
      apply_damped_polynomial(rate_, {degree_ == 1 ? 3 : 5.0 / 3, degree_ == 1 ? 0 : 5.0 / 3, 0},
                              squares, count);
    }
  }

  int degree_;
  int rate_;
};

class RationalQuadratic final : public ProfileLift {
 public:
  explicit RationalQuadratic(const Rational& alpha) : exact_(alpha), alpha_(alpha.to_double()) {}

  [[nodiscard]] Ball value(const Ball& square) const override { return power(square, exact_); }
  [[nodiscard]] Ball slope(const Ball& square) const override { return power(square, exact_ + 1); }
  [[nodiscard]] double chord(double distance) const override {
    return distance < 1e-12
               ? distance
               : std::sqrt(-2 * std::expm1(-alpha_ * std::log1p(distance * distance / 2 / alpha_)));
  }
  [[nodiscard]] double stretch(double /*distance*/) const override { return 1; }

 private:
  [[nodiscard]] Ball power(const Ball& square, const Rational& exponent) const {
    // The exponent multiplies the rounding of the base by up to 1e6.
    const Precision guard(Precision::current() + 24);
    return exp(-Ball(exponent) * log(1 + square / Ball(2 * exact_)));
  }
  void to_values(double* squares, std::size_t count) const override {
    apply_inverse_power(0.5 / alpha_, alpha_, squares, count);
  }
  void to_slopes(double* squares, std::size_t count) const override {
    apply_inverse_power(0.5 / alpha_, alpha_ + 1, squares, count);
  }

  Rational exact_;
  double alpha_;
};

}  // namespace

std::shared_ptr<const Lift> matern(const Rational& smoothness) {
  for (int degree = 0; degree <= 2; ++degree) {
    if (smoothness == Rational(2 * degree + 1, 2)) {
      return std::make_shared<Matern>(degree);
    }
  }
  throw InputError(
      fmt::format("the smoothness nu of a Matern kernel must be 0.5, 1.5 or 2.5, not {}",
                  smoothness.to_double()));
}

std::shared_ptr<const Lift> rational_quadratic(const Rational& alpha) {
  if (alpha < Rational(1, 1000) || alpha > 1'000'000) {
    throw InputError(fmt::format(
        "the alpha of a rational quadratic kernel must lie between 1e-3 and 1e6, not {}",
        alpha.to_double()));
  }
  return std::make_shared<RationalQuadratic>(alpha);
}

std::shared_ptr<const Lift> parse_lift(std::string_view name) {
  if (name == "rbf") {
    return nullptr;
  }
  if (name == "matern12" || name == "matern32" || name == "matern52") {
    return matern(Rational(name[name.size() - 2] - '0', 2));
  }
  if (name.starts_with("rq")) {
    if (const auto alpha = Rational::try_parse(name == "rq" ? "1" : name.substr(2))) {
      return rational_quadratic(*alpha);
    }
  }
  throw InputError(fmt::format(
      "the lift must be rbf, matern12, matern32, matern52, rq, or rq and its alpha as in rq2, not "
      "'{}'",
      name));
}

}  // namespace freesig
