#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "freesig/io/read.hpp"

// The first stage of reading a text path: from bytes to rows of cells.
namespace freesig::io {

struct Record {
  std::size_t line = 0;
  std::vector<std::string> cells;

  /// The number of cells, not counting empty ones at the end.
  [[nodiscard]] std::size_t width() const;
  /// Whether any cell is a number or marks a missing one, as against a row of text.
  [[nodiscard]] bool has_value() const;
};

struct Records {
  /// ',', ';', '\t', '|', or ' ' for runs of blanks.
  char delimiter = ',';
  /// Without comments and empty rows.
  std::vector<Record> rows;
  /// The last comment above the first row, where numpy.savetxt puts the names.
  std::optional<Record> heading;
};

Records read_records(std::string_view bytes, const ReadOptions& options);

}  // namespace freesig::io
