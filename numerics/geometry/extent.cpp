#include "freesig/numerics/geometry/extent.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <vector>

namespace freesig {

Extent extent(const Steps& path) {
  const Matrix<double>& increments = path.increments();
  double unit = 0;
  for (const double entry : increments.entries()) {
    unit = std::max(unit, std::abs(entry));
  }
  if (unit == 0) {
    return {};
  }
  // In these units no square overflows, and none that matters underflows. An RBF chord is all but
  // constant from 40 on, so its scale must not be set by one huge step.
  unit = path.is_linear() ? unit : std::min(unit, 1.0);
  const std::size_t steps = path.size();
  Matrix<double> points(steps + 1, path.channels());
  for (std::size_t k = 0; k < steps; ++k) {
    for (std::size_t c = 0; c < points.columns(); ++c) {
      points(k + 1, c) = points(k, c) + increments(k, c) / unit;
    }
  }
  const auto squared_chord = [&](std::size_t from, std::size_t to) {
    double sum = 0;
    for (std::size_t c = 0; c < points.columns(); ++c) {
      sum += (points(to, c) - points(from, c)) * (points(to, c) - points(from, c));
    }
    return path.is_linear() ? sum : std::pow(path.lift()->chord(std::sqrt(sum) * unit) / unit, 2);
  };

  // The point farthest from the one farthest from the start is within sqrt(3) of the diameter.
  double longest = 0;
  std::size_t farthest = 0;
  for (int pass = 0; pass < 2; ++pass) {
    cancellation_point();
    const std::size_t from = farthest;
    for (std::size_t k = 0; k <= steps; ++k) {
      if (const double chord = squared_chord(from, k); chord > longest) {
        longest = chord;
        farthest = k;
      }
    }
  }
  double finest = 0;
  for (const double length : path.lengths()) {
    finest += (length / unit) * (length / unit);
  }
  double variation = std::max(longest, finest);
  for (std::size_t stride = 2; stride < steps; stride *= 2) {
    cancellation_point();
    double sum = 0;
    for (std::size_t k = 0; k < steps; k += stride) {
      sum += squared_chord(k, std::min(k + stride, steps));
    }
    variation = std::max(variation, sum);
  }
  return {.diameter = unit * std::sqrt(longest), .spread = unit * std::sqrt(variation)};
}

Repetition repetition(std::span<const double> lengths, double range) {
  // Lengths are alike if their first 20 bits are. Two kinds that share a bucket only raise the
  // sums.
  const auto bits = static_cast<int>(std::bit_width(lengths.size() | 1U));
  std::vector<Repetition> buckets(std::size_t{1} << bits);
  for (const double length : lengths) {
    // The offset keeps round numbers away from the edge of a bucket.
    const std::uint64_t key = (std::bit_cast<std::uint64_t>(length) + 0x6a09e667U) >> 32U;
    Repetition& bucket = buckets[key * 0x9e3779b97f4a7c15U >> (64 - bits)];
    bucket.steps += 1;
    bucket.length += length <= range ? length : std::sqrt(length * range);
  }
  Repetition squares;
  for (const Repetition& bucket : buckets) {
    squares.steps += bucket.steps * bucket.steps;
    squares.length += bucket.length * bucket.length;
  }
  return {std::sqrt(squares.steps), std::sqrt(squares.length)};
}

}  // namespace freesig
