#include "freesig/io/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <climits>
#include <clocale>
#include <cwchar>
#include <cwctype>

#include "freesig/core/cancellation.hpp"
#include "freesig/core/error.hpp"
#include "freesig/core/limits.hpp"

namespace freesig::io {

std::vector<Line> split_lines(std::string_view bytes) {
  if (bytes.find('\0') != std::string_view::npos) {
    throw InputError(
        "this is neither UTF-8 text nor .npy; save UTF-16 text or a workbook as UTF-8 CSV, and "
        "unpack an archive");
  }
  if (constexpr std::string_view mark = "\xEF\xBB\xBF"; bytes.starts_with(mark)) {
    bytes.remove_prefix(mark.size());
  }
  require_memory(static_cast<double>(std::ranges::count(bytes, '\n')) * 2 * sizeof(Line),
                 "reading the lines", "split the file");
  std::vector<Line> lines;
  while (!bytes.empty()) {
    cancellation_point();
    const std::string_view text(
        bytes.begin(), std::ranges::find_if(bytes, [](char c) { return c == '\n' || c == '\r'; }));
    lines.push_back({lines.size() + 1, text});
    if (text.size() > limits::line_length) {
      throw LimitError(fmt::format("line {} is longer than the limit of {} bytes", lines.size(),
                                   limits::line_length));
    }
    bytes.remove_prefix(text.size());
    bytes.remove_prefix(bytes.starts_with("\r\n") ? 2 : std::min<std::size_t>(1, bytes.size()));
  }
  return lines;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (std::size_t end = 0; (end = text.find(separator)) != std::string_view::npos;) {
    parts.push_back(text.substr(0, end));
    text.remove_prefix(end + 1);
  }
  parts.push_back(text);
  return parts;
}

std::string_view trimmed(std::string_view text) {
  using namespace std::string_view_literals;
  for (std::size_t before = 0; before != text.size();) {
    before = text.size();
    for (const std::string_view blank : {" "sv, "\t"sv, "\xC2\xA0"sv}) {
      text.remove_prefix(text.starts_with(blank) ? blank.size() : 0);
      text.remove_suffix(text.ends_with(blank) ? blank.size() : 0);
    }
  }
  return text;
}

std::string folded(std::string_view text) {
  static const locale_t unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  const locale_t previous = uselocale(unicode);
  std::string result;
  while (!text.empty()) {
    std::mbstate_t state{};
    wchar_t letter = 0;
    const std::size_t length = std::mbrtowc(&letter, text.data(), text.size(), &state);
    if (length == 0 || length > text.size()) {  // Not UTF-8: keep the byte.
      result += text.front();
      text.remove_prefix(1);
      continue;
    }
    std::string lower(MB_LEN_MAX, '\0');
    lower.resize(std::wcrtomb(lower.data(), static_cast<wchar_t>(std::towlower(letter)), &state));
    result += lower;
    text.remove_prefix(length);
  }
  uselocale(previous);
  return result;
}

std::string excerpt(std::string_view text) {
  constexpr std::size_t longest = 40;
  return fmt::format("'{}{}'", text.substr(0, longest), text.size() > longest ? "..." : "");
}

std::optional<std::size_t> whole_number(std::string_view text) {
  std::size_t value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(value)
                                                                  : std::nullopt;
}

bool is_digit(char c) { return c >= '0' && c <= '9'; }

bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }

bool is_one_of(std::string_view text, std::initializer_list<std::string_view> choices) {
  return std::ranges::find(choices, text) != choices.end();
}

std::vector<std::string> words_of(std::string_view text) {
  std::vector<std::string> words;
  for (char previous = ' '; const char c : text) {
    if (is_digit(c) || is_letter(c)) {
      if (is_digit(c) ? !is_digit(previous) : !is_letter(previous)) {
        words.emplace_back();
      }
      words.back() += is_letter(c) && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
    }
    previous = c;
  }
  return words;
}

std::string without_digits(std::string_view name) {
  std::string rest(name);
  std::erase_if(rest, is_digit);
  return rest;
}

std::string bare_name(std::string_view name) {
  std::string bare;
  for (const std::string& word : words_of(name)) {
    bare += word;
  }
  return bare;
}

void fail_at(std::size_t line, std::string_view cause) {
  throw InputError(fmt::format("line {}: {}", line, cause));
}

}  // namespace freesig::io
