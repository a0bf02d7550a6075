#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "freesig/core/path.hpp"

namespace freesig::bench {

/// Brownian paths of unit quadratic variation.
struct Brownian {
  std::size_t count = 1;
  std::size_t steps;
  std::size_t channels = 3;

  [[nodiscard]] std::vector<Path> draw(std::uint64_t seed) const;
};

using Work = std::function<void()>;

/// One row of a table.
struct Job {
  std::string table;
  std::string name;
  /// Makes the inputs, which is not timed, and returns the work, which is.
  std::function<Work()> prepare;
  /// The time is divided by this: the entries of a Gram matrix, say.
  double units = 1;
  unsigned threads = 1;
  /// If set, the time is also given as a multiple of this earlier row's.
  std::string baseline{};
  /// The most allowed: in GEMMs, or as a multiple of the baseline if there is one. 0 means none.
  double target = 0;
  int repetitions = 5;
};

/// A file in the folder that SERIES names, if it is there.
std::optional<std::string> series_file(const std::string& name);

/// Real series and long paths, on which the routes of linear time are chosen.
void add_long_paths(std::vector<Job>& jobs);

std::vector<Job> all_jobs();

}  // namespace freesig::bench
