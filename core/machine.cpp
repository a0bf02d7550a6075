#include "freesig/core/machine.hpp"

#include <fcntl.h>
#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <cstdlib>

#include "freesig/core/limits.hpp"

namespace freesig::machine {
namespace {

double bytes_in_pages(double pages) { return pages * static_cast<double>(sysconf(_SC_PAGESIZE)); }

double resource_limit(int resource) {
  rlimit limit{};
  return getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY
             ? static_cast<double>(limit.rlim_cur)
             : HUGE_VAL;
}

}  // namespace

unsigned processors(const CgroupLimits& group) {
  double count = std::min<double>(limits::threads, std::ceil(group.processors));
  // std::thread::hardware_concurrency() would count processors that a job scheduler has withheld.
  if (cpu_set_t allowed; sched_getaffinity(0, sizeof allowed, &allowed) == 0) {
    count = std::min<double>(count, CPU_COUNT(&allowed));
  }
  // The variable may be a list, whose first number is for the outermost loop.
  const char* const variable = std::getenv("OMP_NUM_THREADS");
  if (const long asked = variable == nullptr ? 0 : std::strtol(variable, nullptr, 10); asked > 0) {
    count = std::min(count, static_cast<double>(asked));
  }
  return static_cast<unsigned>(count);
}

double memory(const CgroupLimits& group) {
  return std::min(bytes_in_pages(static_cast<double>(sysconf(_SC_PHYS_PAGES))), group.bytes);
}

double free_address_space() {
  const double most_mapped = resource_limit(RLIMIT_AS);
  const double most_data = resource_limit(RLIMIT_DATA);
  if (std::isinf(most_mapped) && std::isinf(most_data)) {
    return HUGE_VAL;
  }
  // A stream would allocate, which may be what cannot be done.
  std::array<char, 160> text{};
  long mapped = 0;
  long data = 0;
  if (const int file = open("/proc/self/statm", O_RDONLY | O_CLOEXEC); file >= 0) {
    if (read(file, text.data(), text.size() - 1) > 0) {
      std::sscanf(text.data(), "%ld %*d %*d %*d %*d %ld", &mapped, &data);
    }
    close(file);
  }
  return std::max(0.0, std::min(most_mapped - bytes_in_pages(static_cast<double>(mapped)),
                                most_data - bytes_in_pages(static_cast<double>(data))));
}

}  // namespace freesig::machine
