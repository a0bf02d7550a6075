#include "freesig/core/arithmetic_guard.hpp"

#include "freesig/core/cancellation.hpp"
#include "freesig/core/error.hpp"
#include "freesig/core/flint.hpp"
#include "freesig/core/machine.hpp"
#include "freesig/core/ticker.hpp"

namespace freesig {
namespace {

// More than a thread allocates in one tick.
constexpr double least_address_space = 32e6;

struct FlintCaches {
  ~FlintCaches() { flint_cleanup(); }
};

thread_local Ticker arithmetic_ticker;

}  // namespace

void free_caches_at_thread_exit() { thread_local const FlintCaches caches; }

void guard_arithmetic() {
  if (!arithmetic_ticker.has_ticked()) {
    return;
  }
  free_caches_at_thread_exit();
  cancellation_point();
  if (machine::free_address_space() < least_address_space) {
    throw LimitError("the process has nearly used up the memory it is allowed (see ulimit -v)");
  }
}

}  // namespace freesig
