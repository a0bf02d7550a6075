#pragma once

#include <optional>
#include <string>
#include <string_view>

// What moment a time stamp stands for.
namespace freesig::io {

struct Moment {
  /// Seconds from 1970. The two differ in the hour that a named zone's clocks go through twice.
  long double earliest = 0;
  long double latest = 0;
  /// "UTC" if the offset is known, otherwise the zone as written, or nothing. Moments can be
  /// compared only if they agree in this.
  std::string zone = {};
  bool has_date = true;
  bool has_time = true;
};

/// The two readings of a date such as 01/02/2024.
enum class DateOrder { day_first, month_first };

/// Reads a date, a time of day or both, in digits or with an English month.
std::optional<Moment> read_moment(std::string_view text, DateOrder order);
/// The same, in whichever order fits.
std::optional<Moment> read_moment(std::string_view text);

/// Whether the cell is a time stamp that could not also be a number.
bool is_date(std::string_view cell);

}  // namespace freesig::io
