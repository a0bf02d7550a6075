#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "freesig/core/rational.hpp"

// What one cell of a text file holds.
namespace freesig::io {

/// Whether the cell is written like a number, with either decimal mark. It is quick, and does not
/// promise that the cell can be read.
bool looks_numeric(std::string_view cell);

/// Whether the cell is a way of writing "no value": NaN, inf, NA, ?, #N/A and the like.
bool is_missing_mark(std::string_view cell);

/// Either of the two above.
bool is_value(std::string_view cell);

/// Whether the cell is empty or marks a missing value. Infinity is a value, though a refused one.
bool is_hole(std::string_view cell);

bool is_zero(std::string_view cell);

/// The value of a small whole number, however it is written: -1, 2.0 or 1.0000000e+00.
std::optional<long> class_number(std::string_view cell);

/// Whether the cell is `digits mark digits` with the mark where a thousands separator could be.
bool could_be_grouped(std::string_view cell, char mark);

struct NumberStyle {
  char decimal_mark = '.';
  /// Whether the other mark may separate thousands.
  bool grouped = false;
};

/// The cell's exact value. An error names the line, and `place` such as "column 2".
Rational read_number(std::string_view cell, NumberStyle style, std::size_t line,
                     std::string_view place);

}  // namespace freesig::io
