#include "freesig/oracle/protocol.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <nlohmann/json.hpp>
#include <span>

#include "freesig/core/error.hpp"
#include "freesig/oracle/text.hpp"

namespace freesig::oracle {
namespace {

using Json = nlohmann::json;

constexpr std::array<std::string_view, 4> quantity_names{"kernel", "gram", "mmd", "gradient"};

bool is_batch(const Request& request) {
  return request.quantity == Quantity::gram || request.quantity == Quantity::mmd;
}

template <class T, class Show>
std::string matrix_json(std::span<const T> entries, std::size_t columns, Show show) {
  std::string text = "[";
  for (std::size_t start = 0; start < entries.size(); start += columns) {
    text += start == 0 ? "[" : ", [";
    text += joined(entries.subspan(start, columns), ", ", show) + ']';
  }
  return text + ']';
}

std::string points_json(const Points& points) {
  return matrix_json(points.entries(), points.columns(),
                     [](double coordinate) { return fmt::format("{}", coordinate); });
}

std::string value_json(const Value& value) {
  return value.digits.empty() && value.is_finite() ? value.to_string()
                                                   : json_string(value.to_string());
}

std::string answer_json(const Request& request, std::span<const Value> values) {
  if (request.quantity == Quantity::gram) {
    return matrix_json(values, request.ys.size(), value_json);
  }
  if (request.quantity == Quantity::gradient) {
    const std::size_t split = request.x().entries().size();
    return fmt::format(R"({{"x": {}, "y": {}}})",
                       matrix_json(values.first(split), request.x().columns(), value_json),
                       matrix_json(values.subspan(split), request.x().columns(), value_json));
  }
  return value_json(values.front());
}

std::string request_members(const Request& request) {
  const KernelSpec& spec = request.spec;
  std::string text =
      fmt::format(R"("id": {}, "kind": "{}")", json_string(request.id), to_string(spec.kind));
  if (request.quantity != Quantity::kernel) {
    text += fmt::format(R"(, "request": "{}")",
                        quantity_names.at(static_cast<std::size_t>(request.quantity)));
  }
  text += spec.scale == 1 ? "" : fmt::format(R"(, "scale": {})", spec.scale.to_double());
  text += spec.lead_lag ? R"(, "lead_lag": true)" : "";
  text += spec.add_time ? R"(, "add_time": true)" : "";
  if (spec.rbf_sigma) {
    const double sigma = spec.rbf_sigma->to_double();
    text += request.rbf_as_denominator
                ? fmt::format(R"(, "rbf_denominator": {})", 2 * sigma * sigma)
                : fmt::format(R"(, "rbf_sigma": {})", sigma);
  }
  return text + fmt::format(fmt::runtime(is_batch(request) ? R"(, "xs": [{}], "ys": [{}])"
                                                           : R"(, "x": {}, "y": {})"),
                            joined(request.xs, ", ", points_json),
                            joined(request.ys, ", ", points_json));
}

const Json& member(const Json& object, const char* name, bool (Json::*has_type)() const noexcept,
                   std::string_view type) {
  const auto found = object.find(name);
  if (found == object.end() || !((*found).*has_type)()) {
    throw InputError(fmt::format("\"{}\" must be {}", name, type));
  }
  return *found;
}

std::string text_member(const Json& object, const char* name) {
  return member(object, name, &Json::is_string, "a string").get<std::string>();
}

double number_member(const Json& object, const char* name) {
  return member(object, name, &Json::is_number, "a number").get<double>();
}

bool flag_member(const Json& object, const char* name) {
  return object.contains(name) &&
         member(object, name, &Json::is_boolean, "true or false").get<bool>();
}

bool has_shape(const Json& rows, std::size_t count, std::size_t columns) {
  return rows.is_array() && rows.size() == count &&
         std::all_of(rows.begin(), rows.end(),
                     [&](const Json& row) { return row.is_array() && row.size() == columns; });
}

Points read_points(const Json& rows) {
  if (!rows.is_array() || rows.empty() || rows[0].empty() ||
      !has_shape(rows, rows.size(), rows[0].size())) {
    throw InputError("a path must be a list of one or more points, each a list of the same size");
  }
  Points points(rows.size(), rows[0].size());
  double* next = points.data();
  for (const Json& row : rows) {
    for (const Json& coordinate : row) {
      if (!coordinate.is_number()) {
        throw InputError("a coordinate must be a number");
      }
      *next++ = coordinate.get<double>();
    }
  }
  return points;
}

std::vector<Points> read_side(const Json& object, const std::string& name, bool batch) {
  const Json& list = member(object, (batch ? name + 's' : name).c_str(), &Json::is_array, "a list");
  if (!batch || list.empty()) {
    return {read_points(list)};
  }
  std::vector<Points> paths;
  for (const Json& path : list) {
    paths.push_back(read_points(path));
  }
  return paths;
}

void read_request(const Json& object, Request& request) {
  if (!object.is_object()) {
    throw InputError("not a JSON object");
  }
  request.id = text_member(object, "id");
  KernelSpec& spec = request.spec;
  spec.kind = parse_kind(text_member(object, "kind"));
  if (object.contains("request")) {
    const auto* name = std::ranges::find(quantity_names, text_member(object, "request"));
    if (name == quantity_names.end()) {
      throw InputError("\"request\" must be kernel, gram, mmd or gradient");
    }
    request.quantity = static_cast<Quantity>(name - quantity_names.begin());
  }
  if (object.contains("scale")) {
    spec.scale = Rational::from_double(number_member(object, "scale"));
  }
  spec.lead_lag = flag_member(object, "lead_lag");
  spec.add_time = flag_member(object, "add_time");
  request.rbf_as_denominator = object.contains("rbf_denominator");
  if (request.rbf_as_denominator || object.contains("rbf_sigma")) {
    const double width =
        number_member(object, request.rbf_as_denominator ? "rbf_denominator" : "rbf_sigma");
    if (width <= 0 || (request.rbf_as_denominator && object.contains("rbf_sigma"))) {
      throw InputError("give one RBF width, above 0");
    }
    spec.rbf_sigma =
        Rational::from_double(request.rbf_as_denominator ? std::sqrt(width / 2) : width);
  }
  request.xs = read_side(object, "x", is_batch(request));
  request.ys = read_side(object, "y", is_batch(request));
  const auto differs = [&](const Points& path) { return path.columns() != request.x().columns(); };
  if (std::ranges::any_of(request.xs, differs) || std::ranges::any_of(request.ys, differs)) {
    throw InputError("the paths differ in their number of channels");
  }
}

Value read_value(const Json& number) {
  if (number.is_number()) {
    return {number.get<double>()};
  }
  if (!number.is_string()) {
    throw InputError(fmt::format("a number was expected, not {}", number.type_name()));
  }
  return Value::parse(number.get<std::string>());
}

std::vector<Value> read_answer(const Json& answer, const Request& request) {
  std::vector<Value> values;
  const auto read_matrix = [&](const Json& rows, std::size_t count, std::size_t columns) {
    if (!has_shape(rows, count, columns)) {
      throw InputError(fmt::format("{} lists of {} numbers were expected", count, columns));
    }
    for (const Json& row : rows) {
      std::transform(row.begin(), row.end(), std::back_inserter(values), read_value);
    }
  };
  if (request.quantity == Quantity::gram) {
    read_matrix(answer, request.xs.size(), request.ys.size());
  } else if (request.quantity == Quantity::gradient) {
    const std::size_t channels = request.x().columns();
    read_matrix(member(answer, "x", &Json::is_array, "a list"), request.x().rows(), channels);
    read_matrix(member(answer, "y", &Json::is_array, "a list"), request.y().rows(), channels);
  } else {
    values.push_back(read_value(answer));
  }
  return values;
}

// Quotes every bare number, so that it keeps all its digits. That also admits the NaN, Infinity and
// inf which Python and printf write, although they are not JSON.
std::string with_numbers_quoted(std::string_view line) {
  std::string text;
  while (!line.empty()) {
    std::size_t length = std::min(line.find_first_of("\"{}[],: \t\r"), line.size());
    if (line.front() == '"') {
      for (length = 1; length < line.size() && line[length] != '"'; ++length) {
        length += line[length] == '\\' ? 1 : 0;
      }
      length = std::min(length + 1, line.size());
    }
    const std::string_view token = line.substr(0, std::max<std::size_t>(length, 1));
    const bool as_is = length == 0 || line.front() == '"' || token == "true" || token == "false" ||
                       token == "null";
    text += as_is ? std::string(token) : fmt::format("\"{}\"", token);
    line.remove_prefix(token.size());
  }
  return text;
}

Reply read_reply(const Json& object, const Request& request) {
  const auto states = [&](const char* name) {
    return object.contains(name) && !object[name].is_null() && object[name] != false;
  };
  // A value is judged whatever stands beside it: "error" may be the solver's error estimate.
  if (object.contains("value") && !object["value"].is_null()) {
    return {.values = read_answer(object["value"], request)};
  }
  if (states("unsupported")) {
    const Json& reason = object["unsupported"];
    return {.unsupported = true, .reason = reason.is_string() ? reason.get<std::string>() : ""};
  }
  if (states("error")) {
    return Reply::after(Mishap::error, text_member(object, "error"));
  }
  throw InputError(R"(no "value", "unsupported" or "error")");
}

Case read_vector(const Json& object) {
  Case vector;
  read_request(object, vector.request);
  if (number_member(object, "schema") != schema_version) {
    throw InputError(fmt::format("this program reads only schema {}", schema_version));
  }
  vector.fault_class = quoted_line(text_member(object, "class"));
  vector.rounding = number_member(object, "rounding");
  if (!object.contains("expected")) {
    throw InputError("\"expected\" is missing");
  }
  vector.expected = read_answer(object["expected"], vector.request);
  if (!std::ranges::all_of(vector.expected, &Value::is_finite)) {
    throw InputError("\"expected\" must be finite");
  }
  return vector;
}

Json parsed_or_discarded(std::string_view text) { return Json::parse(text, nullptr, false); }

}  // namespace

std::string json_string(std::string_view text) {
  return Json(text).dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::string request_line(const Request& request) { return '{' + request_members(request) + '}'; }

void parse_request(std::string_view line, Request& request) {
  read_request(parsed_or_discarded(line), request);
}

std::string reply_line(const Request& request, const Reply& reply) {
  const std::string id = json_string(request.id);
  if (!reply.values.empty()) {
    return fmt::format(R"({{"id": {}, "value": {}}})", id, answer_json(request, reply.values));
  }
  return fmt::format(R"({{"id": {}, "{}": {}}})", id, reply.unsupported ? "unsupported" : "error",
                     json_string(reply.unsupported ? reply.reason : reply.incidents.at(0).detail));
}

ReplyLine parse_reply(std::string_view line,
                      const std::function<const Request*(const std::string& id)>& request_with) {
  const Json object = parsed_or_discarded(with_numbers_quoted(line));
  ReplyLine parsed{.has_answer = object.contains("value") || object.contains("unsupported") ||
                                 object.contains("error")};
  if (!object.contains("id") || !object["id"].is_string()) {
    return parsed;
  }
  parsed.id = object["id"].get<std::string>();
  if (const Request* request = request_with(*parsed.id)) {
    try {
      parsed.reply = read_reply(object, *request);
    } catch (const Error& error) {
      parsed.reply = Reply::after(Mishap::malformed, fmt::format("{}: {}", error.what(), line));
    }
  }
  return parsed;
}

std::string vector_line(const Case& vector) {
  const bool certified = vector.request.quantity != Quantity::gradient;
  return fmt::format(
      R"({{"schema": {}, {}, "class": {}, "expected": {}, "certified_digits": {}, "rounding": {}}})",
      schema_version, request_members(vector.request), json_string(vector.fault_class),
      answer_json(vector.request, vector.expected), certified ? reference_digits : 0,
      vector.rounding);
}

std::string vectors_text(const std::vector<Case>& vectors, bool one_object) {
  return one_object ? fmt::format("{{\"schema\": {}, \"vectors\": [\n{}\n]}}\n", schema_version,
                                  joined(vectors, ",\n", vector_line))
                    : joined(vectors, "\n", vector_line) + '\n';
}

std::vector<Case> parse_vectors(std::string_view text, std::string_view source) {
  std::vector<Case> vectors;
  const auto add = [&](const Json& object, std::string_view unit, std::size_t place) {
    try {
      vectors.push_back(read_vector(object));
    } catch (const Error& error) {
      throw InputError(
          fmt::format("{}, {} {}: {}", source, unit, place, quoted_line(error.what())));
    }
  };
  if (const Json whole = parsed_or_discarded(text); whole.contains("vectors")) {
    for (const Json& object : whole["vectors"]) {
      add(object, "vector", vectors.size() + 1);
    }
  } else {
    std::size_t number = 0;
    for (const std::string_view line : lines_of(text)) {
      ++number;
      if (!line.empty()) {
        add(parsed_or_discarded(line), "line", number);
      }
    }
  }
  if (vectors.empty()) {
    throw InputError(fmt::format("{} holds no vectors", source));
  }
  return vectors;
}

}  // namespace freesig::oracle
