#pragma once

#include <span>

#include "freesig/numerics/problem/route.hpp"

namespace freesig::routes {

using List = std::span<const Route* const>;

/// Every route, in the order in which they are asked.
[[nodiscard]] List all();

/// Of two routes' names, that of the higher rung, or the first.
[[nodiscard]] const char* more_precise(const char* name, const char* other);

}  // namespace freesig::routes
