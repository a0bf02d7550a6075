#include "freesig/numerics/polled_for.hpp"

#include <atomic>

namespace freesig {

void polled_for(std::size_t count, const Control& control, double from, double to,
                const std::function<void(std::size_t, const Poll&)>& body) {
  polled_for(count, control, from, to,
             [&](std::size_t index, unsigned /*worker*/, const Poll& poll) { body(index, poll); });
}

void polled_for(std::size_t count, const Control& control, double from, double to,
                const std::function<void(std::size_t, unsigned, const Poll&)>& body) {
  double reached = from;
  const Control part{control.threads, [&](double fraction) {
                       reached = from + (to - from) * fraction;
                       control.report(reached);
                     }};
  std::atomic<bool> cancelled = false;
  struct Abandoned {};
  parallel_for(count, part, [&](std::size_t index, unsigned worker) {
    try {
      body(index, worker, [&] {
        if (cancelled) throw Abandoned{};
        if (worker == 0) control.report(reached);
      });
    } catch (const Abandoned&) {
      return;  // The worker that cancelled has the exception to report.
    } catch (...) {
      cancelled = true;
      throw;
    }
  });
}

}  // namespace freesig
