#pragma once

#include <cstddef>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "freesig/core/error.hpp"

// Small pieces that the text formats share.
namespace freesig::io {

struct Line {
  std::size_t number = 0;  ///< From 1, as an editor counts.
  std::string_view text;
};

/// Splits at LF, CRLF or CR, after any byte-order mark. Refuses bytes that are not text.
std::vector<Line> split_lines(std::string_view bytes);
std::vector<std::string_view> split(std::string_view text, char separator);
/// Without spaces, tabs and no-break spaces at either end.
std::string_view trimmed(std::string_view text);
/// In lower case, for comparing names. Accented letters are folded if the text is UTF-8.
std::string folded(std::string_view text);
/// In quotes, and cut short if it is long, for a message.
std::string excerpt(std::string_view text);
/// The value of text that is all digits.
std::optional<std::size_t> whole_number(std::string_view text);
bool is_digit(char c);
/// Of ASCII.
bool is_letter(char c);
bool is_one_of(std::string_view text, std::initializer_list<std::string_view> choices);
/// The runs of ASCII letters and of digits, in lower case: "Unix_Time2" has unix, time and 2.
std::vector<std::string> words_of(std::string_view text);
/// "att12" gives "att".
std::string without_digits(std::string_view name);
/// The words run together, so that "Series ID" and "series_id" are alike.
std::string bare_name(std::string_view name);

[[noreturn]] void fail_at(std::size_t line, std::string_view cause);

/// Runs `work`, and puts `name` in front of the message of any error.
template <class Work>
auto naming(const std::string& name, Work work) {
  try {
    return work();
  } catch (const LimitError& error) {
    throw LimitError(name + ": " + error.what());
  } catch (const InputError& error) {
    throw InputError(name + ": " + error.what());
  }
}

}  // namespace freesig::io
