#pragma once

#include <cstddef>
#include <functional>
#include <string>

namespace freesig {

/// How a long computation runs. It never changes the result.
struct Control {
  /// 0 means every processor that this process may use, within its CPU quota and OMP_NUM_THREADS.
  unsigned threads = 0;
  /// Called often, and only on the calling thread. It may throw to cancel the computation.
  std::function<void(double fraction)> progress = nullptr;
  /// Told, on the calling thread, what a user would want to know before waiting for the result.
  std::function<void(const std::string& message)> notice = nullptr;

  void report(double fraction) const {
    if (progress) {
      progress(fraction);
    }
  }
  /// The control for the part of a job between two fractions of its progress. It refers to this
  /// one.
  [[nodiscard]] Control stage(double from, double to) const {
    Control part{threads, nullptr, notice};
    if (progress) {
      part.progress = [this, from, to](double fraction) { report(from + (to - from) * fraction); };
    }
    return part;
  }
};

/// One more than the largest `worker` that parallel_for can pass.
unsigned worker_count(const Control& control);

/// Runs body(index, worker) for each index below `count`, and reports progress. Workers claim the
/// indices in increasing order and inherit the caller's Precision; the caller is worker 0, and may
/// be the only one. After an exception no further index is claimed, the other workers stop at their
/// next cancellation_point(), and the first exception is rethrown.
void parallel_for(std::size_t count, const Control& control,
                  const std::function<void(std::size_t index, unsigned worker)>& body);

}  // namespace freesig
