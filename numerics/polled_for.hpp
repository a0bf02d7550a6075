#pragma once

#include <cstddef>
#include <functional>

#include "freesig/core/parallel.hpp"

namespace freesig {

/// Called now and then inside a long task. It throws once the computation is cancelled.
using Poll = std::function<void()>;

/// parallel_for, for tasks too long to wait for after a cancellation or an error elsewhere. The
/// loop is reported as the part [from, to] of the caller's progress.
void polled_for(std::size_t count, const Control& control, double from, double to,
                const std::function<void(std::size_t index, const Poll& poll)>& body);
void polled_for(
    std::size_t count, const Control& control, double from, double to,
    const std::function<void(std::size_t index, unsigned worker, const Poll& poll)>& body);

}  // namespace freesig
