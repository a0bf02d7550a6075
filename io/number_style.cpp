#include "freesig/io/number_style.hpp"

#include <fmt/core.h>

#include <array>

#include "freesig/io/text.hpp"

namespace freesig::io {

NumberStyle number_style(const Table& table, const std::vector<std::size_t>& columns,
                         const ReadOptions& options) {
  if (options.decimal_comma) {
    return {*options.decimal_comma ? ',' : '.', true};
  }
  struct Use {
    char mark;
    const Record* row = nullptr;
    std::string_view cell = {};
    bool surely_decimal = false;
  };
  std::array<Use, 2> uses{{{'.'}, {','}}};
  for (const Record& row : table.rows) {
    for (const std::size_t column : columns) {
      if (column >= row.cells.size()) {  // The series of a UCR file may differ in length.
        break;
      }
      const std::string& cell = row.cells[column];
      for (Use& use : uses) {
        if (!use.surely_decimal && cell.find(use.mark) != std::string::npos &&
            looks_numeric(cell)) {
          use.surely_decimal = !could_be_grouped(cell, use.mark);
          use.row = use.row == nullptr ? &row : use.row;
          use.cell = use.cell.empty() ? cell : use.cell;
        }
      }
    }
  }
  const auto& [point, comma] = uses;
  constexpr std::string_view advice =
      "give --decimal-comma if 1.234,5 is how this file writes numbers, or --no-decimal-comma if "
      "1,234.5 is";
  if (point.row != nullptr && comma.row != nullptr) {
    fail_at(comma.row->line,
            fmt::format("{} has a comma, and {} on line {} a point; {}", excerpt(comma.cell),
                        excerpt(point.cell), point.row->line, advice));
  }
  // Semicolons go with decimal commas, and the other delimiters with decimal points.
  if (const Use& odd = table.delimiter == ';' ? point : comma;
      odd.row != nullptr && !odd.surely_decimal) {
    fail_at(odd.row->line, fmt::format("{} could be a decimal or a number of thousands; {}",
                                       excerpt(odd.cell), advice));
  }
  return {comma.row != nullptr ? ',' : '.', false};
}

}  // namespace freesig::io
