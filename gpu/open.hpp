#pragma once

#include <cstddef>
#include <memory>

#include "freesig/numerics/device/accelerator.hpp"

namespace freesig::gpu {

/// The first visible GPU. It throws LimitError, naming the cause, if freesig was built without
/// CUDA, or the libraries, the driver or the GPU are missing or too old.
[[nodiscard]] std::unique_ptr<Accelerator> open_cuda();

/// The GPU's kernels and schedule run slowly on the CPU, for tests, as if it had this much memory.
[[nodiscard]] std::unique_ptr<Accelerator> open_emulator(std::size_t memory_bytes);

}  // namespace freesig::gpu
