#pragma once

#include <cstddef>

namespace freesig {

/// How many groups of `size` it takes to hold `count` things.
constexpr std::size_t divide_up(std::size_t count, std::size_t size) {
  return (count + size - 1) / size;
}

}  // namespace freesig
