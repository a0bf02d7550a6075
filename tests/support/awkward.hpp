#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <vector>

#include "freesig/tests/support/families.hpp"

namespace freesig::test {

/// Seeded series of the kinds that cancel, repeat their steps, or have outliers.
class AwkwardMaker : public PathMaker {
 public:
  using PathMaker::PathMaker;

  static constexpr std::array<const char*, 6> families{"spikes",       "counts", "prices",
                                                       "square waves", "loops",  "near retracing"};

  double log_uniform(double low, double high) {
    return std::exp(uniform(std::log(low), std::log(high)));
  }
  std::size_t below(std::size_t end) {
    return static_cast<std::size_t>(uniform(0, static_cast<double>(end)));
  }

  /// At most `longest` long: a longer one is halved until it is, which keeps its ties exact.
  Path draw(std::size_t family, std::size_t steps, std::size_t channels, double longest) {
    Matrix<double> points(steps + 1, channels);
    const Shape shape{log_uniform(0.02, 8), 1 + below(3), 3 + below(6), log_uniform(1e-12, 0.1)};
    for (std::size_t c = 0; c < channels; ++c) {
      const std::vector<double> values = series(family, steps + 1, shape);
      for (std::size_t k = 0; k <= steps; ++k) {
        points(k, c) = values[k];
      }
    }
    const Steps unmerged(Path(points), {}, Merging::none);
    double length = 0;
    for (const double step : unmerged.lengths()) {
      length += step;
    }
    const int halvings = length > longest ? std::ilogb(length / longest) + 1 : 0;
    std::for_each_n(points.data(), points.entries().size(),
                    [&](double& value) { value = std::ldexp(value, -halvings); });
    return Path(points);
  }

 private:
  /// What the channels of one path share.
  struct Shape {
    double size;
    std::size_t dwell;
    std::size_t period;
    double gap;
  };

  std::vector<double> series(std::size_t family, std::size_t count, const Shape& shape) {
    std::vector<double> values(count);
    const double level = shape.size * uniform(0.3, 1);
    const std::size_t phase = below(2);
    double walk = 0;
    for (std::size_t k = 0; k < count; ++k) {
      walk += normal();
      switch (family) {
        case 0:
          values[k] = shape.gap * normal() + (k % 23 == shape.period % count ? 3 * level : 0);
          break;
        case 1:
          values[k] = std::round(20 + level * normal());
          break;
        case 2:
          values[k] = std::round(1e4 * std::exp(level * walk / 400)) / 100;
          break;
        case 3:
          values[k] = level * static_cast<double>((k + phase) / shape.dwell % 2);
          break;
        case 4:
          values[k] = k < shape.period ? level * normal() / 2 : values[k - shape.period];
          break;
        default:
          values[k] =
              2 * k < count ? level * walk / 2 : values[count - 1 - k] + shape.gap * normal();
      }
    }
    return values;
  }
};

}  // namespace freesig::test
