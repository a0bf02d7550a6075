#include "freesig/numerics/runtime/buffer.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <vector>

namespace freesig {
namespace {

TEST(SdBuffer, ReusedBlocksNeverOverlap) {
  constexpr std::size_t megabyte = 1U << 20U;
  for (std::size_t round = 0; round < 6; ++round) {
    // Sizes on both sides of what is kept, which together pass it.
    const std::vector<std::size_t> sizes{100,          megabyte + round, 2 * megabyte + round % 2,
                                         3 * megabyte, 3 * megabyte,     (61 + round) * megabyte};
    std::vector<Buffer<char>> buffers(sizes.size());
    for (std::size_t k = 0; k < sizes.size(); ++k) {
      std::fill_n(buffers[k].reserve(sizes[k]), sizes[k], static_cast<char>(k));
    }
    for (std::size_t k = 0; k < sizes.size(); ++k) {
      EXPECT_EQ(buffers[k].data()[0], static_cast<char>(k));
      EXPECT_EQ(buffers[k].data()[sizes[k] - 1], static_cast<char>(k));
    }
  }
}

}  // namespace
}  // namespace freesig
