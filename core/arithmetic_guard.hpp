#pragma once

// Private to core: what the value types do before they call GMP or FLINT.

namespace freesig {

/// Has FLINT's caches for this thread freed when the thread ends.
void free_caches_at_thread_exit();

/// As above, and a cancellation point. It also throws LimitError once the address space is nearly
/// used up, since GMP and FLINT abort when an allocation fails.
void guard_arithmetic();

}  // namespace freesig
