#pragma once

#include <cstddef>
#include <vector>

#include "freesig/gpu/machine.hpp"
#include "freesig/numerics/device/accelerator.hpp"

namespace freesig::gpu {

struct FillFactor {
  double* entries;

  FREESIG_INLINE void operator()(std::size_t index) const {
    entries[index] = static_cast<double>(index % 3);
  }
};

template <class Machine>
std::vector<double> solve(Machine& machine, const device::YardstickJob& job,
                          const device::Progress& /*progress*/) {
  const std::size_t size = job.side * job.side;
  batch_size(machine, 1, 3 * static_cast<double>(size) * sizeof(double), "the yardstick");
  const Array<double> a(machine, size);
  const Array<double> b(machine, size);
  const Array<double> product(machine, size);
  machine.for_each(size, FillFactor{a.data()});
  machine.for_each(size, FillFactor{b.data()});
  for (std::size_t k = 0; k < job.repeats; ++k) {
    machine.multiply_squares(job.side, a.data(), b.data(), product.data());
  }
  return product.first(machine, 1);
}

}  // namespace freesig::gpu
