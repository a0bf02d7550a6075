#pragma once

// Private to core: the threads behind parallel_for.

#include <chrono>
#include <condition_variable>
#include <functional>

namespace freesig {

/// Offers a task to the process's idle threads, and starts more if they are too few. Any number of
/// them may take it up, even none, so the caller must be able to do all the work itself.
class Helpers {
 public:
  /// Each helper calls `task` with a number of its own, from 1 to `most`. It must not throw.
  Helpers(unsigned most, std::function<void(unsigned)> task);
  Helpers(const Helpers&) = delete;
  Helpers& operator=(const Helpers&) = delete;
  ~Helpers();

  /// Withdraws the offer, and tells whether all who took it up have returned within `patience`.
  [[nodiscard]] bool finish_within(std::chrono::milliseconds patience);

 private:
  class Pool;

  std::function<void(unsigned)> task_;
  // The pool's mutex guards the rest.
  unsigned wanted_;
  unsigned joined_ = 0;
  unsigned running_ = 0;
  std::condition_variable returned_;
};

}  // namespace freesig
