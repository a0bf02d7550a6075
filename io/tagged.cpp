#include "freesig/io/tagged.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "freesig/core/error.hpp"
#include "freesig/core/limits.hpp"

namespace freesig::io {

bool starts_with_tag(std::string_view bytes) {
  for (bool in_comment = false; const char c : bytes) {
    in_comment = (in_comment && c != '\n' && c != '\r') || c == '#' || c == '%';
    if (!in_comment && std::string_view(" \t\r\n\xEF\xBB\xBF").find(c) == std::string_view::npos) {
      return c == '@';
    }
  }
  return false;
}

TaggedText split_at_data(std::string_view bytes, std::string_view format) {
  TaggedText text;
  bool in_data = false;
  for (Line line : split_lines(bytes)) {
    line.text = trimmed(line.text);
    if (line.text.empty() || line.text.starts_with('#') || line.text.starts_with('%')) {
      continue;
    }
    if (in_data) {
      text.series.push_back(line);
    } else if (!line.text.starts_with('@')) {
      fail_at(line.number, fmt::format("{} needs a line @data above its series", format));
    } else {
      text.tags.push_back(line);
      in_data = folded(trimmed(line.text.substr(0, line.text.find('%')))) == "@data";
    }
  }
  if (text.series.empty()) {
    throw InputError("there are no series below @data");
  }
  require_memory(static_cast<double>(std::ranges::count(bytes, ',')) * 100,
                 "holding the numbers exactly", "save them as .npy");
  return text;
}

}  // namespace freesig::io
