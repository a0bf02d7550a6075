#include "freesig/io/table.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "freesig/core/error.hpp"
#include "freesig/io/cells.hpp"
#include "freesig/io/channels.hpp"
#include "freesig/io/stamps.hpp"
#include "freesig/io/text.hpp"

namespace freesig::io {
namespace {

// 0, 1, 2, ... from `start` on: the names that pandas gives to the columns of an array.
bool counts_from_zero(const Record& row, std::size_t start) {
  for (std::size_t j = start; j < row.cells.size(); ++j) {
    if (row.cells[j] != std::to_string(j - start)) {
      return false;
    }
  }
  return row.cells.size() > start;
}

bool could_be_one_decimal(const Record& row) {
  return row.cells.size() <= 2 && row.cells[0].find_first_of("./") == std::string::npos &&
         (row.cells.size() == 1 || whole_number(row.cells[1]));
}

// A row with a date and empty cells has no number, and yet is no header.
bool is_point_with_holes(const Record& row, const Record& next) {
  return std::ranges::count(row.cells, "") > 0 && std::ranges::any_of(row.cells, is_date) &&
         std::ranges::equal(row.cells, next.cells, {}, is_date, is_date);
}

// A first row that is neither plainly names nor plainly a point.
void refuse_doubtful_start(const Record& first, const Record& last) {
  for (std::size_t j = 0; j < std::min(first.cells.size(), last.cells.size()); ++j) {
    if (!first.cells[j].empty() && !is_value(first.cells[j]) && looks_numeric(last.cells[j])) {
      fail_at(first.line,
              fmt::format("the first row mixes numbers and text ({}); give --header if it holds "
                          "names, or --skip-lines {} to pass over it",
                          excerpt(first.cells[j]), first.line));
    }
  }
}

// Whether the last row of text above the points holds their names, rather than a title.
bool holds_names(const Record& text, const Table& table, const ReadOptions& options) {
  const std::size_t width = table.rows.front().width();
  if (text.width() == 1 && table.delimiter == ',' && !options.decimal_comma &&
      std::ranges::all_of(table.rows, could_be_one_decimal) &&
      std::ranges::any_of(table.rows, [](const Record& row) { return row.width() == 2; })) {
    fail_at(table.rows.front().line,
            "under a single name, each row could be one number with a decimal comma or two "
            "numbers; give --decimal-comma or --no-decimal-comma");
  }
  if (text.width() >= width && text.width() <= table.rows.front().cells.size()) {
    const auto is_spoilt_number = [](const std::string& cell) {
      const std::size_t start = cell.find_first_not_of("+-.$(");
      return start != std::string::npos && is_digit(cell[start]);
    };
    if (!options.header && std::ranges::all_of(text.cells, is_spoilt_number)) {
      fail_at(text.line, fmt::format("{} is not a number; give --header if this row holds names",
                                     excerpt(text.cells[0])));
    }
    return true;
  }
  if (text.width() > 1 && (table.delimiter != ' ' || text.width() + 1 == width)) {
    fail_at(text.line, fmt::format("this row has {} names but line {} has {} values; if it is a "
                                   "title, give --skip-lines {}",
                                   text.width(), table.rows.front().line, width, text.line));
  }
  return false;
}

// Takes a header of several rows off the end of the text above the points. pandas writes a row for
// each level of the columns, and then a row that names only the index. Gives the most telling row,
// and leaves the others in the table.
std::optional<Record> take_levels(std::vector<Record>& above, Table& table) {
  if (above.size() < 2) {
    return std::nullopt;
  }
  const std::size_t width = std::max(above.back().width(), above.end()[-2].width());
  const bool names_index = above.back().cells.size() >= width && above.back().width() < width;
  const auto end = above.end() - (names_index ? 1 : 0);
  auto start = end;
  while (start != above.begin() && start[-1].width() == width) {
    --start;
  }
  if (end - start < 2 || width < std::max<std::size_t>(2, table.rows.front().width()) ||
      width > table.rows.front().cells.size() || table.delimiter == ' ') {
    return std::nullopt;
  }
  const std::size_t index_columns = names_index ? above.back().width() : 0;
  std::vector<std::string> joined(width);
  Record best;
  std::size_t most_names = 0;
  for (auto level = start; level != end; ++level) {
    level->cells.resize(width);
    const std::set<std::string> names(
        level->cells.begin() + static_cast<std::ptrdiff_t>(index_columns), level->cells.end());
    std::copy_n(above.back().cells.begin(), index_columns, level->cells.begin());
    for (std::size_t j = 0; j < width; ++j) {
      joined[j] += (joined[j].empty() ? "" : " ") + level->cells[j];
    }
    table.other_names.push_back(level->cells);
    if (names.size() >= most_names) {
      most_names = names.size();
      best = *level;
    }
  }
  table.other_names.push_back(joined);
  above.erase(start, above.end());
  return best;
}

void warn_of_doubtful_points(const Table& table, const ReadOptions& options) {
  const Record& first = table.rows.front();
  const auto has_decimals = [](const Record& row) {
    return row.cells[0].find_first_of(".,") != std::string::npos;
  };
  if (!options.header && first.width() > 1 && counts_from_zero(first, 0) &&
      std::ranges::any_of(table.rows, has_decimals)) {
    options.warn(
        fmt::format("line {} is read as a point, but could be the column numbers that "
                    "pandas writes; give --header or --no-header",
                    first.line));
  }
  const auto has_padded_end = [](const Record& row) {
    return row.cells.size() == 2 && row.cells[1].size() > 1 && row.cells[1][0] == '0';
  };
  if (table.delimiter == ',' && !options.decimal_comma &&
      std::ranges::all_of(table.rows, could_be_one_decimal) &&
      std::ranges::any_of(table.rows, has_padded_end)) {
    options.warn(
        "read as two channels, but it could be one with decimal commas; give "
        "--decimal-comma or --no-decimal-comma");
  }
}

// A delimiter at the end of a row adds no column, but a missing one is an error.
void make_rectangular(Table& table) {
  const std::size_t width = table.names.empty() ? table.rows.front().width() : table.names.size();
  for (Record& row : table.rows) {
    if (row.cells.size() < width || row.width() > width) {
      fail_at(row.line, fmt::format("ragged rows: this one has {} cells, and line {} has {}",
                                    row.width(), table.rows.front().line, width));
    }
    row.cells.resize(width);
  }
}

}  // namespace

std::vector<std::size_t> Table::find_columns(const std::vector<std::string>& wanted,
                                             std::string_view option) const {
  std::vector<std::vector<std::string>> rows_of_names = other_names;
  rows_of_names.insert(rows_of_names.begin(), names);
  return io::find_columns(wanted, option, width(), rows_of_names);
}

std::string Table::describe(std::size_t column) const {
  return name(column).empty() ? fmt::format("column {}", column)
                              : fmt::format("column {} ({})", column, excerpt(names[column]));
}

Table find_table(Records records, const ReadOptions& options) {
  Table table{records.delimiter, {}, std::move(records.rows)};
  std::vector<Record>& rows = table.rows;
  if (rows.empty()) {
    throw InputError("there are no points");
  }
  auto first =
      options.header == false ? rows.begin() : std::ranges::find_if(rows, &Record::has_value);
  if (first == rows.end()) {
    fail_at(rows.back().line,
            fmt::format("there are no points: {} is not a number", excerpt(rows.back().cells[0])));
  }
  while (first - rows.begin() > 1 && is_point_with_holes(first[-1], *first)) {
    --first;
  }
  std::vector<Record> above(rows.begin(), first);
  rows.erase(rows.begin(), first);

  std::optional<Record> header;
  if (std::optional<Record> merged = take_levels(above, table)) {
    header = std::move(merged);
  } else if (!above.empty() && holds_names(above.back(), table, options)) {
    header = above.back();
    above.pop_back();
  } else if (options.header.value_or(rows[0].cells[0].empty() && counts_from_zero(rows[0], 1))) {
    header = rows.front();
    rows.erase(rows.begin());
    if (rows.empty()) {
      fail_at(header->line, "there are no points below the header");
    }
  } else if (!options.header) {
    refuse_doubtful_start(rows.front(), rows.back());
  }
  if (!header && records.heading && records.heading->width() == rows.front().width()) {
    header = records.heading;
  }

  if (header) {
    table.names = header->cells;
    table.names.resize(header->width());
  } else {
    warn_of_doubtful_points(table, options);
  }
  if (!above.empty()) {
    options.warn(fmt::format("the text on line {}{} is taken as a title", above.back().line,
                             above.size() > 1 ? " and above" : ""));
  }
  make_rectangular(table);
  return table;
}

}  // namespace freesig::io
