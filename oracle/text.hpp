#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "freesig/core/text.hpp"

namespace freesig::oracle {

/// The lines of a file, without its byte-order mark or the line ends.
[[nodiscard]] std::vector<std::string_view> lines_of(std::string_view text);

template <class Range, class Show>
[[nodiscard]] std::string joined(const Range& items, std::string_view separator, Show show) {
  std::string text;
  std::string_view gap;
  for (const auto& item : items) {
    text += gap;
    text += show(item);
    gap = separator;
  }
  return text;
}

}  // namespace freesig::oracle
