#pragma once

#include <atomic>
#include <chrono>
#include <cstddef>
#include <limits>
#include <thread>
#include <vector>

#include "freesig/core/cancellation.hpp"
#include "freesig/core/parallel.hpp"

namespace freesig {

/// Runs the bands of a grid side by side, each following the band below it from left to right.
class Wavefront {
 public:
  explicit Wavefront(std::size_t bands) : reached_(bands) {}

  /// Calls body(band, worker) for every band. A band is claimed only after all those below it, so
  /// none waits for ever.
  template <class Body>
  void run(const Control& control, const Body& body) {
    parallel_for(reached_.size(), control, [&](std::size_t band, unsigned worker) {
      lead(band, [&] { body(band, worker); });
    });
    // The other workers may have left the caller no band, and so no occasion to report.
    control.report(1);
  }

  /// Calls body() for one band, from another loop that claims the bands in order.
  template <class Body>
  void lead(std::size_t band, const Body& body) {
    try {
      body();
    } catch (...) {
      publish(band, abandoned);
      throw;
    }
  }

  /// Waits until the band below has finished `columns` columns. False means that it threw, and
  /// that this band must return at once.
  [[nodiscard]] bool await(std::size_t band, std::size_t columns) {
    cancellation_point();
    if (band == 0) {
      return true;
    }
    const std::atomic<std::size_t>& lower = reached_[band - 1];
    std::size_t seen = lower.load();
    // Most waits are shorter than a sleep and a waking.
    for (int turn = 0; seen < columns; seen = lower.load()) {
      if (turn < turns_before_sleep) {
        ++turn;
        std::this_thread::yield();
      } else {
        cancellation_point();  // A wait on the atomic could not be cancelled.
        std::this_thread::sleep_for(std::chrono::microseconds(100));
      }
    }
    if (seen == abandoned) {
      publish(band, abandoned);
    }
    return seen != abandoned;
  }

  void publish(std::size_t band, std::size_t columns) { reached_[band].store(columns); }

 private:
  static constexpr std::size_t abandoned = std::numeric_limits<std::size_t>::max();
  static constexpr int turns_before_sleep = 1000;

  std::vector<std::atomic<std::size_t>> reached_;
};

}  // namespace freesig
