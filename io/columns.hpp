#pragma once

#include <cstddef>
#include <optional>
#include <string_view>
#include <vector>

#include "freesig/io/order.hpp"
#include "freesig/io/table.hpp"

// What a column of a table holds, by its name and its cells.
namespace freesig::io {

/// Positions of rows or of columns.
using Positions = std::vector<std::size_t>;

bool is_label_name(std::string_view name);
bool is_index_name(std::string_view name);

/// What a column holds if it is not coordinates, such as "dates", or nothing.
std::string_view foreign_content(const Table& table, std::size_t column);

/// Whether the column holds dates, or has a name such as "time", "t" or "step".
bool tells_time(const Table& table, std::size_t column);

/// The column that orders the rows.
struct Clock {
  std::size_t column = 0;
  /// The times of day, if they have a column apart from their dates.
  std::optional<std::size_t> time_of_day = std::nullopt;
  bool may_be_numbers = true;

  [[nodiscard]] Stamps stamps(const Table& table, const Positions& rows) const;
};

/// The clock of a column, with its dates or its times of day if another column has those.
Clock clock_at(const Table& table, std::size_t column);
/// Whether its cells must be read as dates to be subtracted, as 20240131 must.
bool holds_calendar_dates(const Table& table, const Clock& clock);

/// The first column of dates or times. Numbers that only look like dates do not count if they are
/// among the `chosen` channels. A name such as "t", which a channel may have too, counts only
/// `in_long_table`.
std::optional<Clock> find_clock(const Table& table, const Positions& chosen, bool in_long_table);

}  // namespace freesig::io
