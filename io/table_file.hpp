#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "freesig/core/path.hpp"
#include "freesig/io/cells.hpp"
#include "freesig/io/columns.hpp"
#include "freesig/io/long_table.hpp"
#include "freesig/io/read.hpp"
#include "freesig/io/records.hpp"
#include "freesig/io/table.hpp"

namespace freesig::io {

/// Delimited text with one point a row: one path, or a long table of several. docs/formats.md has
/// the rules.
class TableFile {
 public:
  TableFile(Records records, const ReadOptions& options);

  [[nodiscard]] std::size_t size() const { return grouping_.rows.size(); }
  [[nodiscard]] Path path(std::size_t position, const ReadOptions& options) const;
  /// For a long table, its labels or else the names of its series.
  [[nodiscard]] std::vector<std::string> labels() const;

 private:
  [[nodiscard]] Positions default_channels(const ReadOptions& options) const;

  Table table_;
  Grouping grouping_;
  std::optional<std::size_t> label_;
  std::optional<Clock> clock_;
  /// With the times, if those are asked for and are numbers.
  Positions channels_;
  bool has_dated_times_ = false;
  NumberStyle style_;
};

}  // namespace freesig::io
