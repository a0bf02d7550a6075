#pragma once

#include <string>

namespace freesig {

/// A time to wait, in seconds, minutes or hours.
[[nodiscard]] std::string duration_text(double seconds);

}  // namespace freesig
