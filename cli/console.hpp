#pragma once

#include <chrono>
#include <string>
#include <string_view>

#include "freesig/cli/json.hpp"
#include "freesig/core/parallel.hpp"
#include "freesig/core/text.hpp"
#include "freesig/numerics/spec.hpp"

namespace freesig::cli {

/// Where a command's words go: results to standard output, the rest to standard error.
class Console {
 public:
  Console(bool json, unsigned threads, Accelerator* accelerator)
      : json_(json), threads_(threads), accelerator_(accelerator) {}
  Console(const Console&) = delete;
  Console& operator=(const Console&) = delete;
  ~Console() { erase_bar(); }

  [[nodiscard]] bool json() const { return json_; }
  /// Null under --device cpu.
  [[nodiscard]] Accelerator* accelerator() const { return accelerator_; }
  /// Carries --threads, and on a terminal draws a bar with the time left, counted from this call.
  Control control();
  /// Prints `object` under --json and otherwise `text`, ending the line if it needs it.
  void result(const Json& object, std::string_view text);
  void warn(std::string_view message);

 private:
  using Clock = std::chrono::steady_clock;

  void show_progress(double fraction, bool on_terminal);
  void erase_bar();

  bool json_;
  unsigned threads_;
  Accelerator* accelerator_;
  bool bar_shown_ = false;
  bool has_warned_ = false;
  double last_fraction_ = 0;
  Clock::time_point started_;
  Clock::time_point next_draw_;
};

}  // namespace freesig::cli
