#pragma once

#include "freesig/numerics/device/accelerator.hpp"
#include "freesig/numerics/geometry/steps.hpp"

namespace freesig::device {

/// Adds a path's steps, and returns the number of the first. Throws LimitError for a lift that the
/// device does not have.
std::size_t append(Geometry& geometry, const Steps& path);

}  // namespace freesig::device
