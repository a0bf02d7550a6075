#pragma once

#include <ctime>

namespace freesig {

/// Paces a check that is too dear for every turn of an inner loop.
class Ticker {
 public:
  /// True once in each tick of the kernel's timer, 1 to 10 ms. It takes a few nanoseconds.
  bool has_ticked() {
    timespec now{};
    clock_gettime(CLOCK_MONOTONIC_COARSE, &now);
    if (now.tv_nsec == last_.tv_nsec && now.tv_sec == last_.tv_sec) {
      return false;
    }
    last_ = now;
    return true;
  }

 private:
  timespec last_{};
};

}  // namespace freesig
