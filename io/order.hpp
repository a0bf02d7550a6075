#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "freesig/io/read.hpp"

// A path depends on the order of its points, so their time stamps must run forwards.
namespace freesig::io {

struct Stamp {
  std::size_t line = 0;
  std::string text;
};

struct Stamps {
  /// "column 0 ('Day')", for a message.
  std::string place;
  /// Whether a stamp such as 1.2024 is a number, and not a month.
  bool may_be_numbers = true;
  std::vector<Stamp> list = {};
};

/// Whether the points are to be reversed, which needs options.oldest_first. Stamps that are out of
/// order or cannot be read are refused, unless options.keep_order.
bool must_reverse(const Stamps& stamps, const ReadOptions& options);

/// The seconds from the first date to each, to the nanosecond. Dates that run forwards both with
/// the day first and with the month first are refused, unless that makes no difference.
std::vector<Rational> seconds_of(const Stamps& stamps);

enum class Ties { allowed, refused };

/// Whether the stamps can be read and run forwards.
bool rises(const Stamps& stamps, Ties ties);

}  // namespace freesig::io
