#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "freesig/io/read.hpp"
#include "freesig/io/records.hpp"

// The second stage of reading a text path: which rows are titles, names and points.
namespace freesig::io {

struct Table {
  char delimiter = ',';
  /// One for each column, or none.
  std::vector<std::string> names;
  /// At least one, each with width() cells.
  std::vector<Record> rows;
  /// Further rows of names, from a header of several rows.
  std::vector<std::vector<std::string>> other_names = {};

  [[nodiscard]] std::size_t width() const { return rows.front().cells.size(); }
  [[nodiscard]] std::string_view name(std::size_t column) const {
    return names.empty() ? std::string_view() : names[column];
  }
  /// The columns that `option` was given, by name, number or range.
  [[nodiscard]] std::vector<std::size_t> find_columns(const std::vector<std::string>& wanted,
                                                      std::string_view option) const;
  /// "column 2 ('x')", for a message.
  [[nodiscard]] std::string describe(std::size_t column) const;
};

Table find_table(Records records, const ReadOptions& options);

}  // namespace freesig::io
