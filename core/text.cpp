#include "freesig/core/text.hpp"

#include <fmt/core.h>

#include <cmath>

namespace freesig {

std::string duration_text(double seconds) {
  if (seconds < 100) {
    return fmt::format("{:.0f} s", std::ceil(seconds));
  }
  return seconds < 6000 ? fmt::format("{:.0f} min", seconds / 60)
                        : fmt::format("{:.1f} h", seconds / 3600);
}

}  // namespace freesig
