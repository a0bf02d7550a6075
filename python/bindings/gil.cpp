#include "freesig/python/bindings/gil.hpp"

#include <cxxabi.h>
#include <unistd.h>

#include <utility>

namespace freesig::python {
namespace {

// Null while this thread holds the GIL.
thread_local PyThreadState* released_state = nullptr;

/// Once the interpreter is exiting, Python 3.11 ends a thread that wants the GIL with
/// pthread_exit, whose unwinding aborts in C++. The thread sleeps instead, as in 3.14.
template <class Task>
void sleep_if_interpreter_exits(const Task& task) {
  try {
    task();
  } catch (const abi::__forced_unwind&) {
    while (true) {
      pause();
    }
  }
}

void release_gil() { released_state = PyEval_SaveThread(); }

void retake_gil() {
  sleep_if_interpreter_exits([] { PyEval_RestoreThread(std::exchange(released_state, nullptr)); });
}

class RetakenGil {
 public:
  RetakenGil() {
    if (was_released_) {
      retake_gil();
    }
  }
  RetakenGil(const RetakenGil&) = delete;
  RetakenGil& operator=(const RetakenGil&) = delete;
  ~RetakenGil() {
    if (was_released_) {
      release_gil();
    }
  }

 private:
  bool was_released_ = released_state != nullptr;
};

}  // namespace

WithoutGil::WithoutGil() { release_gil(); }
WithoutGil::~WithoutGil() { retake_gil(); }

void with_gil(const std::function<void()>& task) {
  const RetakenGil held;
  // Python code lets go of the GIL now and then, and must ask for it again.
  sleep_if_interpreter_exits(task);
}

void check_signals() {
  if (PyErr_CheckSignals() != 0) {
    throw nanobind::python_error();
  }
}

}  // namespace freesig::python
