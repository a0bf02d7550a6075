#pragma once

#include <nanobind/nanobind.h>

#include <functional>

// nanobind's own guards abort the process if the interpreter exits under a daemon thread.
namespace freesig::python {

/// Lets go of the GIL for as long as it lives.
class WithoutGil {
 public:
  WithoutGil();
  WithoutGil(const WithoutGil&) = delete;
  WithoutGil& operator=(const WithoutGil&) = delete;
  ~WithoutGil();
};

/// Runs `task` with the GIL, whether or not a WithoutGil has let go of it.
void with_gil(const std::function<void()>& task);

/// Throws what a signal handler raises, such as KeyboardInterrupt. It needs the GIL.
void check_signals();

}  // namespace freesig::python
