#include "freesig/io/columns.hpp"

#include <algorithm>
#include <functional>

#include "freesig/io/cells.hpp"
#include "freesig/io/stamps.hpp"
#include "freesig/io/text.hpp"

namespace freesig::io {
namespace {

bool has_word(std::string_view name, std::initializer_list<std::string_view> wanted) {
  return std::ranges::any_of(words_of(name),
                             [wanted](const std::string& word) { return is_one_of(word, wanted); });
}

bool is_date_name(std::string_view name) {
  return has_word(name, {"date", "datetime", "timestamp", "unixtime", "unixtimestamp"}) ||
         is_one_of(bare_name(name), {"timestamp", "unix", "unixtime", "datum"});
}

bool is_time_name(std::string_view name) { return is_one_of(folded(name), {"time", "year"}); }

bool is_step_name(std::string_view name) {
  return is_one_of(bare_name(name),
                   {"t", "ds", "step", "timestep", "timesteps", "timepoint", "timepoints",
                    "timeindex", "timeidx", "times", "timems", "frame", "tick", "day", "week",
                    "month", "period", "readingid"});
}

template <class Test>
bool every_cell(const Table& table, std::size_t column, Test test) {
  return std::ranges::all_of(table.rows,
                             [&](const Record& row) { return test(row.cells[column]); });
}

// 1/2024 and 20240102 are numbers too, so the year must be a likely one.
bool is_numeral_date(std::string_view cell) {
  const auto is_recent = [](const std::string& word) {
    return (word.size() == 4 || word.size() == 8) &&
           (word.starts_with("19") || word.starts_with("20"));
  };
  return looks_numeric(cell) && is_digit(cell[0]) &&
         std::ranges::any_of(words_of(cell), is_recent) && read_moment(cell);
}

// Seconds, or thousandths of them and so on, from 1970 to a time between 2001 and 2033.
bool is_epoch(std::string_view cell) {
  const std::string_view whole = cell.substr(0, cell.find_first_of(".,"));
  return whole.starts_with('1') && whole.size() >= 10 && whole.size() % 3 == 1 &&
         whole_number(whole);
}

// Months such as 1/2024, and under a name that says so 1/24 or 1.2024.
bool holds_months(const Table& table, std::size_t column) {
  const bool named = is_date_name(table.name(column)) ||
                     has_word(table.name(column), {"month", "period", "quarter", "week", "day"});
  // Nobody writes a fraction as 01/24.
  const bool padded = !every_cell(table, column, [](const std::string& cell) {
    return !cell.starts_with('0') || cell.find('/') != 2;
  });
  return every_cell(table, column, [named, padded](const std::string& cell) {
    if (cell.find('/') != std::string::npos) {
      return named || padded ? read_moment(cell).has_value() : is_numeral_date(cell);
    }
    return named && cell.find('.') < 3 && is_numeral_date(cell);
  });
}

bool is_compact_date(const std::string& cell) {
  return whole_number(cell) && is_numeral_date(cell);
}

bool holds_dates_as_numbers(const Table& table, std::size_t column) {
  if (holds_months(table, column)) {
    return true;
  }
  if (table.width() == 1 ||
      !(every_cell(table, column, is_epoch) || every_cell(table, column, is_compact_date))) {
    return false;
  }
  // Under another name they could be counts, unless they keep to one direction for long.
  constexpr std::size_t telling_length = 5;
  const auto cell = [column](const Record& row) -> const std::string& { return row.cells[column]; };
  const std::string_view name = table.name(column);
  return name.empty() || is_step_name(name) ||
         has_word(name, {"time", "ts", "epoch", "unix", "utc", "at", "when"}) ||
         (table.rows.size() >= telling_length &&
          (std::ranges::is_sorted(table.rows, std::less(), cell) ||
           std::ranges::is_sorted(table.rows, std::greater(), cell)));
}

bool plainly_holds_dates(const Table& table, std::size_t column) {
  return is_date(table.rows.front().cells[column]) || is_date_name(table.name(column));
}

bool holds_dates(const Table& table, std::size_t column) {
  return plainly_holds_dates(table, column) || holds_dates_as_numbers(table, column);
}

std::optional<std::size_t> first_column(const Table& table, const auto& test) {
  for (std::size_t column = 0; column < table.width(); ++column) {
    if (test(column)) {
      return column;
    }
  }
  return std::nullopt;
}

}  // namespace

bool is_label_name(std::string_view name) {
  return is_one_of(bare_name(name), {"label", "labels", "class", "classlabel", "classval",
                                     "classvals", "classattribute", "target"});
}

bool is_index_name(std::string_view name) {
  return is_one_of(folded(name),
                   {"unnamed: 0", "index", "idx", "id", "row", "no", "no.", "nr", "#"});
}

std::string_view foreign_content(const Table& table, std::size_t column) {
  if (holds_dates(table, column)) {
    return "dates";
  }
  const auto is_text = [](const std::string& cell) {
    return !cell.empty() && !is_missing_mark(cell);
  };
  if (every_cell(table, column, [](const std::string& cell) { return !looks_numeric(cell); }) &&
      is_text(table.rows.front().cells[column])) {
    return "text";
  }
  if (table.width() > 1 && is_label_name(table.name(column)) &&
      every_cell(table, column,
                 [](const std::string& cell) { return class_number(cell).has_value(); })) {
    return "class labels";
  }
  const bool unnamed_first = column == 0 && !table.names.empty() && table.names[0].empty();
  return unnamed_first || is_index_name(table.name(column)) ? "a row index" : "";
}

bool tells_time(const Table& table, std::size_t column) {
  return is_time_name(table.name(column)) || is_step_name(table.name(column)) ||
         holds_dates(table, column);
}

Stamps Clock::stamps(const Table& table, const Positions& rows) const {
  Stamps stamps{table.describe(column), may_be_numbers};
  stamps.list.reserve(rows.size());
  for (const std::size_t i : rows) {
    const Record& row = table.rows[i];
    stamps.list.push_back(
        {row.line, row.cells[column] + (time_of_day ? " " + row.cells[*time_of_day] : "")});
  }
  return stamps;
}

Clock clock_at(const Table& table, std::size_t column) {
  const auto holds_only = [&table](bool Moment::*part) {
    return [&table, part](std::size_t j) {
      const std::string& top = table.rows.front().cells[j];
      const std::optional<Moment> moment = is_date(top) ? read_moment(top) : std::nullopt;
      return moment && (*moment).*part && moment->has_date != moment->has_time;
    };
  };
  const std::optional<std::size_t> dates = first_column(table, holds_only(&Moment::has_date));
  const std::optional<std::size_t> times = first_column(table, holds_only(&Moment::has_time));
  if (dates && times && (column == dates || column == times)) {
    return {*dates, times};
  }
  return {column, std::nullopt, !holds_months(table, column)};
}

bool holds_calendar_dates(const Table& table, const Clock& clock) {
  return clock.time_of_day || !clock.may_be_numbers ||
         is_date(table.rows.front().cells[clock.column]) ||
         (holds_dates(table, clock.column) && every_cell(table, clock.column, is_compact_date));
}

std::optional<Clock> find_clock(const Table& table, const Positions& chosen, bool in_long_table) {
  const auto is_numeral = [&](std::size_t j) {
    const std::string& top = table.rows.front().cells[j];
    return looks_numeric(top) && top.find('/') == std::string::npos;
  };
  // A column that never changes, such as the year of a short record, orders nothing.
  const auto changes = [&table](std::size_t j) {
    const std::string& top = table.rows.front().cells[j];
    return !every_cell(table, j, [&top](const std::string& cell) { return cell == top; });
  };
  std::optional<std::size_t> column = first_column(table, [&](std::size_t j) {
    return (plainly_holds_dates(table, j) || (is_time_name(table.name(j)) && is_numeral(j)) ||
            (std::ranges::count(chosen, j) == 0 && holds_dates_as_numbers(table, j))) &&
           changes(j);
  });
  if (!column && in_long_table) {
    column = first_column(
        table, [&](std::size_t j) { return is_step_name(table.name(j)) && is_numeral(j); });
  }
  return column ? std::optional(clock_at(table, *column)) : std::nullopt;
}

}  // namespace freesig::io
