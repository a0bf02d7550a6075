#pragma once

#include <cstdint>
#include <random>
#include <span>

#include "freesig/numerics/ensemble.hpp"

namespace freesig {

/// One of a seed's many independent streams. Work that takes its stream by number, and not from a
/// shared generator, gives the same result on any number of threads.
class RandomStream {
 public:
  /// Streams for different purposes are independent, even with the same seed and index.
  enum class Purpose : std::uint32_t { paths, matrices, vectors };

  RandomStream(Purpose purpose, std::uint64_t seed, std::uint64_t index);

  void fill(std::span<double> values, EntryLaw law);

 private:
  std::mt19937_64 engine_;
};

}  // namespace freesig
