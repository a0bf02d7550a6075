#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "freesig/core/error.hpp"
#include "freesig/numerics/geometry/steps.hpp"
#include "freesig/numerics/lifts.hpp"

namespace freesig {
namespace {

/// Points of a path, one a row. The k-th is number(k).
template <class Number>
Matrix<double> chosen_points(const Steps& path, std::size_t count, const Number& number) {
  Matrix<double> points(count, path.channels());
  for (std::size_t k = 0; k < count; ++k) {
    for (std::size_t c = 0; c < path.channels(); ++c) {
      points(k, c) = path.points_high()(c, number(k));
    }
  }
  return points;
}

Matrix<double> points_between(const Steps& path, std::size_t first, std::size_t last) {
  return chosen_points(path, last - first + 1, [first](std::size_t k) { return first + k; });
}

[[noreturn]] void refuse_as_indefinite() {
  throw InputError(
      "the static kernel is not symmetric and positive definite, or not accurate to doubles");
}

class FunctionLift final : public Lift {
 public:
  explicit FunctionLift(StaticKernel kernel) : kernel_(std::move(kernel)) {}

  [[nodiscard]] bool is_opaque() const override { return true; }
  [[nodiscard]] Ball value(const Ball& /*square*/) const override {
    throw LimitError(
        "a static kernel given as a function has only doubles, so it gives no certified digits, "
        "and no kernel that needs higher precision; scale the paths down, or raise the tolerance");
  }
  [[nodiscard]] Ball slope(const Ball& square) const override { return value(square); }

  void products(const Steps& x, std::size_t row_begin, std::size_t row_end, const Steps& y,
                double* out, std::size_t stride) const override {
    const Matrix<double> k =
        table(points_between(x, row_begin, row_end), points_between(y, 0, y.size()));
    const double slack = noise * std::sqrt(x.magnitude() * y.magnitude());
    for (std::size_t i = row_begin; i < row_end; ++i, out += stride) {
      second_differences(x, i, y, &k(i - row_begin, 0), &k(i - row_begin + 1, 0), out);
      for (std::size_t j = 0; j < y.size(); ++j) {
        if (std::abs(out[j]) > 2 * x.lengths()[i] * y.lengths()[j] + slack) {
          refuse_as_indefinite();
        }
      }
    }
  }

  [[nodiscard]] std::vector<double> chords(const Steps& path,
                                           std::span<const Chord> chords) const override {
    std::vector<double> lengths;
    for (std::size_t first = 0; first < chords.size(); first += at_once) {
      const std::size_t count = std::min(at_once, chords.size() - first);
      const Matrix<double> ends = chosen_points(path, 2 * count, [&](std::size_t k) {
        return k % 2 == 0 ? chords[first + k / 2].from : chords[first + k / 2].to;
      });
      const Matrix<double> k = table(ends, ends);
      for (std::size_t a = 0, b = 1; a < 2 * count; a += 2, b += 2) {
        const double square = (k(a, a) - k(a, b)) + (k(b, b) - k(b, a));
        if (std::max(-square, std::abs(k(a, b) - k(b, a))) > noise * path.magnitude()) {
          refuse_as_indefinite();
        }
        // A chord too short for the values to show is still no zero.
        const double least = 0x1p-52 * std::max(k(a, a), k(b, b));
        lengths.push_back(std::ranges::equal(ends.row(a), ends.row(b))
                              ? 0
                              : std::sqrt(std::max({square, least, 0.0})));
      }
    }
    return lengths;
  }

  [[nodiscard]] double magnitude(const Steps& path) const override {
    double largest = 1;
    for (std::size_t first = 0; first <= path.size(); first += at_once) {
      const Matrix<double> points =
          points_between(path, first, std::min(first + at_once - 1, path.size()));
      const Matrix<double> k = table(points, points);
      for (std::size_t i = 0; i < k.rows(); ++i) {
        largest = std::max(largest, k(i, i));
      }
    }
    if (largest > 1e300) {
      throw LimitError("the static kernel passes 1e300; scale the data down");
    }
    return largest;
  }

 private:
  // Only a band of each table is read, so larger ones waste more than their calls save.
  static constexpr std::size_t at_once = 32;
  // Far more than rounding can do to a difference of values, relative to their magnitude.
  static constexpr double noise = 1e-13;

  [[nodiscard]] Matrix<double> table(const Matrix<double>& p, const Matrix<double>& q) const {
    Matrix<double> k = kernel_(p, q);
    if (k.rows() != p.rows() || k.columns() != q.rows()) {
      throw InputError(fmt::format("the static kernel gave {} x {} values for {} and {} points",
                                   k.rows(), k.columns(), p.rows(), q.rows()));
    }
    if (!std::ranges::all_of(k.entries(), [](double entry) { return std::isfinite(entry); })) {
      throw InputError("the static kernel gave a value that is not finite");
    }
    return k;
  }

  StaticKernel kernel_;
};

}  // namespace

std::shared_ptr<const Lift> function_lift(StaticKernel kernel) {
  return std::make_shared<FunctionLift>(std::move(kernel));
}

}  // namespace freesig
