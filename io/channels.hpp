#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "freesig/io/read.hpp"

namespace freesig::io {

/// The positions, among `count`, of the names, numbers and ranges that `option` was given. Each row
/// of `names` has an entry for each position, and the first row that knows a name decides.
std::vector<std::size_t> find_columns(const std::vector<std::string>& wanted,
                                      std::string_view option, std::size_t count,
                                      const std::vector<std::vector<std::string>>& names);

/// The one column among those that --times names.
std::size_t find_time_column(const std::vector<std::size_t>& named);

/// The unnamed channels that options.columns asks for, or all `count` if it is empty, and last any
/// that holds the times.
std::vector<std::size_t> pick_channels(std::size_t count, const ReadOptions& options);

/// "1-3,5", as --columns takes it.
std::string as_ranges(const std::vector<std::size_t>& columns);

/// Whether an array with unnamed channels more likely has its axes the other way round.
bool looks_transposed(std::size_t points, std::size_t channels, bool starts_at_origin);

/// Refuses such an array, unless the options say which way round it is.
void refuse_if_transposed(std::size_t points, std::size_t channels, bool starts_at_origin,
                          const ReadOptions& options);

}  // namespace freesig::io
