#pragma once

#include <iosfwd>
#include <string>
#include <vector>

#include "freesig/numerics/device/accelerator.hpp"

// Jobs with their reference values, so that a machine without FLINT can check its GPU. The bytes
// are the build's own layout: a file serves only the program it was packed with.
namespace freesig::gpu {

struct Case {
  std::string name;
  device::Job job;
  /// References for the job's first values, and how far from each a value may be.
  std::vector<double> expected;
  std::vector<double> allowed;
  bool timed = false;
  /// If not zero, a timing also shows the rate.
  double flops = 0;
};

void write_case(std::ostream& out, Case item);

/// Runs every case, and reports each failure and timing. False if one failed or there were none.
bool replay_cases(std::istream& in, Accelerator& accelerator, bool with_timed,
                  std::ostream& report);

}  // namespace freesig::gpu
