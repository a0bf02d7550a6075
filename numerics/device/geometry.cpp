#include "freesig/numerics/device/geometry.hpp"

#include <algorithm>

#include "freesig/core/error.hpp"

namespace freesig::device {

std::size_t append(Geometry& geometry, const Steps& path) {
  if (!path.is_linear() && path.lift() != &gaussian()) {
    throw LimitError("the Gaussian is the only lift that can be computed off the CPU");
  }
  geometry.channels = std::max({geometry.channels, path.channels(), std::size_t{1}});
  const std::size_t first = geometry.increments.size() / geometry.channels;
  const std::span<const double> increments = path.increments().entries();
  geometry.increments.insert(geometry.increments.end(), increments.begin(), increments.end());
  for (std::size_t i = 0; !path.is_linear() && i < path.size(); ++i) {
    for (std::size_t c = 0; c < path.channels(); ++c) {
      geometry.start_high.push_back(path.points_high()(c, i));
      geometry.start_low.push_back(path.points_low()(c, i));
    }
  }
  return first;
}

}  // namespace freesig::device
