#pragma once

#include <functional>
#include <optional>
#include <string>

#include "freesig/cli/shared_options.hpp"
#include "freesig/numerics/symbolic.hpp"

namespace freesig::cli {

/// A polynomial path such as "(t, t^2)", unless a file has that name; otherwise a path's file.
[[nodiscard]] symbolic::AnyPath read_any_path(const std::string& source, const InputOptions& input,
                                              Console& console);

/// --latex, and --svg for a command that draws.
class NotationOptions {
 public:
  void declare(Options& options);
  Option declare_svg(Options& options);

  /// Prints the fields under --json, with "latex" if that is asked for; otherwise what is written.
  void print(Console& console, const std::function<Json::Fields()>& fields,
             const std::function<std::string(Notation)>& write) const;
  void draw(const std::function<std::string()>& to_svg) const;

 private:
  bool latex_ = false;
  std::optional<std::string> svg_;
};

/// Exact numbers as an array of strings.
template <class Range>
[[nodiscard]] Json exact_json(const Range& numbers) {
  return Json::array(numbers, [](const auto& number) { return number.to_string(); });
}

/// Pairs of indices as an array of arrays.
template <class Range>
[[nodiscard]] Json pairs_json(const Range& pairs) {
  return Json::array(pairs, [](const auto& pair) {
    return Json::array(std::vector<Json>{pair.first, pair.second});
  });
}

}  // namespace freesig::cli
