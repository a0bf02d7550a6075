#include "freesig/io/long_table.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>

#include "freesig/core/error.hpp"
#include "freesig/io/cells.hpp"
#include "freesig/io/channels.hpp"
#include "freesig/io/text.hpp"

namespace freesig::io {
namespace {

bool is_series_name(std::string_view name) {
  if (const std::vector<std::string> words = words_of(name);
      !words.empty() && words.back() == "id") {
    return !is_one_of(bare_name(name),
                      {"rowid", "readingid", "timeid", "dimid", "classid", "labelid"});
  }
  std::string stem = bare_name(name);
  for (const std::string_view ending :
       {"id", "idx", "index", "no", "nr", "num", "number", "name"}) {
    if (stem.size() > ending.size() && stem.ends_with(ending)) {
      stem.resize(stem.size() - ending.size());
      break;
    }
  }
  return is_one_of(stem, {"name",     "uid",        "unique", "series",   "timeseries", "case",
                          "instance", "instances",  "sample", "item",     "path",       "track",
                          "traj",     "trajectory", "seq",    "sequence", "subject",    "patient",
                          "entity",   "group",      "run",    "trial",    "episode",    "ticker",
                          "symbol",   "participant"}) ||
         bare_name(name) == "tsid";
}

// Names and whole numbers, as against measurements.
bool could_be_key(const Table& table, std::size_t column) {
  return std::ranges::all_of(table.rows, [column](const Record& row) {
    const std::string& cell = row.cells[column];
    return !looks_numeric(cell) || class_number(cell) || whole_number(cell);
  });
}

std::vector<Positions> rows_by(const Table& table, const Positions& keys) {
  std::vector<Positions> groups;
  std::unordered_map<std::string, std::size_t> known;
  for (std::size_t i = 0; i < table.rows.size(); ++i) {
    std::string key;
    for (const std::size_t column : keys) {
      key += table.rows[i].cells[column] + '\0';
    }
    const std::size_t group = known.try_emplace(key, groups.size()).first->second;
    groups.resize(known.size());
    groups[group].push_back(i);
  }
  return groups;
}

bool clock_rises_in_each(const Table& table, const Clock& clock,
                         const std::vector<Positions>& groups, Ties ties) {
  return std::ranges::all_of(
      groups, [&](const Positions& rows) { return rises(clock.stamps(table, rows), ties); });
}

bool start_together(const Table& table, const Clock& clock, const std::vector<Positions>& groups) {
  return std::ranges::all_of(groups, [&](const Positions& rows) {
    return table.rows[rows[0]].cells[clock.column] == table.rows[0].cells[clock.column];
  });
}

// Whether time runs forwards only once `key` divides the series further.
bool restarts_clock(const Table& table, const Grouping& grouping, std::size_t key,
                    const Clock& clock) {
  if (key == clock.column || key == clock.time_of_day || !could_be_key(table, key)) {
    return false;
  }
  Positions keys = grouping.keys;
  keys.push_back(key);
  const std::vector<Positions> groups = rows_by(table, keys);
  if (groups.size() == grouping.rows.size() || 2 * groups.size() > table.rows.size()) {
    return false;
  }
  // One path may have a time twice, so ties point to interleaved series only from a common start.
  const Ties ties = start_together(table, clock, groups) ? Ties::refused : Ties::allowed;
  return !clock_rises_in_each(table, clock, grouping.rows, ties) &&
         clock_rises_in_each(table, clock, groups, Ties::refused);
}

void refuse_unnamed_series(const Table& table, const Grouping& grouping, const Positions& chosen) {
  const auto refuse = [&](std::size_t key, std::size_t clock) {
    Positions keys = grouping.keys;
    keys.push_back(key);
    throw InputError(fmt::format(
        "{} starts again for each value of {}; give --series {} if that column tells several "
        "series apart, or --layout path if the rows are one path",
        table.describe(clock), table.describe(key), as_ranges(keys)));
  };
  const auto is_free = [&chosen](std::size_t j) { return std::ranges::count(chosen, j) == 0; };
  if (is_free(0) && table.names.empty() && starts_like_long_table(table)) {
    refuse(0, 1);
  }
  if (const std::optional<Clock> clock = find_clock(table, chosen, true)) {
    for (std::size_t key = 0; key < table.width(); ++key) {
      if (is_free(key) && restarts_clock(table, grouping, key, *clock)) {
        refuse(key, clock->column);
      }
    }
  }
}

Positions usual_keys(const Table& table, const Positions& chosen) {
  Positions keys;
  for (std::size_t j = 0; j < table.width() && table.width() > 1; ++j) {
    if (is_series_name(table.name(j)) && std::ranges::count(chosen, j) == 0 &&
        could_be_key(table, j) && rows_by(table, {j}).size() < table.rows.size()) {
      keys.push_back(j);
    }
  }
  if (keys.size() > 1) {
    const std::size_t finest = rows_by(table, keys).size();
    if (std::ranges::any_of(keys, [&](std::size_t j) {
          const std::size_t count = rows_by(table, {j}).size();
          return count > 1 && count < finest;
        })) {
      throw InputError(fmt::format(
          "{} and {} could each tell the series apart; give --series {} for every combination, or "
          "name one column",
          table.describe(keys[0]), table.describe(keys[1]), as_ranges(keys)));
    }
  }
  return keys;
}

}  // namespace

Grouping group_rows(const Table& table, const Positions& chosen, const ReadOptions& options) {
  Positions keys;
  if (!options.series.empty()) {
    keys = table.find_columns(options.series, "--series");
  } else if (options.layout != Layout::path) {
    keys = usual_keys(table, chosen);
  }
  for (const Record& row : table.rows) {
    for (const std::size_t key : keys) {
      if (row.cells[key].empty()) {
        fail_at(row.line, table.describe(key) +
                              " is empty, so the row belongs to no series; fill it, or give "
                              "--layout path if the rows are one path");
      }
    }
  }
  Grouping grouping{keys, rows_by(table, keys)};
  if (options.series.empty() && options.layout != Layout::path) {
    refuse_unnamed_series(table, grouping, chosen);
  }
  return grouping;
}

std::optional<std::size_t> find_label_column(const Table& table, const Grouping& grouping,
                                             const ReadOptions& options) {
  const auto is_constant = [&](std::size_t column) {
    return std::ranges::all_of(grouping.rows, [&](const Positions& rows) {
      return std::ranges::all_of(rows, [&](std::size_t i) {
        return table.rows[i].cells[column] == table.rows[rows[0]].cells[column];
      });
    });
  };
  if (options.label) {
    const std::size_t column = table.find_columns({*options.label}, "--label").front();
    if (!is_constant(column)) {
      throw InputError(table.describe(column) + " changes within a series, so it is no label");
    }
    return column;
  }
  for (std::size_t column = 0; column < table.width() && !grouping.keys.empty(); ++column) {
    if (is_label_name(table.name(column)) && is_constant(column)) {
      return column;
    }
  }
  return std::nullopt;
}

bool starts_like_long_table(const Table& table) {
  return table.width() > 2 && restarts_clock(table, {{}, rows_by(table, {})}, 0, Clock{1}) &&
         start_together(table, Clock{1}, rows_by(table, {0}));
}

}  // namespace freesig::io
