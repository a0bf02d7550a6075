#include "freesig/oracle/request.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cmath>
#include <limits>

#include "freesig/core/error.hpp"
#include "freesig/core/rational.hpp"
#include "freesig/numerics/lifts.hpp"

namespace freesig::oracle {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

constexpr std::array<std::string_view, 10> quantity_names{
    "kernel", "gram",      "mmd",           "gradient", "prefixes",
    "scheme", "signature", "log-signature", "lyndon",   "lyndon-words"};

Rational exactly(const Value& value) {
  return value.digits.empty() ? Rational::from_double(value.nearest)
                              : Rational::parse(value.digits);
}

}  // namespace

std::string_view to_string(Quantity quantity) {
  return quantity_names.at(static_cast<std::size_t>(quantity));
}

Quantity parse_quantity(std::string_view name) {
  const auto* found = std::ranges::find(quantity_names, name);
  if (found == quantity_names.end()) {
    throw InputError(fmt::format("\"request\" must be one of {}", fmt::join(quantity_names, ", ")));
  }
  return static_cast<Quantity>(found - quantity_names.begin());
}

std::size_t Request::value_count() const {
  if (quantity == Quantity::gram) {
    return xs.size() * ys.size();
  }
  if (quantity == Quantity::prefixes) {
    return x().rows() * y().rows();
  }
  if (quantity == Quantity::gradient) {
    return x().entries().size() + y().entries().size();
  }
  return is_row() ? 0 : 1;
}

std::string_view Request::transform() const {
  if (!lift_name.empty()) {
    return lift_name;
  }
  if (spec.rbf_sigma) {
    return rbf_as_denominator ? "rbf-denominator" : "rbf";
  }
  if (spec.lead_lag || spec.add_time) {
    return spec.lead_lag ? "lead-lag" : "add-time";
  }
  if (spec.scale != 1) {
    return "scale";
  }
  return spec.level && !is_row() ? "level" : "";
}

void Request::choose_lift(const std::string& name) {
  spec.lift = parse_lift(name);
  lift_name = spec.lift ? name : "";
}

void Request::change_paths(const std::function<Points(const Points&)>& change) {
  std::ranges::transform(xs, xs.begin(), change);
  std::ranges::transform(ys, ys.begin(), change);
}

std::size_t Request::longest() const {
  return std::max(std::ranges::max_element(xs, {}, &Points::rows)->rows(),
                  std::ranges::max_element(ys, {}, &Points::rows)->rows());
}

bool Request::is_plain() const { return quantity == Quantity::kernel && transform().empty(); }

Request pair_request(Kind kind, Points x, Points y) {
  Request request{.spec = {.kind = kind}};
  request.xs.push_back(std::move(x));
  request.ys.push_back(std::move(y));
  return request;
}

Request row_request(Quantity quantity, Points x, int level) {
  Points point(1, x.columns());
  Request request = pair_request(Kind::sig, std::move(x), std::move(point));
  request.quantity = quantity;
  request.spec.level = level;
  return request;
}

std::vector<double> nearest_doubles(const std::vector<Value>& values) {
  std::vector<double> numbers(values.size());
  std::ranges::transform(values, numbers.begin(), &Value::nearest);
  return numbers;
}

Value Value::parse(const std::string& text) {
  const bool negative = text.starts_with('-');
  std::string word = text.substr(negative || text.starts_with('+') ? 1 : 0);
  std::ranges::transform(word, word.begin(), [](unsigned char c) { return std::tolower(c); });
  if (word == "nan") {
    return {std::numeric_limits<double>::quiet_NaN()};
  }
  if (word == "inf" || word == "infinity") {
    return {negative ? -infinity : infinity};
  }
  return {Rational::parse(text).to_double(), text};
}

bool Value::is_finite() const { return !digits.empty() || std::isfinite(nearest); }

std::string Value::to_string() const {
  if (std::isnan(nearest)) {
    return "nan";
  }
  return digits.empty() ? fmt::format("{}", nearest) : digits;
}

double distance(const Value& a, const Value& b) {
  return a.is_finite() && b.is_finite() ? abs(exactly(a) - exactly(b)).to_double() : infinity;
}

double relative_error(const Value& observed, const Value& expected) {
  if (!observed.is_finite() || !expected.is_finite()) {
    return infinity;
  }
  const Rational truth = exactly(expected);
  return (abs(exactly(observed) - truth) / std::max(Rational(1), abs(truth))).to_double();
}

Implementation from_pairs(PairFunction kernel) {
  return [kernel = std::move(kernel)](const Request& request) -> Reply {
    if (!request.is_plain()) {
      return {.unsupported = true, .reason = "only plain pairs are answered"};
    }
    try {
      return {.values = {{kernel(request.x(), request.y())}}};
    } catch (const Unsupported& refusal) {
      return {.unsupported = true, .reason = refusal.what()};
    } catch (const std::exception& error) {
      return Reply::after(Mishap::error, error.what());
    }
  };
}

}  // namespace freesig::oracle
