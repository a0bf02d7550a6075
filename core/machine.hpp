#pragma once

#include "freesig/core/cgroups.hpp"

// How much of the machine this process may use.
namespace freesig::machine {

/// The least of the processors it may run on, its CPU quota rounded up, and OMP_NUM_THREADS.
unsigned processors(const CgroupLimits& group = cgroup_limits());

/// The bytes of physical memory, or of its container's share.
double memory(const CgroupLimits& group = cgroup_limits());

/// The bytes it may still map under RLIMIT_AS and RLIMIT_DATA; infinite without those.
double free_address_space();

}  // namespace freesig::machine
