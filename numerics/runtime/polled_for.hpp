#pragma once

#include <cstddef>
#include <functional>

#include "freesig/core/cancellation.hpp"
#include "freesig/core/parallel.hpp"

namespace freesig {

/// parallel_for, for long tasks that report nothing themselves. The last fraction is reported again
/// at their cancellation points, since that is the caller's chance to cancel.
inline void polled_for(std::size_t count, const Control& control,
                       const std::function<void(std::size_t index, unsigned worker)>& body) {
  double reached = 0;
  const CancellationCheck again([&] { control.report(reached); });
  parallel_for(count, {control.threads, [&](double done) { control.report(reached = done); }},
               body);
}

}  // namespace freesig
