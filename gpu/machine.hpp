#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include "freesig/core/error.hpp"

// The algorithms of this folder are templates on a machine, which is CUDA or its emulation on the
// CPU. A machine has:
//
//   allocate(bytes), upload(to, from, bytes), download(to, from, bytes), free_bytes(), wait()
//   for_each(count, f)                  f(index), in any order
//   for_each_team(count, doubles, f)    f(index, team, shared); team.for_each ends in a barrier
//   multiply_tiles(...), multiply_squares(...), multiply_complex(...), fill_uniform(...)
namespace freesig::gpu {

/// A machine's memory, freed at the end of the scope.
template <class T>
class Array {
 public:
  template <class Machine>
  Array(Machine& machine, std::size_t size)
      : block_(machine.allocate(std::max<std::size_t>(size, 1) * sizeof(T))) {}
  template <class Machine>
  Array(Machine& machine, const std::vector<T>& values) : Array(machine, values.size()) {
    machine.upload(data(), values.data(), values.size() * sizeof(T));
  }

  [[nodiscard]] T* data() const { return static_cast<T*>(block_.get()); }

  template <class Machine>
  [[nodiscard]] std::vector<T> first(Machine& machine, std::size_t count) const {
    std::vector<T> values(count);
    machine.download(values.data(), data(), count * sizeof(T));
    return values;
  }

 private:
  std::shared_ptr<void> block_;
};

/// C = B A' for each of `count` triples, where B is width x depth, A is height x depth, and all
/// three are column-major without gaps. The arrays of pointers are in the machine's memory.
struct TileProducts {
  std::size_t count;
  std::size_t width;
  std::size_t height;
  std::size_t depth;
  const double** a;
  const double** b;
  double** c;
};

/// C = A B + keep C for `count` consecutive complex square matrices, column-major.
struct ComplexProducts {
  std::size_t count;
  std::size_t side;
  const double* a;
  const double* b;
  double keep;
  double* c;
};

/// How many of `wanted` items of this size to hold at once.
template <class Machine>
std::size_t batch_size(Machine& machine, std::size_t wanted, double bytes_each,
                       const std::string& what) {
  // The rest is left for cuBLAS's workspace and the allocator's rounding.
  const double usable = 0.85 * static_cast<double>(machine.free_bytes());
  if (bytes_each > usable) {
    const auto megabytes = [](double bytes) {
      return std::to_string(std::size_t(bytes / 1e6) + 1);
    };
    throw LimitError(what + " would need " + megabytes(bytes_each) + " MB on the GPU, which has " +
                     megabytes(usable) + " MB to spare; use a smaller input, or the CPU");
  }
  // Batches larger than this gain no speed, and delay progress and cancellation.
  const double held = std::min(usable, 8e9);
  return std::clamp<std::size_t>(static_cast<std::size_t>(held / bytes_each), 1, wanted);
}

}  // namespace freesig::gpu
