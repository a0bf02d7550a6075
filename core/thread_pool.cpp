#include "freesig/core/thread_pool.hpp"

#include <pthread.h>

#include <csignal>
#include <mutex>
#include <new>
#include <utility>
#include <vector>

#include "freesig/core/machine.hpp"

namespace freesig {
namespace {

// A thread then ends, which frees the tables and caches that it keeps.
constexpr std::chrono::seconds longest_idle{5};
// A thread's stack and heap map 72 MB at once. Threads get under a quarter of what is free.
constexpr double address_space_for_a_thread = 320e6;

/// Starts a detached thread, which leaves the process's signals to the program's own threads.
bool start_thread(void* (*function)(void*)) {
  sigset_t blocked;
  sigset_t previous;
  sigfillset(&blocked);
  for (const int own_fault : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGPROF}) {
    sigdelset(&blocked, own_fault);
  }
  pthread_sigmask(SIG_SETMASK, &blocked, &previous);
  pthread_t thread{};
  const bool started = pthread_create(&thread, nullptr, function, nullptr) == 0;
  pthread_sigmask(SIG_SETMASK, &previous, nullptr);
  return started && pthread_detach(thread) == 0;
}

}  // namespace

class Helpers::Pool {
 public:
  /// Never destroyed, since its threads outlive main.
  static Pool& instance() {
    static Pool* const pool = [] {
      // A child has none of the threads, and one of them may have held the mutex.
      pthread_atfork(nullptr, nullptr, [] { new (&instance()) Pool; });
      return new Pool;
    }();
    return *pool;
  }

  void offer(Helpers& helpers) {
    const std::lock_guard lock(mutex_);
    offers_.push_back(&helpers);
    wanted_ += helpers.wanted_;
    for (unsigned i = 0; i < helpers.wanted_; ++i) {
      offered_.notify_one();
    }
    while (idle_ < wanted_ &&
           machine::free_address_space() >= (threads_ + 1) * address_space_for_a_thread &&
           start_thread(run_thread)) {
      ++idle_;
      ++threads_;
    }
  }

  [[nodiscard]] std::unique_lock<std::mutex> withdraw(Helpers& helpers) {
    std::unique_lock lock(mutex_);
    std::erase(offers_, &helpers);
    wanted_ -= std::exchange(helpers.wanted_, 0);
    return lock;
  }

 private:
  static void* run_thread(void* /*unused*/) {
    instance().serve();
    return nullptr;
  }

  void serve() {
    std::unique_lock lock(mutex_);
    while (offered_.wait_for(lock, longest_idle, [&] { return wanted_ > 0; })) {
      Helpers& helpers = *offers_.front();
      if (--helpers.wanted_ == 0) {
        offers_.erase(offers_.begin());
      }
      --wanted_;
      --idle_;
      ++helpers.running_;
      const unsigned number = ++helpers.joined_;
      lock.unlock();
      helpers.task_(number);
      lock.lock();
      ++idle_;
      if (--helpers.running_ == 0) {
        helpers.returned_.notify_one();
      }
    }
    --idle_;
    --threads_;
  }

  // Made at load time, so that no fork can come halfway through.
  static const Pool& early_instance;

  std::mutex mutex_;
  std::condition_variable offered_;
  std::vector<Helpers*> offers_;  // the oldest first
  unsigned wanted_ = 0;           // by all the offers
  unsigned idle_ = 0;
  unsigned threads_ = 0;
};

const Helpers::Pool& Helpers::Pool::early_instance = instance();

Helpers::Helpers(unsigned most, std::function<void(unsigned)> task)
    : task_(std::move(task)), wanted_(most) {
  if (most > 0) {
    Pool::instance().offer(*this);
  }
}

Helpers::~Helpers() {
  std::unique_lock lock = Pool::instance().withdraw(*this);
  returned_.wait(lock, [&] { return running_ == 0; });
}

bool Helpers::finish_within(std::chrono::milliseconds patience) {
  std::unique_lock lock = Pool::instance().withdraw(*this);
  return returned_.wait_for(lock, patience, [&] { return running_ == 0; });
}

}  // namespace freesig
