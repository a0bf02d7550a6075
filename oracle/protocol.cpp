#include "freesig/oracle/protocol.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <span>

#include "freesig/core/error.hpp"
#include "freesig/core/limits.hpp"
#include "freesig/numerics/symbolic.hpp"
#include "freesig/oracle/text.hpp"

namespace freesig::oracle {
namespace {

using Json = nlohmann::json;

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

using Shape = std::pair<std::size_t, std::size_t>;

std::optional<Shape> matrix_shape(const Request& request) {
  if (request.quantity == Quantity::gram) {
    return Shape(request.xs.size(), request.ys.size());
  }
  if (request.quantity == Quantity::prefixes) {
    return Shape(request.x().rows(), request.y().rows());
  }
  return std::nullopt;
}

std::string answer_json(const Request& request, std::span<const Value> values) {
  if (request.is_row()) {
    return '[' + joined(values, ", ", value_json) + ']';
  }
  if (const std::optional<Shape> shape = matrix_shape(request)) {
    return matrix_json(values, shape->second, value_json);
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
    text += fmt::format(R"(, "request": "{}")", to_string(request.quantity));
  }
  if (request.quantity == Quantity::scheme) {
    text += fmt::format(R"(, "scheme": "{}", "refine": {})", symbolic::to_string(request.scheme),
                        request.refinement);
  }
  text += spec.level ? fmt::format(R"(, "level": {})", *spec.level) : "";
  text += spec.scale == 1 ? "" : fmt::format(R"(, "scale": {})", spec.scale.to_double());
  text += spec.lead_lag ? R"(, "lead_lag": true)" : "";
  text += spec.add_time ? R"(, "add_time": true)" : "";
  if (!request.lift_name.empty()) {
    text += fmt::format(R"(, "lift": {}, "lift_sigma": {})", json_string(request.lift_name),
                        spec.rbf_sigma.value().to_double());
  } else if (spec.rbf_sigma) {
    const double sigma = spec.rbf_sigma->to_double();
    text += request.rbf_as_denominator
                ? fmt::format(R"(, "rbf_denominator": {})", 2 * sigma * sigma)
                : fmt::format(R"(, "rbf_sigma": {})", sigma);
  }
  if (request.is_row()) {
    return text + R"(, "x": )" + points_json(request.x());
  }
  return text + fmt::format(fmt::runtime(request.is_batch() ? R"(, "xs": [{}], "ys": [{}])"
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

int count_member(const Json& object, const char* name, int most) {
  const double count = number_member(object, name);
  if (!(count >= 0 && count <= most) || count != std::floor(count)) {
    throw InputError(fmt::format("\"{}\" must be a whole number from 0 to {}", name, most));
  }
  return static_cast<int>(count);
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

void read_lift(const Json& object, Request& request) {
  if (object.contains("lift") != object.contains("lift_sigma")) {
    throw InputError(R"("lift" and "lift_sigma" go together)");
  }
  if (object.contains("lift")) {
    request.choose_lift(text_member(object, "lift"));
  }
  request.rbf_as_denominator = object.contains("rbf_denominator");
  for (const char* name : {"rbf_sigma", "rbf_denominator", "lift_sigma"}) {
    if (!object.contains(name)) {
      continue;
    }
    const double width = number_member(object, name);
    if (width <= 0 || request.spec.rbf_sigma) {
      throw InputError("give one width for the lift, above 0");
    }
    request.spec.rbf_sigma =
        Rational::from_double(request.rbf_as_denominator ? std::sqrt(width / 2) : width);
  }
}

void read_request(const Json& object, Request& request) {
  if (!object.is_object()) {
    throw InputError("not a JSON object");
  }
  request.id = text_member(object, "id");
  KernelSpec& spec = request.spec;
  spec.kind = parse_kind(text_member(object, "kind"));
  if (object.contains("request")) {
    request.quantity = parse_quantity(text_member(object, "request"));
  }
  if (request.quantity == Quantity::scheme) {
    request.scheme = symbolic::parse_scheme(text_member(object, "scheme"));
    request.refinement =
        object.contains("refine") ? count_member(object, "refine", limits::refinement) : 0;
  }
  if (request.is_row() || object.contains("level")) {
    spec.level = count_member(object, "level", limits::level);
  }
  if (object.contains("scale")) {
    spec.scale = Rational::from_double(number_member(object, "scale"));
  }
  spec.lead_lag = flag_member(object, "lead_lag");
  spec.add_time = flag_member(object, "add_time");
  read_lift(object, request);
  request.xs = read_side(object, "x", request.is_batch());
  request.ys = request.is_row() ? std::vector{Points(1, request.x().columns())}
                                : read_side(object, "y", request.is_batch());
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
  if (request.is_row()) {
    if (!answer.is_array() || answer.empty()) {
      throw InputError("a flat list of numbers was expected");
    }
    std::transform(answer.begin(), answer.end(), std::back_inserter(values), read_value);
  } else if (std::optional<Shape> shape = matrix_shape(request)) {
    // The numbers in a grid of another size tell what is wrong with it.
    if (request.quantity == Quantity::prefixes && answer.is_array() && !answer.empty() &&
        !answer[0].empty() && answer.size() * answer[0].size() != request.value_count()) {
      shape = {answer.size(), answer[0].size()};
    }
    read_matrix(answer, shape->first, shape->second);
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
  if (const double schema = number_member(object, "schema"); schema != 1 && schema != 2) {
    throw InputError(fmt::format("this program reads schemas 1 to {}", schema_version));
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
  if (!vector.request.is_row() && vector.expected.size() != vector.request.value_count()) {
    throw InputError("\"expected\" has the wrong size");
  }
  if (const auto digits = object.find("certified_digits");
      digits != object.end() && digits->is_number() && *digits >= 1 && *digits < reference_digits) {
    vector.digits = digits->get<int>();
  }
  return vector;
}

Json parsed_or_discarded(std::string_view text) { return Json::parse(text, nullptr, false); }

}  // namespace

std::string json_string(std::string_view text) {
  return Json(text).dump(-1, ' ', false, Json::error_handler_t::replace);
}

int schema_of(std::span<const Case> vectors) {
  const auto is_newer = [](const Case& vector) {
    const Request& request = vector.request;
    return request.quantity > Quantity::gradient || request.spec.level || request.spec.lift;
  };
  return std::ranges::any_of(vectors, is_newer) ? 2 : 1;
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
      schema_of({&vector, 1}), request_members(vector.request), json_string(vector.fault_class),
      answer_json(vector.request, vector.expected), certified ? vector.digits : 0, vector.rounding);
}

std::string vectors_text(const std::vector<Case>& vectors, bool one_object) {
  return one_object ? fmt::format("{{\"schema\": {}, \"vectors\": [\n{}\n]}}\n", schema_of(vectors),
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
