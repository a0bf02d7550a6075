#pragma once

// Private to core: what the value types do before they call GMP or FLINT.

#include <cstddef>

namespace freesig {

/// Has FLINT's caches for this thread freed when the thread ends.
void free_caches_at_thread_exit();

/// As above, and a cancellation point. It also throws LimitError once the address space is nearly
/// used up, since GMP and FLINT abort when an allocation fails.
void guard_arithmetic();

/// As above, for an operation on numbers of this many machine words. Reading even a coarse clock
/// would slow the smallest by a third, so those share one call.
inline void guard_arithmetic(std::size_t words) {
  constexpr std::size_t words_in_a_call = 256;
  thread_local std::size_t since_call = words_in_a_call;
  since_call += words + 1;
  if (since_call > words_in_a_call) {
    since_call = 0;
    guard_arithmetic();
  }
}

}  // namespace freesig
