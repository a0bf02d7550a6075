#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include "freesig/numerics/geometry/steps.hpp"
#include "freesig/numerics/prefixes.hpp"

namespace freesig {

/// The prefixes of a path whose kernels are wanted.
struct Prefixes {
  const Path& path;
  const KernelSpec& spec;
  /// With every point kept.
  Steps steps;
  /// The number of steps in each, rising.
  std::vector<std::size_t> ends{};
};

/// Told the predicted time on one core, before the work.
using Announce = std::function<void(double seconds)>;

}  // namespace freesig
