#include "freesig/numerics/geometry/extent.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <type_traits>
#include <vector>

#include "freesig/numerics/runtime/divide_up.hpp"

namespace freesig {

namespace {

/// measure(count, chord_at, take) calls take(k, square) for each chord_at(k), in `unit`.
template <class Measure>
Extent extent_by(const Steps& path, double unit, const Measure& measure) {
  const double per_unit = 1 / unit;
  const std::size_t steps = path.size();
  // The point farthest from the one farthest from the start is within sqrt(3) of the diameter.
  double longest = 0;
  std::size_t farthest = 0;
  for (int pass = 0; pass < 2; ++pass) {
    measure(
        steps + 1,
        [from = farthest](std::size_t k) {
          return Chord{from, k};
        },
        [&](std::size_t k, double square) {
          farthest += (k - farthest) * static_cast<std::size_t>(square > longest);
          longest = std::max(longest, square);
        });
  }
  // Only if the squares of lifted chords underflow.
  longest = longest == 0 ? std::pow(std::ranges::max(path.lengths()) * per_unit, 2) : longest;
  double finest = 0;
  for (const double length : path.lengths()) {
    finest += (length * per_unit) * (length * per_unit);
  }
  double variation = std::max(longest, finest);
  for (std::size_t stride = 2; stride < steps; stride *= 2) {
    double sum = 0;
    measure(
        divide_up(steps, stride),
        [=](std::size_t k) {
          return Chord{k * stride, std::min((k + 1) * stride, steps)};
        },
        [&](std::size_t /*k*/, double square) { sum += square; });
    variation = std::max(variation, sum);
  }
  return {.diameter = unit * std::sqrt(longest), .spread = unit * std::sqrt(variation)};
}

template <class Count>
Extent linear_extent(const Steps& path, double unit, Count channels) {
  std::vector<double> points((path.size() + 1) * channels);
  const double* const increments = path.increments().data();
  const double per_unit = 1 / unit;
  for (std::size_t k = 0; k < path.size() * channels; ++k) {
    points[k + channels] = points[k] + increments[k] * per_unit;
  }
  return extent_by(path, unit, [&](std::size_t count, const auto& chord_at, const auto& take) {
    for (std::size_t k = 0; k < count; ++k) {
      const auto [from, to] = chord_at(k);
      double square = 0;
      for (std::size_t c = 0; c < channels; ++c) {
        const double gap = points[to * channels + c] - points[from * channels + c];
        square += gap * gap;
      }
      take(k, square);
    }
  });
}

}  // namespace

Extent extent(const Steps& path) {
  if (path.kept_extent()) {
    return *path.kept_extent();
  }
  // In these units no square overflows, and none that matters underflows.
  const double longest = path.size() == 0 ? 0 : std::ranges::max(path.lengths());
  if (longest == 0) {
    return {};
  }
  const double unit = std::max(longest, 1e-300);
  if (!path.is_linear()) {
    return extent_by(path, unit, [&](std::size_t count, const auto& chord_at, const auto& take) {
      std::vector<Chord> chords(count);
      for (std::size_t k = 0; k < count; ++k) {
        chords[k] = chord_at(k);
      }
      const std::vector<double> lengths = path.lift()->chords(path, chords);
      for (std::size_t k = 0; k < count; ++k) {
        take(k, (lengths[k] / unit) * (lengths[k] / unit));
      }
    });
  }
  // A known number of channels unrolls the distances.
  switch (path.channels()) {
    case 2:
      return linear_extent(path, unit, std::integral_constant<std::size_t, 2>());
    case 3:
      return linear_extent(path, unit, std::integral_constant<std::size_t, 3>());
    case 4:
      return linear_extent(path, unit, std::integral_constant<std::size_t, 4>());
    default:
      return linear_extent(path, unit, path.channels());
  }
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
