#include "freesig/oracle/cases/shapes.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "freesig/numerics/geometry/steps.hpp"

namespace freesig::oracle {
namespace {

double step_length(const Points& path, std::size_t end) {
  double length = 0;
  for (std::size_t c = 0; c < path.columns(); ++c) {
    length = std::hypot(length, path(end, c) - path(end - 1, c));
  }
  return length;
}

}  // namespace

std::uint64_t stable_hash(std::string_view text) {
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const char byte : text) {
    hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001b3;
  }
  return hash;
}

Points tabulated(std::size_t points, std::size_t channels,
                 const std::function<double(std::size_t, std::size_t)>& coordinate) {
  Points path(points, channels);
  for (std::size_t i = 0; i < points; ++i) {
    for (std::size_t c = 0; c < channels; ++c) {
      path(i, c) = coordinate(i, c);
    }
  }
  return path;
}

Points polyline(std::initializer_list<std::initializer_list<double>> points) {
  return tabulated(points.size(), points.begin()->size(),
                   [&](auto i, auto c) { return points.begin()[i].begin()[c]; });
}

Points mapped(const Points& path, const std::function<double(double)>& change) {
  return tabulated(path.rows(), path.columns(), [&](auto i, auto c) { return change(path(i, c)); });
}

Points scaled(const Points& path, double factor) {
  return mapped(path, [=](double coordinate) { return coordinate * factor; });
}

Points shifted(const Points& path, double offset) {
  return mapped(path, [=](double coordinate) { return coordinate + offset; });
}

Points from_origin(const Points& path) {
  return tabulated(path.rows(), path.columns(),
                   [&](auto i, auto c) { return path(i, c) - path(0, c); });
}

Points slice(const Points& path, std::size_t begin, std::size_t end) {
  return tabulated(end - begin, path.columns(), [&](auto i, auto c) { return path(begin + i, c); });
}

Points backwards(const Points& path) {
  return tabulated(path.rows(), path.columns(),
                   [&](auto i, auto c) { return path(path.rows() - 1 - i, c); });
}

Points stacked(const Points& first, const Points& second) {
  return tabulated(first.rows() + second.rows(), first.columns(), [&](auto i, auto c) {
    return i < first.rows() ? first(i, c) : second(i - first.rows(), c);
  });
}

Points continued(const Points& first, const Points& second) {
  return stacked(first, tabulated(second.rows() - 1, second.columns(), [&](auto i, auto c) {
                   return first(first.rows() - 1, c) + (second(i + 1, c) - second(0, c));
                 }));
}

Points stuttered(const Points& path, std::size_t times) {
  return tabulated(path.rows() * times, path.columns(),
                   [&](auto i, auto c) { return path(i / times, c); });
}

Points with_channels(const Points& path, std::size_t channels, double fill) {
  return tabulated(path.rows(), channels,
                   [&](auto i, auto c) { return c < path.columns() ? path(i, c) : fill; });
}

Points cut_to(const Points& path, std::size_t points) {
  constexpr std::size_t grain = 4096;
  const std::size_t steps = path.rows() - 1;
  if (steps == 0) {
    return stuttered(path, points);
  }
  Points cut(points, path.columns());
  for (std::size_t step = 0; step < steps; ++step) {
    const std::size_t first = step * (points - 1) / steps;
    const std::size_t pieces = (step + 1) * (points - 1) / steps - first;
    for (std::size_t piece = 0; piece < pieces; ++piece) {
      const std::size_t grains = piece * grain / pieces;
      for (std::size_t c = 0; c < path.columns(); ++c) {
        cut(first + piece, c) = std::fma(static_cast<double>(grains) / grain,
                                         path(step + 1, c) - path(step, c), path(step, c));
      }
    }
  }
  std::ranges::copy(path.row(steps), cut.row(points - 1).begin());
  return cut;
}

Points refined(const Points& path, std::size_t pieces) {
  return cut_to(path, (path.rows() - 1) * pieces + 1);
}

double variation(const Points& path, double power) {
  double sum = 0;
  for (std::size_t i = 1; i < path.rows(); ++i) {
    sum += std::pow(step_length(path, i), power);
  }
  return sum;
}

double longest_step(const Points& path) {
  double longest = 0;
  for (std::size_t i = 1; i < path.rows(); ++i) {
    longest = std::max(longest, step_length(path, i));
  }
  return longest;
}

Request refined(Request request, std::size_t pieces) {
  request.change_paths([=](const Points& path) { return refined(path, pieces); });
  return request;
}

std::vector<double> step_lengths(const std::vector<Points>& side, const KernelSpec& spec) {
  const Points& roughest =
      *std::ranges::max_element(side, {}, [](const Points& path) { return variation(path, 2); });
  const Steps steps(Path(roughest), spec, Merging::none);
  return {steps.lengths().begin(), steps.lengths().end()};
}

double power_sum(const std::vector<double>& lengths, double power) {
  double sum = 0;
  for (const double length : lengths) {
    sum += std::pow(length, power);
  }
  return sum;
}

// The standard fixes the engine's output, but not that of its distributions.
std::size_t Shapes::between(std::size_t low, std::size_t high) {
  return low + engine_() % (high - low + 1);
}

double Shapes::centred(std::size_t reach) {
  return static_cast<double>(between(0, 2 * reach)) - static_cast<double>(reach);
}

Points Shapes::walk(std::size_t points, std::size_t channels, double size) {
  constexpr std::size_t reach = 999'983;
  const auto draws = static_cast<double>(std::max<std::size_t>(points - 1, 1) * channels);
  const double unit = size * std::sqrt(3 / draws) / reach;
  std::vector<double> position(channels);
  return tabulated(points, channels,
                   [&](auto /*point*/, auto c) { return (position[c] += centred(reach)) * unit; });
}

Points Shapes::lattice_walk(std::size_t points, std::size_t channels, double size) {
  return mapped(walk(points, channels, size),
                [](double coordinate) { return std::round(coordinate * 4096) / 4096; });
}

Points Shapes::spiked(const Points& path, std::size_t points) {
  const std::size_t spikes = (points - path.rows()) / 3;
  const Points spine = cut_to(path, points - 2 * spikes);
  return tabulated(points, path.columns(), [&](auto i, auto c) {
    if (i >= 3 * spikes) {
      return spine(i - 2 * spikes, c);
    }
    return spine(i / 3, c) + (i % 3 == 1 ? centred(255) / 65536 : 0);
  });
}

}  // namespace freesig::oracle
