// The last stage of reading a table: which columns are channels, and which rows make each path.

#include "freesig/io/table_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <functional>

#include "freesig/core/error.hpp"
#include "freesig/io/channels.hpp"
#include "freesig/io/holes.hpp"
#include "freesig/io/number_style.hpp"
#include "freesig/io/text.hpp"

namespace freesig::io {
namespace {

bool is_margin(const Table& table, std::size_t column) {
  return table.name(column).empty() && std::ranges::all_of(table.rows, [column](const Record& row) {
           return row.cells[column].empty();
         });
}

bool counts_rows(const Table& table, std::size_t column) {
  std::size_t expected = table.rows.front().cells[column] == "0" ? 0 : 1;
  return std::ranges::all_of(
      table.rows, [&](const Record& row) { return whole_number(row.cells[column]) == expected++; });
}

// With no --columns, every column must plainly be a channel.
void refuse_foreign_columns(const Table& table, const std::vector<std::size_t>& columns,
                            const ReadOptions& options) {
  const auto is_foreign = [&table](std::size_t j) { return !foreign_content(table, j).empty(); };
  if (const auto found = std::ranges::find_if(columns, is_foreign); found != columns.end()) {
    std::vector<std::size_t> others = columns;
    std::erase_if(others, is_foreign);
    const Record& top = table.rows.front();
    const std::string_view content = foreign_content(table, *found);
    const bool could_be_labels = *found == 0 && (content == "text" || content == "class labels");
    fail_at(
        top.line,
        fmt::format("{} holds {} ({}); {}{}", table.describe(*found), content,
                    excerpt(top.cells[*found]),
                    could_be_labels
                        ? "if each row is a label and a series, give --layout ucr, and otherwise "
                        : "",
                    "choose the channels with --columns " +
                        (others.empty() ? std::to_string(*found) : as_ranges(others))));
  }
  constexpr std::size_t telling_length = 5;
  if (columns.size() > 1 && table.rows.size() >= telling_length && table.name(columns[0]).empty() &&
      counts_rows(table, columns[0])) {
    options.warn(table.describe(columns[0]) +
                 " counts the rows and is used as a channel; choose the channels with --columns");
  }
}

// A row of sums under the points would otherwise be read as one more point.
void refuse_summary_row(const Table& table) {
  constexpr auto labels =
      std::to_array<std::string_view>({"total", "totals", "grand total", "sum", "mean", "average"});
  for (const std::string& cell : table.rows.back().cells) {
    if (std::ranges::count(labels, folded(cell)) > 0) {
      fail_at(table.rows.back().line,
              excerpt(cell) + " marks a summary, not a point; remove the row or start it with #");
    }
  }
}

// Units such as "-" or "%" can pass for the start of the points.
void refuse_units_row(const Table& table, const ReadOptions& options) {
  const Record& top = table.rows.front();
  const auto is_unit = [&options](const std::string& cell, const std::string& below) {
    return looks_numeric(below) &&
           (!is_hole(cell) || (cell == "-" && options.missing == Missing::refuse));
  };
  const auto unit =
      std::ranges::mismatch(top.cells, table.rows.back().cells, std::not_fn(is_unit)).in1;
  if (!table.names.empty() && std::ranges::none_of(top.cells, looks_numeric) &&
      unit != top.cells.end()) {
    fail_at(
        top.line,
        fmt::format(
            "{} is not a number, nor is any cell of this row; if it holds units, start it with #",
            excerpt(*unit)));
  }
}

// Names such as t0, t1, t2, t3 suit points as well as they suit channels.
bool has_numbered_names(const Table& table, const std::vector<std::size_t>& columns) {
  return columns.size() > 3 && std::ranges::all_of(columns, [&](std::size_t j) {
           return without_digits(table.name(j)) == without_digits(table.name(columns[0]));
         });
}

// Channels are matched by position, so x,y against y,x would silently mirror a path.
void refuse_reordered_channels(const Table& table, const std::vector<std::size_t>& columns,
                               std::vector<std::string>& earlier) {
  std::vector<std::string> names(columns.size());
  std::ranges::transform(columns, names.begin(),
                         [&](std::size_t j) { return folded(table.names[j]); });
  if (earlier.empty()) {
    earlier = names;
  }
  const auto sorted = [](std::vector<std::string> list) {
    std::ranges::sort(list);
    return list;
  };
  if (names != earlier && sorted(names) == sorted(earlier)) {
    const auto [here, there] = std::ranges::mismatch(names, earlier);
    throw InputError(fmt::format(
        "this file has {} where an earlier one has {}; name the channels in order with --columns",
        excerpt(*here), excerpt(*there)));
  }
}

// With --transpose each row is a channel, and may start with its name. A header names the points.
Table transposed_table(Records records) {
  if (records.rows.size() > 1 && !records.rows.front().has_value()) {
    records.rows.erase(records.rows.begin());
  }
  if (records.rows.empty()) {
    throw InputError("there are no points");
  }
  Table table{records.delimiter, {}, {}};
  const Record& first = records.rows.front();
  const std::size_t start =
      looks_numeric(first.cells[0]) || is_missing_mark(first.cells[0]) ? 0 : 1;
  table.rows.resize(first.width() - start, Record{first.line, {}});
  for (const Record& row : records.rows) {
    if (row.width() != first.width() || table.rows.empty()) {
      fail_at(row.line, fmt::format("with --transpose each row is a channel, but this one has {} "
                                    "cells and line {} has {} points",
                                    row.width(), first.line, table.rows.size()));
    }
    if (start == 1) {
      table.names.push_back(row.cells[0]);
    }
    for (std::size_t i = 0; i < table.rows.size(); ++i) {
      table.rows[i].cells.push_back(row.cells[start + i]);
    }
  }
  return table;
}

}  // namespace

TableFile::TableFile(Records records, const ReadOptions& options)
    : table_(options.transpose == true ? transposed_table(std::move(records))
                                       : find_table(std::move(records), options)) {
  refuse_units_row(table_, options);
  refuse_summary_row(table_);
  const Positions chosen = table_.find_columns(options.columns, "--columns");
  grouping_ = group_rows(table_, chosen, options);
  label_ = find_label_column(table_, grouping_, options);
  clock_ =
      options.times
          ? clock_at(table_, find_time_column(table_.find_columns({*options.times}, "--times")))
          : find_clock(table_, chosen, !grouping_.keys.empty());
  channels_ = chosen.empty() ? default_channels(options) : chosen;
  if (options.times) {
    std::erase(channels_, clock_->column);
    has_dated_times_ = holds_calendar_dates(table_, *clock_);
    if (channels_.empty()) {
      throw InputError("no column but the times is left to be a channel");
    }
  }
  if (table_.names.empty() || (size() == 1 && has_numbered_names(table_, channels_))) {
    const bool starts_at_origin = std::ranges::all_of(
        channels_, [this](std::size_t j) { return is_zero(table_.rows[0].cells[j]); });
    refuse_if_transposed(table_.rows.size(), channels_.size(), starts_at_origin, options);
  }
  if (!table_.names.empty() && options.channel_names != nullptr && chosen.empty()) {
    refuse_reordered_channels(table_, channels_, *options.channel_names);
  }
  if (options.times && !has_dated_times_) {
    channels_.push_back(clock_->column);
  }
  style_ = number_style(table_, channels_, options);
}

Positions TableFile::default_channels(const ReadOptions& options) const {
  Positions columns = pick_channels(table_.width(), {});
  const bool is_long = !grouping_.keys.empty();
  std::erase_if(columns, [&](std::size_t j) {
    // Beside another clock, a capital T is a temperature.
    const bool is_time = is_long && ((tells_time(table_, j) && table_.name(j) != "T") ||
                                     (clock_ && clock_->column == j));
    if (options.times && (j == clock_->column || j == clock_->time_of_day)) {
      return true;
    }
    return is_margin(table_, j) || std::ranges::count(grouping_.keys, j) > 0 || j == label_ ||
           is_time;
  });
  if (columns.empty()) {
    throw InputError("no column is left to be a channel; choose the channels with --columns");
  }
  if (is_long && !options.times && table_.names.empty() && starts_like_long_table(table_)) {
    throw InputError(
        "column 1 could be the time or a channel; choose the channels with --columns 2" +
        (table_.width() > 3 ? fmt::format("-{}", table_.width() - 1) : ""));
  }
  refuse_foreign_columns(table_, columns, options);
  return columns;
}

Path TableFile::path(std::size_t position, const ReadOptions& options) const {
  Positions rows = grouping_.rows[position];
  if (clock_ && must_reverse(clock_->stamps(table_, rows), options)) {
    std::ranges::reverse(rows);
  }
  const auto is_hole_at = [&](std::size_t i, std::size_t j) {
    return is_hole(table_.rows[rows[i]].cells[channels_[j]]);
  };
  const Positions kept = naming(fmt::format("from line {}", table_.rows[rows[0]].line), [&] {
    return points_to_read(rows.size(), channels_.size(), is_hole_at, options.missing, false);
  });

  std::vector<std::string> places(channels_.size());
  std::ranges::transform(channels_, places.begin(),
                         [this](std::size_t j) { return table_.describe(j); });
  const std::vector<Rational> seconds =
      has_dated_times_ ? seconds_of(clock_->stamps(table_, rows)) : std::vector<Rational>();
  Matrix<Rational> points(kept.size(), channels_.size() + (has_dated_times_ ? 1 : 0));
  for (std::size_t i = 0; i < points.rows(); ++i) {
    const Record& row = table_.rows[rows[kept[i]]];
    for (std::size_t j = 0; j < points.columns(); ++j) {
      points(i, j) = j < channels_.size()
                         ? read_number(row.cells[channels_[j]], style_, row.line, places[j])
                         : seconds[kept[i]];
    }
  }
  return Path(std::move(points));
}

std::vector<std::string> TableFile::labels() const {
  const Positions columns = label_ ? Positions{*label_} : grouping_.keys;
  std::vector<std::string> labels(columns.empty() ? 0 : size());
  for (std::size_t k = 0; k < labels.size(); ++k) {
    for (const std::size_t column : columns) {
      labels[k] +=
          (column == columns[0] ? "" : " ") + table_.rows[grouping_.rows[k][0]].cells[column];
    }
  }
  return labels;
}

}  // namespace freesig::io
