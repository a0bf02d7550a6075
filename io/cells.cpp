#include "freesig/io/cells.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "freesig/core/error.hpp"
#include "freesig/io/text.hpp"

namespace freesig::io {
namespace {

constexpr std::string_view typeset_minus = "\xE2\x88\x92";

std::string_view without_sign(std::string_view cell) {
  if (cell.starts_with(typeset_minus)) {
    return cell.substr(typeset_minus.size());
  }
  return cell.substr(cell.starts_with('-') || cell.starts_with('+') ? 1 : 0);
}

// "1,234,567", but neither "0,123" nor "1,23".
bool is_in_thousands(std::string_view digits, char mark) {
  const std::vector<std::string_view> groups = split(digits, mark);
  return groups.size() > 1 && whole_number(groups[0]) && groups[0].size() <= 3 &&
         groups[0][0] != '0' && std::all_of(groups.begin() + 1, groups.end(), [](auto group) {
           return group.size() == 3 && whole_number(group);
         });
}

std::optional<Rational> number_in_style(std::string_view cell, NumberStyle style) {
  const char other_mark = style.decimal_mark == '.' ? ',' : '.';
  std::string text(cell);
  if (text.starts_with(typeset_minus)) {
    text.replace(0, typeset_minus.size(), "-");
  }
  if (text.find(other_mark) != std::string::npos) {
    const std::vector<std::string_view> parts = split(without_sign(text), style.decimal_mark);
    if (!style.grouped || !is_in_thousands(parts[0], other_mark) ||
        (parts.size() > 1 && parts[1].find(other_mark) != std::string_view::npos)) {
      return std::nullopt;
    }
    std::erase(text, other_mark);
  }
  std::ranges::replace(text, ',', '.');
  return Rational::try_parse(text);
}

}  // namespace

bool looks_numeric(std::string_view cell) {
  cell = without_sign(cell);
  const std::size_t end = cell.find_first_of("eE/");
  const std::string_view mantissa = cell.substr(0, end);
  const std::string_view rest =
      end == std::string_view::npos ? "0" : without_sign(cell.substr(end + 1));
  const auto commas = std::ranges::count(mantissa, ',');
  const auto points = std::ranges::count(mantissa, '.');
  const auto digits = std::ranges::count_if(mantissa, is_digit);
  if (digits == 0 || digits + commas + points != std::ssize(mantissa) || mantissa.ends_with(',') ||
      rest.empty() || !std::ranges::all_of(rest, is_digit)) {
    return false;
  }
  return commas + points <= 1 || is_in_thousands(split(mantissa, '.')[0], ',') ||
         is_in_thousands(split(mantissa, ',')[0], '.');
}

bool is_missing_mark(std::string_view cell) {
  constexpr auto marks = std::to_array<std::string_view>(
      {"nan", "inf", "infinity", "na", "n/a", "<na>", "null", "none", "?", "#n/a", "#div/0!",
       "#value!", "#ref!", "#num!", "#name?", "#null!", "#nv"});
  constexpr std::size_t longest = 9;
  return cell == "-" || (cell.size() <= longest &&
                         std::ranges::find(marks, folded(without_sign(cell))) != marks.end());
}

bool is_value(std::string_view cell) { return looks_numeric(cell) || is_missing_mark(cell); }

bool is_hole(std::string_view cell) {
  return cell.empty() || (!is_digit(cell.back()) && is_missing_mark(cell) &&
                          !folded(without_sign(cell)).starts_with("inf"));
}

bool is_zero(std::string_view cell) { return class_number(cell) == 0; }

std::optional<long> class_number(std::string_view cell) {
  constexpr double largest = 1e9;
  cell.remove_prefix(cell.starts_with('+') ? 1 : 0);
  std::string text(cell);
  std::ranges::replace(text, ',', '.');
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  const bool whole = error == std::errc() && end == text.data() + text.size() &&
                     std::abs(value) < largest && value == std::trunc(value);
  return whole ? std::optional(static_cast<long>(value)) : std::nullopt;
}

bool could_be_grouped(std::string_view cell, char mark) {
  return is_in_thousands(without_sign(cell), mark);
}

Rational read_number(std::string_view cell, NumberStyle style, std::size_t line,
                     std::string_view place) {
  try {
    if (std::optional<Rational> value = number_in_style(cell, style)) {
      return std::move(*value);
    }
  } catch (const LimitError& error) {
    throw LimitError(fmt::format("line {}: {}: {}", line, excerpt(cell), error.what()));
  }
  if (cell.empty() || is_missing_mark(cell)) {
    fail_at(
        line,
        fmt::format("{} {}; {}, or leave the channel out with --columns", place,
                    cell.empty() ? "is empty" : "holds " + excerpt(cell) + ", not a finite number",
                    is_hole(cell) ? "fill the hole, leave such points out with --missing skip"
                                  : "remove the point"));
  }
  fail_at(line, fmt::format("{} holds {}, which is not a number", place, excerpt(cell)));
}

}  // namespace freesig::io
