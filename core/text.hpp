#pragma once

#include <string>
#include <string_view>

namespace freesig {

/// A time to wait, in seconds, minutes or hours.
[[nodiscard]] std::string duration_text(double seconds);

/// Foreign text made fit for a terminal or an XML file: invalid UTF-8, marks that reorder text, and
/// control characters other than newline and tab become escapes.
[[nodiscard]] std::string printable(std::string_view text);
/// The same on one line, and cut if it is long.
[[nodiscard]] std::string quoted_line(std::string_view text);

}  // namespace freesig
