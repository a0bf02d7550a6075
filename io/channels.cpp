#include "freesig/io/channels.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "freesig/core/error.hpp"
#include "freesig/core/limits.hpp"
#include "freesig/io/text.hpp"

namespace freesig::io {
namespace {

std::size_t position_of_name(const std::string& wanted, std::string_view option, std::size_t count,
                             const std::vector<std::vector<std::string>>& names) {
  const std::string folded_wanted = folded(trimmed(wanted));
  for (const std::vector<std::string>& row : names) {
    std::vector<std::size_t> matches;
    for (std::size_t j = 0; j < row.size(); ++j) {
      if (folded(row[j]) == folded_wanted) {
        matches.push_back(j);
      }
    }
    if (matches.empty()) {
      continue;
    }
    if (matches.size() > 1) {
      std::erase_if(matches, [&](std::size_t j) { return row[j] != wanted; });
    }
    if (matches.size() != 1) {
      throw InputError(
          fmt::format("{}: several columns are named {}; use a number", option, excerpt(wanted)));
    }
    return matches.front();
  }
  constexpr std::size_t most_listed = 20;
  std::string known;
  for (std::size_t j = 0; !names.empty() && j < std::min(names[0].size(), most_listed); ++j) {
    known += (j == 0 ? ", named " : ", ") + excerpt(names[0][j]);
  }
  throw InputError(fmt::format("{}: there is no column {}; they are 0 to {}{}", option,
                               excerpt(wanted), count - 1, known));
}

void append_range(std::vector<std::size_t>& picked, std::size_t first, std::size_t size) {
  require_at_most(static_cast<double>(picked.size() + size), limits::channels,
                  "the number of channels");
  picked.resize(picked.size() + size);
  std::iota(picked.end() - static_cast<std::ptrdiff_t>(size), picked.end(), first);
}

}  // namespace

std::vector<std::size_t> find_columns(const std::vector<std::string>& wanted,
                                      std::string_view option, std::size_t count,
                                      const std::vector<std::vector<std::string>>& names) {
  std::vector<std::size_t> picked;
  for (const std::string& item : wanted) {
    const std::vector<std::string_view> ends = split(trimmed(item), '-');
    const std::optional<std::size_t> first = whole_number(ends.front());
    const std::optional<std::size_t> last = whole_number(ends.back());
    if (ends.size() <= 2 && first && last && *first <= *last && *last < count) {
      append_range(picked, *first, *last - *first + 1);
    } else {
      append_range(picked, position_of_name(item, option, count, names), 1);
    }
  }
  return picked;
}

std::size_t find_time_column(const std::vector<std::size_t>& named) {
  if (named.size() != 1) {
    throw InputError("--times takes one column, not a range");
  }
  return named[0];
}

std::vector<std::size_t> pick_channels(std::size_t count, const ReadOptions& options) {
  std::vector<std::size_t> picked = find_columns(options.columns, "--columns", count, {});
  if (picked.empty()) {
    append_range(picked, 0, count);
  }
  if (options.times) {
    const std::size_t times =
        find_time_column(find_columns({*options.times}, "--times", count, {}));
    std::erase(picked, times);
    picked.push_back(times);
  }
  return picked;
}

std::string as_ranges(const std::vector<std::size_t>& columns) {
  std::string text;
  for (std::size_t first = 0, last = 0; first < columns.size(); first = ++last) {
    while (last + 1 < columns.size() && columns[last + 1] == columns[last] + 1) {
      ++last;
    }
    text += fmt::format("{}{}", first == 0 ? "" : ",", columns[first]);
    text += last > first ? fmt::format("-{}", columns[last]) : "";
  }
  return text;
}

bool looks_transposed(std::size_t points, std::size_t channels, bool starts_at_origin) {
  constexpr std::size_t many = 8;
  return !starts_at_origin && channels > 2 * points && (points == 1 || channels >= many);
}

void refuse_if_transposed(std::size_t points, std::size_t channels, bool starts_at_origin,
                          const ReadOptions& options) {
  if (!options.transpose && options.columns.empty() && options.layout != Layout::path &&
      looks_transposed(points, channels, starts_at_origin)) {
    throw InputError(
        fmt::format("{} point{} in {} channels looks transposed; give --transpose if each column "
                    "is a point, or --no-transpose if each row is",
                    points, points == 1 ? "" : "s", channels));
  }
}

}  // namespace freesig::io
