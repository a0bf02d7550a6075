#pragma once

#include <cmath>
#include <string>

namespace freesig {

/// What Linux's control groups, and so a container or a job scheduler, allow this process.
struct CgroupLimits {
  double processors = HUGE_VAL;
  double bytes = HUGE_VAL;
};

/// The tightest limits on this process's groups and their parents, in version 1 or 2. `root` is put
/// before every path, such as /proc/self/cgroup.
CgroupLimits cgroup_limits(const std::string& root = "");

}  // namespace freesig
