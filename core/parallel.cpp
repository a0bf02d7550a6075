#include "freesig/core/parallel.hpp"

#include <pthread.h>

#include <algorithm>
#include <atomic>
#include <cfenv>
#include <exception>

#include "freesig/core/ball.hpp"
#include "freesig/core/cancellation.hpp"
#include "freesig/core/limits.hpp"
#include "freesig/core/machine.hpp"
#include "freesig/core/thread_pool.hpp"

namespace freesig {
namespace {

using LoopBody = std::function<void(std::size_t, unsigned)>;

// Zero until it is first needed. It then stays, as callers size their scratch space by it.
std::atomic<unsigned> default_workers = 0;
// A forked worker may set OMP_NUM_THREADS, or its processors, for itself.
[[maybe_unused]] const int resets_in_a_child =
    pthread_atfork(nullptr, nullptr, [] { default_workers = 0; });

/// One call of parallel_for on several threads.
class SharedLoop {
 public:
  SharedLoop(std::size_t count, const Control& control, const LoopBody& body)
      : count_(count), control_(control), body_(body) {}

  void run(unsigned workers) {
    std::fegetenv(&rounding_);
    {
      Helpers helpers(workers - 1, [this](unsigned worker) { help(worker); });
      attempt([&] {
        work(0);
        while (!helpers.finish_within(std::chrono::milliseconds(10))) {
          report();
        }
      });
    }
    if (failure_) {
      std::rethrow_exception(failure_);
    }
  }

 private:
  /// Unwinds a worker after another has thrown.
  struct Abandoned {};

  template <class Task>
  void attempt(const Task& task) {
    try {
      const CancellationCheck check([this] {
        if (failed_) {
          throw Abandoned();
        }
      });
      task();
    } catch (...) {
      if (!failed_.exchange(true)) {
        failure_ = std::current_exception();
      }
    }
  }

  void help(unsigned worker) {
    const Precision precision(bits_);
    std::fesetenv(&rounding_);
    attempt([&] { work(worker); });
  }

  void work(unsigned worker) {
    // A claimed index always runs, because a later one may be waiting for it.
    for (std::size_t index = 0; !failed_ && (index = next_++) < count_;) {
      body_(index, worker);
      ++done_;
      if (worker == 0) {
        report();
      }
    }
  }

  void report() const {
    control_.report(static_cast<double>(done_) / static_cast<double>(count_));
    cancellation_point();
  }

  std::size_t count_;
  const Control& control_;
  const LoopBody& body_;
  long bits_ = Precision::current();
  std::fenv_t rounding_{};
  std::atomic<std::size_t> next_ = 0;
  std::atomic<std::size_t> done_ = 0;
  std::atomic<bool> failed_ = false;
  std::exception_ptr failure_;
};

}  // namespace

unsigned worker_count(const Control& control) {
  require_at_most(control.threads, limits::threads, "the number of threads");
  if (control.threads != 0) {
    return control.threads;
  }
  if (unsigned unset = 0; default_workers == unset) {
    default_workers.compare_exchange_strong(unset, machine::processors());
  }
  return default_workers;
}

void parallel_for(std::size_t count, const Control& control, const LoopBody& body) {
  if (const std::size_t workers = std::min<std::size_t>(worker_count(control), count);
      workers > 1) {
    SharedLoop(count, control, body).run(static_cast<unsigned>(workers));
    return;
  }
  for (std::size_t index = 0; index < count; ++index) {
    body(index, 0);
    control.report(static_cast<double>(index + 1) / static_cast<double>(count));
    cancellation_point();
  }
}

}  // namespace freesig
