#include "freesig/io/ucr.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <numeric>
#include <set>
#include <span>

#include "freesig/core/error.hpp"
#include "freesig/io/holes.hpp"
#include "freesig/io/long_table.hpp"
#include "freesig/io/number_style.hpp"
#include "freesig/io/text.hpp"

namespace freesig::io {
namespace {

// The archive's shortest series has 15 points.
constexpr std::size_t archive_width = 16;

enum class Likeness { none, slight, strong };

std::span<const Record> below_text(const std::vector<Record>& rows) {
  return {std::ranges::find_if(rows, &Record::has_value), rows.end()};
}

bool has_archive_name(const std::string& file) {
  const std::string stem = std::filesystem::path(file).stem();
  return stem.ends_with("_TRAIN") || stem.ends_with("_TEST");
}

bool has_column_names(const Records& records, std::span<const Record> rows) {
  const std::size_t above = records.rows.size() - rows.size();
  const std::size_t width = rows.front().width();
  return above > 0 ? records.rows[above - 1].width() >= width
                   : records.heading && records.heading->width() == width;
}

bool could_be_long_table(std::span<const Record> rows) {
  Table start;
  for (const Record& row : rows) {
    start.rows.push_back({row.line, {row.cells[0], row.cells[1], ""}});
  }
  return starts_like_long_table(start);
}

// How much more the rows look like labelled series than like points whose first channel is whole.
Likeness likeness(std::span<const Record> rows, const std::set<long>& classes, char delimiter) {
  constexpr long most_classes = 100;
  constexpr std::size_t few_rows = 40;
  std::size_t width = 0;
  bool decimals = false;
  bool fractions = false;
  for (const Record& row : rows) {
    width = std::max(width, row.width());
    for (const std::string& cell : std::span(row.cells).subspan(1)) {
      decimals = decimals || (looks_numeric(cell) && !class_number(cell) &&
                              cell.find_first_of(".,") != std::string::npos);
      fractions = fractions || (cell.find('/') != std::string::npos && looks_numeric(cell));
    }
  }
  if (rows.size() < 2 || width < (delimiter == '\t' && decimals ? 3 : 4) || fractions ||
      *classes.begin() < -1 || *classes.rbegin() > most_classes ||
      std::ranges::all_of(rows[0].cells, is_zero) || could_be_long_table(rows)) {
    return Likeness::none;
  }
  if (classes.size() == rows.size()) {
    return rows.size() < width && decimals && !classes.contains(0) ? Likeness::slight
                                                                   : Likeness::none;
  }
  // The channels of a transposed path often start at 0, so a repeated 0 says little.
  const bool in_classes =
      classes.size() > 1 && (rows.size() >= 2 * classes.size() || !classes.contains(0));
  const bool like_a_data_set = width >= archive_width || (width > 3 && rows.size() <= few_rows);
  return in_classes && decimals && like_a_data_set ? Likeness::strong : Likeness::slight;
}

}  // namespace

bool UcrFile::recognises(const Records& records, const std::string& file, bool one_path_wanted,
                         const ReadOptions& options) {
  if (options.layout != Layout::automatic) {
    return options.layout == Layout::ucr;
  }
  const std::span<const Record> rows = below_text(records.rows);
  if (rows.empty() || options.transpose == true || options.header == true ||
      !options.series.empty() || has_column_names(records, rows)) {
    return false;
  }
  std::set<long> classes;
  for (const Record& row : rows) {
    const std::optional<long> label = class_number(row.cells[0]);
    if (!label || row.cells.size() < 2) {
      return false;
    }
    classes.insert(*label);
  }
  if (has_archive_name(file) && rows[0].cells.size() > 2) {
    return true;
  }
  // Whoever picks columns takes them for channels.
  const Likeness found =
      options.columns.empty() ? likeness(rows, classes, records.delimiter) : Likeness::none;
  if (found == Likeness::slight && !one_path_wanted) {
    throw InputError(
        "column 0 could hold class labels or a channel; give --layout ucr if each row is a label "
        "and a series, --layout path if it is a point, or --transpose if it is a channel");
  }
  if (found == Likeness::strong && records.delimiter != '\t' &&
      rows[0].cells.size() < archive_width) {
    options.warn(
        "each row is read as a class label and a series; give --layout path if it is a point");
  }
  return found == Likeness::strong;
}

UcrFile::UcrFile(Records records, const ReadOptions& options)
    : table_{records.delimiter, {}, std::move(records.rows)} {
  std::vector<Record>& rows = table_.rows;
  const std::size_t above =
      std::max<std::size_t>(rows.size() - below_text(rows).size(), options.header == true ? 1 : 0);
  if (above >= rows.size()) {
    throw InputError("there are no series");
  }
  rows.erase(rows.begin(), rows.begin() + static_cast<std::ptrdiff_t>(above));

  std::size_t width = 0;
  for (const Record& row : rows) {
    if (row.width() < 2) {
      fail_at(row.line, "no series follows the label " + excerpt(row.cells[0]));
    }
    width = std::max(width, row.width());
  }
  std::vector<std::size_t> columns(width - 1);
  std::iota(columns.begin(), columns.end(), 1);
  style_ = number_style(table_, columns, options);
}

Path UcrFile::path(std::size_t position, const ReadOptions& options) const {
  const Record& row = table_.rows[position];
  const std::vector<std::string_view> values(row.cells.begin() + 1, row.cells.end());
  return SeriesLine{row.line, {values}, true, style_}.path(options);
}

std::vector<std::string> UcrFile::labels() const {
  std::vector<std::string> labels;
  for (const Record& row : table_.rows) {
    // The archive's older files write the label 1 as 1.0000000e+00.
    const std::optional<long> number = class_number(row.cells[0]);
    labels.push_back(number ? std::to_string(*number) : row.cells[0]);
  }
  return labels;
}

}  // namespace freesig::io
