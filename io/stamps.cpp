#include "freesig/io/stamps.hpp"

#pragma GCC diagnostic push
#ifndef __clang__
// A failed %S reads a value that was never set, so no format here has %S.
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif
#include <date/date.h>
#include <date/tz.h>
#pragma GCC diagnostic pop

#include <algorithm>
#include <array>
#include <charconv>
#include <chrono>
#include <map>
#include <sstream>
#include <stdexcept>

#include "freesig/io/cells.hpp"
#include "freesig/io/text.hpp"

namespace freesig::io {
namespace {

using Seconds = std::chrono::duration<long double>;

struct Parsed {
  date::fields<std::chrono::seconds> fields;
  std::chrono::minutes offset{};
  std::string_view rest;
};

// Matches a format at the start of the text, up to the end of a word.
std::optional<Parsed> parse_start(std::string_view text, const char* format) {
  thread_local std::istringstream stream;  // Making a stream costs more than parsing.
  stream.clear();
  stream.str(std::string(text));
  Parsed parsed;
  date::from_stream(stream, format, parsed.fields, static_cast<std::string*>(nullptr),
                    &parsed.offset);
  if (stream.fail()) {
    return std::nullopt;
  }
  const std::size_t end = stream.eof() ? text.size() : static_cast<std::size_t>(stream.tellg());
  parsed.rest = text.substr(end);
  if (!parsed.rest.empty() && (is_digit(text[end]) || text[end] == ':' ||
                               (is_letter(text[end - 1]) && is_letter(text[end])))) {
    return std::nullopt;
  }
  return parsed;
}

// "Tue, 2nd Jan. 2024" becomes "2-jan-2024", so that a format need not list the punctuation.
std::string plain_date(std::string_view text) {
  static const std::map<std::string_view, std::string_view> spellings{
      {"t", ""},  {"at", ""},    {"st", ""},    {"nd", ""},    {"rd", ""},
      {"th", ""}, {"q1", "jan"}, {"q2", "apr"}, {"q3", "jul"}, {"q4", "oct"}};
  const std::vector<std::string> words = words_of(text);
  std::string plain;
  for (std::size_t k = 0; k < words.size(); ++k) {
    // Three letters tell a month, in "Sept" and "Januar" too.
    std::string word = is_letter(words[k][0]) ? words[k].substr(0, 3) : words[k];
    if (word == "q" && k + 1 < words.size()) {
      word += words[++k];
    }
    if (const auto found = spellings.find(word); found != spellings.end()) {
      word = found->second;
    }
    if (!word.empty() && !(is_letter(word[0]) && parse_start(word, "%a"))) {
      plain += (plain.empty() ? "" : "-") + word;
    }
  }
  return plain;
}

std::optional<date::local_days> read_day(const std::string& plain, DateOrder order) {
  struct Form {
    const char* day_first;
    const char* month_first = day_first;
    // Supplies the fields that the text lacks.
    const char* completion = "";
  };
  static constexpr auto forms = std::to_array<Form>({{"%Y-%m-%d"},
                                                     {"%d-%m-%Y", "%m-%d-%Y"},
                                                     {"%d-%m-%y", "%m-%d-%y"},
                                                     {"%d-%b-%Y"},
                                                     {"%d-%b-%y"},
                                                     {"%b-%d-%Y"},
                                                     {"%b-%d-%y"},
                                                     {"%Y-%b-%d"},
                                                     {"%Y-%m/%d", "%Y-%m/%d", "/1"},
                                                     {"%m-%Y/%d", "%m-%Y/%d", "/1"},
                                                     {"%Y-%b/%d", "%Y-%b/%d", "/1"},
                                                     {"%b-%Y/%d", "%b-%Y/%d", "/1"},
                                                     {"%b-%y/%d", "%b-%d/%y", "/04"},
                                                     {"%d-%b/%y", "%y-%b/%d", "/04"},
                                                     {"%G-w-%V/%u", "%G-w-%V/%u", "/1"},
                                                     {"%Y%m%d"}});
  // %Y takes fewer than four digits too, and would read 31-12-23 as the year 31.
  constexpr date::year first_year{1000};
  for (const Form& form : forms) {
    const std::string text = plain + form.completion;
    const std::optional<Parsed> parsed =
        parse_start(text, order == DateOrder::day_first ? form.day_first : form.month_first);
    if (parsed && parsed->rest.empty() && parsed->fields.ymd.ok() &&
        parsed->fields.ymd.year() >= first_year) {
      return date::local_days(parsed->fields.ymd);
    }
  }
  return std::nullopt;
}

// Where "hh:mm" starts, or "hhmmss" after a T, or the end of the text.
std::size_t start_of_time(std::string_view text) {
  constexpr std::size_t year_digits = 4;
  const std::size_t colon = text.find(':');
  if (colon != std::string_view::npos && colon > 0) {
    const std::size_t start = text.find_last_not_of("0123456789", colon - 1) + 1;
    return start > 0 && colon - start == year_digits ? colon + 1 : start;
  }
  const std::size_t mark = text.find('T', 1);
  return mark != std::string_view::npos && is_digit(text[mark - 1]) ? mark + 1 : text.size();
}

// Removes the seconds from "hh:mm:ss.f", "hhmmss.f" or a stopwatch's "mm:ss.f", and gives them.
Seconds take_seconds(std::string& time) {
  const auto after_digits = [&time](std::size_t from) {
    return std::min(time.find_first_not_of("0123456789", from), time.size());
  };
  constexpr std::size_t hhmm = 4;
  std::size_t end_of_minutes = std::min(after_digits(0), hhmm);
  if (time[after_digits(0)] == ':') {
    if (time[after_digits(after_digits(0) + 1)] == '.') {
      time.insert(0, "0:");
    }
    end_of_minutes = after_digits(after_digits(0) + 1);
  }
  const std::size_t start = end_of_minutes + (time[end_of_minutes] == ':' ? 1 : 0);
  if (!is_digit(time[start])) {
    return {};
  }
  double seconds = 0;
  const char* const end =
      std::from_chars(&time[start], time.data() + time.size(), seconds, std::chars_format::fixed)
          .ptr;
  time.erase(end_of_minutes, end - &time[end_of_minutes]);
  return Seconds(seconds);
}

std::optional<Parsed> read_hours_and_minutes(std::string_view text) {
  for (const char* format : {"%I:%M %p", "%6H:%M", "%H%M"}) {
    if (const std::optional<Parsed> parsed = parse_start(text, format)) {
      return parsed;
    }
  }
  return std::nullopt;
}

std::optional<std::chrono::minutes> fixed_offset(std::string_view zone) {
  // The zone database has no index of abbreviations. These are the ones that come in pairs.
  static const std::map<std::string_view, int> hours{
      {"Z", 0},    {"UTC", 0},  {"GMT", 0},  {"WET", 0},  {"WEST", 1},  {"BST", 1},  {"CET", 1},
      {"CEST", 2}, {"EET", 2},  {"EEST", 3}, {"EST", -5}, {"EDT", -4},  {"CST", -6}, {"CDT", -5},
      {"MST", -7}, {"MDT", -6}, {"PST", -8}, {"PDT", -7}, {"AEST", 10}, {"AEDT", 11}};
  if (const auto found = hours.find(zone); found != hours.end()) {
    return std::chrono::hours(found->second);
  }
  zone.remove_prefix(zone.starts_with("UTC") || zone.starts_with("GMT") ? 3 : 0);
  if (zone.find_first_of("+-") != 0 || !whole_number(zone.substr(1, 1))) {
    return std::nullopt;
  }
  const bool has_no_colon = zone.size() > 3 && whole_number(zone.substr(1, 3));
  const std::optional<Parsed> parsed = parse_start(zone, has_no_colon ? "%z" : "%Ez");
  return parsed ? std::optional(parsed->offset) : std::nullopt;
}

const date::time_zone* named_zone(std::string_view name) {
  try {
    return name.find('/') == std::string_view::npos ? nullptr : date::locate_zone(name);
  } catch (const std::runtime_error&) {  // The library's way of saying that there is none.
    return nullptr;
  }
}

Moment in_zone(Seconds local, std::string_view zone) {
  const auto at = [local](auto first_offset, auto second_offset) {
    return Moment{(local - first_offset).count(), (local - second_offset).count(), "UTC"};
  };
  if (const std::optional<std::chrono::minutes> offset = fixed_offset(zone)) {
    return at(*offset, *offset);
  }
  if (const date::time_zone* rules = named_zone(zone)) {
    const date::local_info info =
        rules->get_info(date::local_seconds(std::chrono::floor<std::chrono::seconds>(local)));
    return at(info.first.offset,
              (info.result == date::local_info::ambiguous ? info.second : info.first).offset);
  }
  return {local.count(), local.count(), std::string(zone)};
}

}  // namespace

std::optional<Moment> read_moment(std::string_view text, DateOrder order) {
  constexpr std::size_t longest = 100;
  if (text.size() > longest || std::ranges::none_of(text, is_digit)) {
    return std::nullopt;
  }
  const std::size_t start = start_of_time(text);
  std::string day = plain_date(text.substr(0, start));
  if (looks_numeric(text) && text.find('/') != std::string_view::npos &&
      text.size() <= std::string_view("12/24").size()) {
    // A month with a short year or with a day. Only as a fraction, since 3-5 may be a range.
    day = order == DateOrder::day_first ? "1-" + day : day + "-04";
  }
  std::string time(text.substr(start));
  std::ranges::replace(time, ',', '.');
  if (const std::size_t dotted = time.find(".m."); dotted != std::string::npos) {
    time.replace(dotted, 3, "m");
  }

  Seconds local{};
  std::string_view zone;
  if (!time.empty()) {
    constexpr Seconds longest_minute{61};
    local = take_seconds(time);
    const std::optional<Parsed> parsed = read_hours_and_minutes(time);
    if (!parsed || local >= longest_minute) {
      return std::nullopt;
    }
    local += parsed->fields.tod.to_duration();
    zone = trimmed(parsed->rest);
    // C's asctime puts the year last.
    if (const std::size_t last = zone.rfind(' ') + 1; whole_number(zone.substr(last))) {
      day += "-" + std::string(zone.substr(last));
      zone = trimmed(zone.substr(0, last));
    }
  }
  if (!day.empty() || time.empty()) {
    const std::optional<date::local_days> days = read_day(day, order);
    if (!days) {
      return std::nullopt;
    }
    local += days->time_since_epoch();
  }
  Moment moment = in_zone(local, zone);
  moment.has_date = !day.empty();
  moment.has_time = !time.empty();
  return moment;
}

std::optional<Moment> read_moment(std::string_view text) {
  const std::optional<Moment> moment = read_moment(text, DateOrder::day_first);
  return moment ? moment : read_moment(text, DateOrder::month_first);
}

bool is_date(std::string_view cell) { return !looks_numeric(cell) && read_moment(cell); }

}  // namespace freesig::io
