#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "freesig/oracle/cases/case.hpp"
#include "freesig/oracle/request.hpp"

// The JSON forms of requests, replies and vectors. docs/oracle.md describes them. No line that
// these functions return ends in a newline.
namespace freesig::oracle {

inline constexpr int schema_version = 2;

/// The oldest schema that can state these requests. A reader of schema 1 would pass over a level or
/// a lift, and so misjudge the case.
[[nodiscard]] int schema_of(std::span<const Case> vectors);

[[nodiscard]] std::string request_line(const Request& request);
/// Fills `request`, its id first. Throws InputError on a line that is no request.
void parse_request(std::string_view line, Request& request);

[[nodiscard]] std::string reply_line(const Request& request, const Reply& reply);

struct ReplyLine {
  std::optional<std::string> id{};
  /// The line has one of the members that carry an answer.
  bool has_answer = false;
  /// Filled only if the id belongs to a request.
  Reply reply{};
};

/// Reads any bytes at all. `request_with` gives the request that has an id, or null.
[[nodiscard]] ReplyLine parse_reply(
    std::string_view line,
    const std::function<const Request*(const std::string& id)>& request_with);

/// A vector is a request with its class and its answer, so an adapter can read it as it is.
[[nodiscard]] std::string vector_line(const Case& vector);
/// The vectors as one JSON object, or as lines.
[[nodiscard]] std::string vectors_text(const std::vector<Case>& vectors, bool one_object);
/// Reads either form. Throws InputError naming `source` and the place.
[[nodiscard]] std::vector<Case> parse_vectors(std::string_view text, std::string_view source);

/// The text in quotes. Bytes that are not UTF-8 become U+FFFD.
[[nodiscard]] std::string json_string(std::string_view text);

}  // namespace freesig::oracle
