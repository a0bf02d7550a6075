#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "freesig/io/columns.hpp"
#include "freesig/io/read.hpp"
#include "freesig/io/table.hpp"

// A long table holds several series, and has a column that says which one each row belongs to.
namespace freesig::io {

struct Grouping {
  /// The columns that name the series. With none, the table is one path.
  Positions keys;
  /// The rows of each series, in order of first appearance.
  std::vector<Positions> rows;
};

/// Groups the rows by options.series, or by a column with one of the usual names that is not among
/// the `chosen` channels. Refuses a table that looks long but has no such column.
Grouping group_rows(const Table& table, const Positions& chosen, const ReadOptions& options);

/// The column of options.label, or one with a label's name that is constant in each series.
std::optional<std::size_t> find_label_column(const Table& table, const Grouping& grouping,
                                             const ReadOptions& options);

/// Whether the first column could name series, and the second give their times from a common start.
bool starts_like_long_table(const Table& table);

}  // namespace freesig::io
