#include "freesig/core/parallel.hpp"

#include <gtest/gtest.h>
#include <malloc.h>
#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cfenv>
#include <chrono>
#include <csignal>
#include <set>
#include <thread>
#include <vector>

#include "freesig/core/ball.hpp"
#include "freesig/core/cancellation.hpp"
#include "freesig/core/error.hpp"
#include "freesig/core/multivariate.hpp"
#include "freesig/core/series.hpp"

namespace freesig {
namespace {

/// Repeats `step` until it returns true or throws. A minute without either fails the test.
bool repeat_until(const std::function<bool()>& step) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes(1);
  while (!step()) {
    if (std::chrono::steady_clock::now() > deadline) {
      ADD_FAILURE() << "still running after a minute";
      return false;
    }
    std::this_thread::yield();
  }
  return true;
}

/// Runs `body` once on each of `threads` workers, and tells whether they all ran at once.
bool on_each_worker(unsigned threads, const std::function<void(unsigned)>& body) {
  std::atomic<unsigned> arrived = 0;
  std::atomic<bool> met = true;
  parallel_for(threads, {threads}, [&](std::size_t /*index*/, unsigned worker) {
    ++arrived;
    if (!repeat_until([&] { return arrived == threads; })) {
      met = false;
    }
    body(worker);
  });
  return met;
}

/// The exit status of a forked child that runs `task`: 0 if it returns true.
int status_of_child(const std::function<bool()>& task) {
  const pid_t child = fork();
  if (child == 0) {
    _exit(task() ? 0 : 1);
  }
  int status = -1;
  waitpid(child, &status, 0);
  return status;
}

struct Stop {};

TEST(ParallelFor, RunsEachIndexOnceAtTheCallersPrecision) {
  const Precision guard(777);
  const std::thread::id caller = std::this_thread::get_id();
  std::vector<long> seen(1000);
  const Control control{4, [&](double fraction) {
                          EXPECT_EQ(std::this_thread::get_id(), caller);
                          EXPECT_LE(fraction, 1);
                        }};
  parallel_for(seen.size(), control, [&](std::size_t index, unsigned worker) {
    EXPECT_LT(worker, worker_count(control));
    seen[index] += Precision::current();
    std::this_thread::yield();
  });
  EXPECT_EQ(std::ranges::count(seen, 777), 1000);
}

TEST(ParallelFor, StopsAtAnException) {
  std::atomic<int> started = 0;
  const auto body = [&](std::size_t /*index*/, unsigned /*worker*/) {
    ++started;
    throw LimitError("stop");
  };
  EXPECT_THROW(parallel_for(1000, {3}, body), LimitError);
  EXPECT_LE(started, 3);
  const Control cancelling{1, [](double /*fraction*/) { throw InputError("cancelled"); }};
  EXPECT_THROW(parallel_for(10, cancelling, [](std::size_t, unsigned) {}), InputError);
}

TEST(ParallelFor, KeepsItsThreadsBetweenCalls) {
  std::set<pid_t> helpers;
  constexpr std::size_t calls = 200;
  for (std::size_t call = 0; call < calls; ++call) {
    on_each_worker(2, [&](unsigned worker) {
      if (worker == 1) {
        helpers.insert(gettid());
      }
    });
  }
  // Earlier tests may have left several to choose from.
  EXPECT_LT(helpers.size(), calls / 4);
}

TEST(ParallelFor, GivesHelpersTheCallersRoundingButNotItsSignals) {
  on_each_worker(3, [](unsigned /*worker*/) {});
  std::fesetround(FE_UPWARD);
  on_each_worker(3, [](unsigned worker) {
    EXPECT_EQ(std::fegetround(), FE_UPWARD);
    sigset_t blocked;
    pthread_sigmask(SIG_BLOCK, nullptr, &blocked);
    EXPECT_TRUE(worker == 0 || sigismember(&blocked, SIGINT) == 1);
  });
  std::fesetround(FE_TONEAREST);
}

TEST(ParallelFor, NestsUnderSeveralCallersWhileBodiesWaitForLowerIndices) {
  std::atomic<int> finished = 0;
  const auto chain = [&](std::size_t /*index*/, unsigned /*worker*/) {
    std::atomic<std::size_t> turn = 0;
    parallel_for(10, {3}, [&](std::size_t index, unsigned /*worker*/) {
      repeat_until([&] { return turn == index; });
      ++turn;
      ++finished;
    });
  };
  {
    std::vector<std::jthread> callers(3);
    std::ranges::generate(callers,
                          [&] { return std::jthread([&] { parallel_for(20, {2}, chain); }); });
  }
  EXPECT_EQ(finished, 3 * 20 * 10);
}

TEST(ParallelFor, HasThreadsAgainInAForkedChild) {
#ifdef __SANITIZE_THREAD__
  GTEST_SKIP() << "ThreadSanitizer cannot start threads after a fork";
#endif
  const std::jthread busy([](const std::stop_token& token) {
    while (!token.stop_requested()) {
      parallel_for(4, {4}, [](std::size_t, unsigned) {});
    }
  });
  for (int turn = 0; turn < 20; ++turn) {
    ASSERT_EQ(status_of_child([] { return on_each_worker(3, [](unsigned /*worker*/) {}); }), 0);
  }
}

TEST(ParallelFor, TakesItsDefaultFromOmpNumThreadsInAForkedChild) {
  EXPECT_GE(worker_count({}), 1);
  EXPECT_EQ(status_of_child([] {
              setenv("OMP_NUM_THREADS", "1", 1);
              return worker_count({}) == 1 && worker_count({3}) == 3;
            }),
            0);
}

TEST(ParallelFor, RunsAloneWhenNoThreadCanStart) {
#ifdef __SANITIZE_THREAD__
  GTEST_SKIP() << "ThreadSanitizer cannot start threads after a fork";
#endif
  EXPECT_EQ(status_of_child([] {
              pthread_attr_t impossible;
              pthread_attr_init(&impossible);
              pthread_attr_setstacksize(&impossible, std::size_t{1} << 60);
              pthread_setattr_default_np(&impossible);
              std::vector<unsigned> workers(100, 1);
              parallel_for(workers.size(), {4},
                           [&](std::size_t index, unsigned worker) { workers[index] = worker; });
              return std::ranges::count(workers, 0) == 100;
            }),
            0);
}

TEST(Cancellation, ReachesEveryKindOfArithmetic) {
  const Rational third(1, 3);
  const Ball zero;
  Ball ball = 1;
  Integer integer = 1;
  Rational rational = 1;
  Series series = 1;
  Multivariate polynomial = Rational(1);
  const std::vector<std::function<void()>> operations{
      [&] { ball *= ball; },       [&] { add_dot(ball, &zero, 0, &zero, 0, 1); },
      [&] { integer *= integer; }, [&] { add_product(rational, third, third); },
      [&] { series *= series; },   [&] { polynomial *= polynomial; }};
  const CancellationCheck check([] { throw Stop(); });
  for (const auto& operation : operations) {
    EXPECT_THROW(repeat_until([&] { return operation(), false; }), Stop);
  }
}

TEST(Cancellation, ReachesNestedHelpersWhileTheCallerOnlyWaits) {
  const std::thread::id caller = std::this_thread::get_id();
  std::atomic<int> spinning = 0;
  const CancellationCheck check([&] {
    EXPECT_EQ(std::this_thread::get_id(), caller);
    if (spinning == 2) {
      throw Stop();
    }
  });
  const auto spin = [&](unsigned /*worker*/) {
    ++spinning;
    repeat_until([] { return cancellation_point(), false; });
  };
  const auto nest = [&](unsigned worker) { EXPECT_TRUE(worker == 0 || on_each_worker(2, spin)); };
  EXPECT_THROW(on_each_worker(2, nest), Stop);
}

TEST(Cancellation, EndsWithItsScopeAndLetsACheckCompute) {
  int calls = 0;
  const auto pass_some_ticks = [] {
    std::this_thread::sleep_for(std::chrono::milliseconds(30));
    cancellation_point();
  };
  {
    const CancellationCheck check([&] {
      ++calls;
      pass_some_ticks();
    });
    repeat_until([&] { return cancellation_point(), calls > 0; });
  }
  pass_some_ticks();
  EXPECT_EQ(calls, 1);
}

TEST(FlintCaches, EndWithTheirThread) {
  const auto on_threads = [](int count) {
    for (int i = 0; i < count; ++i) {
      std::jthread([] {
        const Precision precision(5000);
        EXPECT_TRUE(exp(Ball(pow(Rational(2, 3), 200))).is_finite());
      }).join();
    }
    const auto heap = mallinfo2();
    return static_cast<double>(heap.uordblks + heap.hblkhd);
  };
  const double before = on_threads(2);
  EXPECT_LT(on_threads(50) - before, 50e3);
}

}  // namespace
}  // namespace freesig
