#include "freesig/core/limits.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "freesig/core/error.hpp"
#include "freesig/core/machine.hpp"

namespace freesig {
namespace {

// Below this, asking the system would cost more than a small call's own work.
constexpr double negligible_bytes = 1e6;
// The rest is for threads, and for what an estimate leaves out.
constexpr double share_of_address_space = 0.7;

double installed_memory() {
  static const double installed = machine::memory();
  return installed;
}

double available_memory() {
  return std::min(installed_memory(), share_of_address_space * machine::free_address_space());
}

}  // namespace

void require_at_most(double value, double limit, std::string_view what) {
  if (!(value <= limit)) {
    throw LimitError(fmt::format("{} is {:.15g}, above the limit of {:.15g}", what, value, limit));
  }
}

bool fits_in_memory(double bytes) {
  return bytes <= negligible_bytes || bytes <= available_memory();
}

void require_memory(double bytes, std::string_view what, std::string_view advice) {
  if (!fits_in_memory(bytes)) {
    const double available = available_memory();
    throw LimitError(fmt::format(
        "{} would need about {:.3g} GB of memory, and {} {:.3g} GB; {}", what, bytes / 1e9,
        available < installed_memory() ? "this process's limit (see ulimit -v) leaves"
                                       : "this machine has",
        available / 1e9, advice));
  }
}

}  // namespace freesig
