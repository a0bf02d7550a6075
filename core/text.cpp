#include "freesig/core/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

namespace freesig {
namespace {

// The length of the harmless character that the text starts with, or 0.
std::size_t harmless_prefix(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text.front());
  const auto length = static_cast<std::size_t>(std::countl_one(lead));
  if (length == 0) {
    return lead >= ' ' && lead != 0x7f ? 1 : 0;
  }
  if (length == 1 || length > std::min<std::size_t>(4, text.size())) {
    return 0;
  }
  char32_t code = lead & (0x7fU >> length);
  for (const char byte : text.substr(1, length - 1)) {
    if (std::countl_one(static_cast<unsigned char>(byte)) != 1) {
      return 0;
    }
    code = code << 6U | (static_cast<unsigned char>(byte) & 0x3fU);
  }
  const auto within = [code](char32_t low, char32_t high) { return low <= code && code <= high; };
  constexpr std::array<char32_t, 3> smallest{0xa0, 0x800, 0x10000};
  const bool harmless = within(smallest.at(length - 2), 0x10ffff) && !within(0x2028, 0x202e) &&
                        !within(0x2066, 0x2069) && !within(0xd800, 0xdfff) &&
                        !within(0xfffe, 0xffff);
  return harmless ? length : 0;
}

std::string escaped(std::string_view text, bool keeps_layout, std::size_t longest) {
  std::string shown;
  while (!text.empty() && shown.size() < longest) {
    const char first = text.front();
    const std::size_t length =
        keeps_layout && (first == '\n' || first == '\t') ? 1 : harmless_prefix(text);
    if (length > 0) {
      shown += text.substr(0, length);
    } else {
      shown += first == '\n' ? "\\n" : fmt::format("\\x{:02x}", static_cast<unsigned char>(first));
    }
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return text.empty() ? shown : shown + "...";
}

}  // namespace

std::string printable(std::string_view text) { return escaped(text, true, std::string::npos); }

std::string quoted_line(std::string_view text) { return escaped(text, false, 600); }

std::string duration_text(double seconds) {
  if (seconds < 100) {
    return fmt::format("{:.0f} s", std::ceil(seconds));
  }
  return seconds < 6000 ? fmt::format("{:.0f} min", seconds / 60)
                        : fmt::format("{:.1f} h", seconds / 3600);
}

}  // namespace freesig
