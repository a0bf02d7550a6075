#pragma once

#include <cstddef>
#include <functional>
#include <string_view>
#include <vector>

#include "freesig/core/path.hpp"
#include "freesig/io/cells.hpp"
#include "freesig/io/read.hpp"

// Which points of a series with missing values make its path.
namespace freesig::io {

/// The positions of the points to read. If the series `may_be_padded`, points at its end with no
/// value at all are padding. Any other point with a hole is left out under Missing::skip, and
/// otherwise kept for the caller to refuse.
std::vector<std::size_t> points_to_read(
    std::size_t points, std::size_t channels,
    const std::function<bool(std::size_t point, std::size_t channel)>& is_hole, Missing missing,
    bool may_be_padded);

/// A series that one line of a file spells out, channel by channel.
struct SeriesLine {
  std::size_t line = 0;
  std::vector<std::vector<std::string_view>> channels = {};
  bool may_be_padded = false;
  NumberStyle style = {};

  /// The path of the channels that the options pick, which must be of one length.
  [[nodiscard]] Path path(const ReadOptions& options) const;
};

}  // namespace freesig::io
