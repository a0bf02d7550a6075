#pragma once

#include <algorithm>
#include <cstddef>

#include "freesig/numerics/geometry/steps.hpp"

namespace freesig {

/// Rows [begin, end) of the inner products among the steps of x followed by those of y.
inline void joined_inner_products(const Steps& x, const Steps& y, std::size_t begin,
                                  std::size_t end, double* out, std::size_t stride) {
  const auto rows_of = [&](const Steps& path, std::size_t offset) {
    const std::size_t first = std::max(begin, offset);
    const std::size_t last = std::min(end, offset + path.size());
    if (first < last) {
      double* target = out + (first - begin) * stride;
      inner_products(path, first - offset, last - offset, x, target, stride);
      inner_products(path, first - offset, last - offset, y, target + x.size(), stride);
    }
  };
  rows_of(x, 0);
  rows_of(y, x.size());
}

}  // namespace freesig
