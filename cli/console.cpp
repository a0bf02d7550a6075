#include "freesig/cli/console.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdio>

#include "freesig/core/error.hpp"

namespace freesig::cli {

using namespace std::chrono_literals;

Control Console::control() {
  Control control{.threads = threads_};
  started_ = Clock::now();
  next_draw_ = started_ + 500ms;
  control.notice = [this](const std::string& message) {
    has_warned_ = true;
    warn(message);
  };
  control.progress = [this, on_terminal = isatty(STDERR_FILENO) != 0](double fraction) {
    show_progress(fraction, on_terminal);
  };
  return control;
}

void Console::show_progress(double fraction, bool on_terminal) {
  const Clock::time_point now = Clock::now();
  if (fraction < last_fraction_) {
    started_ = now;  // A new pass has begun, as when the precision is raised.
  }
  last_fraction_ = fraction;
  if (now < next_draw_ || !(fraction > 0)) {
    return;
  }
  next_draw_ = now + 200ms;
  fraction = std::min(fraction, 1.0);
  constexpr std::size_t width = 30;
  const double elapsed = std::chrono::duration<double>(now - started_).count();
  const double left = elapsed * (1 - fraction) / fraction;
  // For work that has no prediction, or has outrun it.
  if (elapsed > 3 && left > 60 && fraction > 1e-4 && !std::exchange(has_warned_, true)) {
    warn(fmt::format("at this rate, about {} are left", duration_text(left)));
  }
  if (on_terminal) {
    fmt::print(stderr, "\r[{:<{}}] {:3.0f}%  {} left\033[K",
               std::string(static_cast<std::size_t>(fraction * width), '#'), width, 100 * fraction,
               duration_text(left));
    bar_shown_ = true;
  }
}

void Console::erase_bar() {
  if (std::exchange(bar_shown_, false)) {
    std::fputs("\r\033[K", stderr);
  }
}

void Console::result(const Json& object, std::string_view text) {
  erase_bar();
  const std::string line = json_ ? object.dump() : printable(text);
  fmt::print("{}{}", line, line.ends_with('\n') ? "" : "\n");
  if (std::fflush(stdout) != 0) {
    throw Error("cannot write to standard output");
  }
}

void Console::warn(std::string_view message) {
  erase_bar();
  fmt::print(stderr, "freesig: warning: {}\n", printable(message));
}

}  // namespace freesig::cli
