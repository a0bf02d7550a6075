#include "freesig/numerics/geometry/lift.hpp"

#include <algorithm>
#include <cmath>

#include "freesig/numerics/geometry/steps.hpp"

namespace freesig {
namespace {

/// Enough for a double to be left of a difference across a step of this length, taken twice.
long bits_across(double length) { return 80 - 2L * std::ilogb(std::clamp(length, 1e-300, 1.0)); }

Ball squared_distance(const Steps& x, std::size_t i, const Steps& y, std::size_t j) {
  Ball square;
  for (std::size_t c = 0; c < x.channels(); ++c) {
    const Ball gap = (Ball(x.points_high()(c, i)) - Ball(y.points_high()(c, j))) +
                     (Ball(x.points_low()(c, i)) - Ball(y.points_low()(c, j)));
    add_product(square, gap, gap);
  }
  return square;
}

}  // namespace

double Lift::chord(double distance) const {
  const Precision precision(bits_across(distance));
  return sqrt_nonnegative(2 - 2 * value(Ball(distance) * Ball(distance))).to_double();
}

double Lift::stretch(double distance) const {
  const Precision precision(bits_across(1));
  return std::max(1.0,
                  slope(Ball(distance) * Ball(distance)).to_double() * distance / chord(distance));
}

std::vector<double> Lift::chords(const Steps& path, std::span<const Chord> chords) const {
  std::vector<double> lengths;
  lengths.reserve(chords.size());
  const Matrix<double>& high = path.points_high();
  const Matrix<double>& low = path.points_low();
  for (const auto [from, to] : chords) {
    double square = 0;
    for (std::size_t c = 0; c < path.channels(); ++c) {
      const double gap = (high(c, to) - high(c, from)) + (low(c, to) - low(c, from));
      square += gap * gap;
    }
    lengths.push_back(chord(std::sqrt(square)));
  }
  return lengths;
}

void Lift::products(const Steps& x, std::size_t row_begin, std::size_t row_end, const Steps& y,
                    double* out, std::size_t stride) const {
  const auto k = [&](std::size_t i, std::size_t j) { return value(squared_distance(x, i, y, j)); };
  for (std::size_t i = row_begin; i < row_end; ++i, out += stride) {
    for (std::size_t j = 0; j < y.size(); ++j) {
      const Precision precision(bits_across(std::min(x.lengths()[i], y.lengths()[j])));
      out[j] = ((k(i + 1, j + 1) - k(i + 1, j)) - (k(i, j + 1) - k(i, j))).to_double();
    }
  }
}

void Lift::slopes(const Steps& x, std::size_t i, const Steps& y, double* out) const {
  const Precision precision(bits_across(1));
  for (std::size_t j = 0; j <= y.size(); ++j) {
    out[j] = slope(squared_distance(x, i, y, j)).to_double();
  }
}

const Lift* lift_of(const KernelSpec& spec) {
  return !spec.rbf_sigma ? nullptr : spec.lift ? spec.lift.get() : &gaussian();
}

bool has_opaque_lift(const KernelSpec& spec) { return spec.lift && spec.lift->is_opaque(); }

}  // namespace freesig
