#pragma once

#include <cmath>
#include <cstddef>
#include <numbers>
#include <random>
#include <vector>

#include "freesig/core/path.hpp"
#include "freesig/numerics/geometry/steps.hpp"

// Seeded paths of the kinds that strain an error estimate.
namespace freesig::test {

class PathMaker {
 public:
  explicit PathMaker(unsigned seed) : engine_(seed) {}

  double uniform(double low, double high) {
    return low + (high - low) * (static_cast<double>(engine_()) + 0.5) / 0x1p32;
  }
  double normal() { return std::sqrt(-2 * std::log(uniform(0, 1))) * std::cos(uniform(0, turn)); }

  /// Brownian, with quadratic variation near size^2.
  Path rough(std::size_t steps, std::size_t channels, double size) {
    const double deviation = size / std::sqrt(static_cast<double>(steps * channels));
    return walk(steps, channels, [&] { return deviation * normal(); });
  }
  /// Mostly short steps, and a few long ones.
  Path jumpy(std::size_t steps, std::size_t channels, double size) {
    return walk(steps, channels, [&] { return size * normal() * std::pow(uniform(0, 1), 12) / 2; });
  }
  /// Independent points, so long for its diameter.
  Path noise(std::size_t steps, std::size_t channels, double size) {
    return sample(steps, channels, [&](double, std::size_t) { return size * normal() / 4; });
  }
  Path smooth(std::size_t steps, std::size_t channels, double size) {
    std::vector<double> phases(channels);
    for (double& phase : phases) {
      phase = uniform(0, turn);
    }
    return sample(steps, channels, [&](double t, std::size_t c) {
      return size * std::sin(phases[c] + t * static_cast<double>(2 + c % 3)) / 2;
    });
  }
  /// Turns slowly into ever new directions, so that it is smooth but far longer than its chords.
  Path wandering(std::size_t steps, std::size_t channels, double size) {
    const double memory = std::exp(-uniform(1, 12) / static_cast<double>(steps));
    const double speed =
        2 * size / static_cast<double>(steps) / std::sqrt(static_cast<double>(channels));
    std::vector<double> velocity(channels);
    std::vector<double> position(channels);
    return sample(steps, channels, [&](double t, std::size_t c) {
      const double kept = t == 0 ? 0 : memory;
      velocity[c] = kept * velocity[c] + std::sqrt(1 - kept * kept) * normal();
      return position[c] += speed * velocity[c];
    });
  }
  /// A circle or a figure of eight, run many times in either sense.
  Path looping(std::size_t steps, std::size_t channels, double size) {
    const double angle =
        turn * static_cast<double>(steps) / uniform(4, 12) * (normal() < 0 ? -1 : 1);
    const double second = normal() < 0 ? 1 : 2;
    return sample(steps, channels, [&](double t, std::size_t c) {
      return size * (c % 2 == 0 ? std::cos(angle * t) : std::sin(second * angle * t)) / 5;
    });
  }
  /// Equal steps along one axis, in either sense.
  Path straight(std::size_t steps, std::size_t channels, double size) {
    const double sense = normal() < 0 ? -1 : 1;
    return sample(steps, channels,
                  [&](double t, std::size_t c) { return c == 0 ? sense * size * t : 0; });
  }
  /// Out along one axis, and back beside it.
  Path out_and_back(std::size_t steps, std::size_t channels, double size) {
    const double sense = normal() < 0 ? -1 : 1;
    const double gap = uniform(0, 0.3);
    return sample(steps, channels, [&](double t, std::size_t c) {
      return size * (c == 0 ? sense * (1 - std::abs(2 * t - 1)) : gap * t);
    });
  }

 private:
  static constexpr double turn = 2 * std::numbers::pi;

  template <class Coordinate>
  static Path sample(std::size_t steps, std::size_t channels, const Coordinate& coordinate) {
    Matrix<double> points(steps + 1, channels);
    for (std::size_t k = 0; k <= steps; ++k) {
      for (std::size_t c = 0; c < channels; ++c) {
        points(k, c) = coordinate(static_cast<double>(k) / static_cast<double>(steps), c);
      }
    }
    return Path(points);
  }
  template <class Step>
  static Path walk(std::size_t steps, std::size_t channels, const Step& step) {
    std::vector<double> position(channels);
    return sample(steps, channels, [&](double, std::size_t c) { return position[c] += step(); });
  }

  std::mt19937 engine_;
};

}  // namespace freesig::test
