#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <type_traits>
#include <vector>

#include "freesig/core/pages.hpp"

namespace freesig {

/// While this lives, computations started by this thread call `check` every few milliseconds, on
/// this thread. It cancels them by throwing anything but a freesig::Error, which a solver may take
/// for a refusal of its own.
class CancellationCheck {
 public:
  explicit CancellationCheck(std::function<void()> check);
  CancellationCheck(const CancellationCheck&) = delete;
  CancellationCheck& operator=(const CancellationCheck&) = delete;
  ~CancellationCheck();

 private:
  friend void cancellation_point();

  std::function<void()> check_;
  const CancellationCheck* outer_;
};

/// Throws if the computation has been cancelled, or another worker of its parallel_for has thrown.
/// It takes a few nanoseconds. parallel_for and all exact and ball arithmetic call it, so only a
/// long loop over plain numbers needs to.
void cancellation_point();

/// entries.resize(size, fill) with cancellation points, since fresh gigabytes take seconds to fill.
template <class T>
void cancellable_resize(std::vector<T>& entries, std::size_t size, const T& fill = T()) {
  constexpr std::size_t part = 1 << 20;
  entries.reserve(size);
  if (size >= part / 2) {
    advise_huge_pages(entries.data(), size * sizeof(T));
  }
  const auto grow_to = [&](std::size_t count) {
    // Only this form becomes a memset.
    if constexpr (std::is_same_v<T, double>) {
      if (std::bit_cast<std::uint64_t>(fill) == 0) return entries.resize(count);
    }
    entries.resize(count, fill);
  };
  while (entries.size() + part < size) {
    grow_to(entries.size() + part);
    cancellation_point();
  }
  grow_to(size);
}

}  // namespace freesig
