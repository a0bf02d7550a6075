#include "freesig/oracle/cases/reference.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numeric>
#include <string_view>
#include <utility>

#include "freesig/core/error.hpp"
#include "freesig/numerics/kernel.hpp"
#include "freesig/oracle/cases/allowance.hpp"
#include "freesig/oracle/cases/catalogue.hpp"
#include "freesig/oracle/cases/options.hpp"
#include "freesig/oracle/cases/pairs.hpp"
#include "freesig/oracle/cases/shapes.hpp"
#include "freesig/oracle/protocol.hpp"
#include "freesig/oracle/rows.hpp"

namespace freesig::oracle {
namespace {

/// References come from the plainest proof, which shares no bound with the faster ones.
KernelSpec in_arb(KernelSpec spec) {
  spec.method = Method::balls;
  return spec;
}

struct StoredReference {
  std::string_view id;
  std::uint64_t request_hash;
  const char* value;
  double rounding;
};

const std::initializer_list<StoredReference> stored_references{
#include "freesig/oracle/cases/references.inc"
};

const Control one_thread{.threads = 1};

// A sum of kernels may cancel, so its terms get spare digits.
constexpr int spare_digits = 10;
constexpr long summing_bits = 256;

Value certified_value(const Ball& ball, int digits) {
  const Decimal decimal = ball.to_decimal(digits);
  const Rational size = std::max(Rational(1), abs(Rational::parse(decimal.value)));
  if (Rational::parse(decimal.error) * pow(Rational(10), digits) > size) {
    throw LimitError("a reference value cancels too much to be certified");
  }
  return Value::parse(decimal.value);
}

// Central differences with step 2^-40 of values certified to 40 digits. Their own error, about
// 10^-25 times a third derivative, is estimated and not enclosed.
std::vector<Value> differenced_gradient(const Request& request) {
  const Rational step = pow(Rational(2), -40);
  std::vector<Matrix<Rational>> paths{Path(request.x()).exact_points(),
                                      Path(request.y()).exact_points()};
  std::vector<Value> derivatives;
  for (Matrix<Rational>& path : paths) {
    for (Rational& coordinate : std::span(path.data(), path.entries().size())) {
      const Rational centre = coordinate;
      const auto value_at = [&](const Rational& moved) {
        coordinate = moved;
        return certified_kernel(Path(paths[0]), Path(paths[1]), in_arb(request.spec),
                                reference_digits + spare_digits, one_thread);
      };
      const Ball slope = (value_at(centre + step) - value_at(centre - step)) / Ball(2 * step);
      coordinate = centre;
      derivatives.push_back(Value::parse(slope.to_decimal(20).value));
    }
  }
  return derivatives;
}

Ball enclosure(const Case& item, const Path& x, const Path& y, int digits, const Control& control) {
  KernelSpec spec = item.request.spec;
  if (const std::optional<int> level = std::exchange(spec.level, std::nullopt);
      level && !spec.rbf_sigma && !item.is_from_data) {
    const std::vector<Rational> terms = level_terms(x, y, spec, *level, control);
    return Ball(std::reduce(terms.begin(), terms.end()));
  }
  return certified_kernel(x, y, item.is_from_data ? item.request.spec : in_arb(item.request.spec),
                          digits, control);
}

std::vector<Points> prefixes_of(const Points& path) {
  std::vector<Points> prefixes;
  for (std::size_t end = 1; end <= path.rows(); ++end) {
    prefixes.push_back(slice(path, 0, end));
  }
  return prefixes;
}

}  // namespace

void certify(Case& item, const Control& control) {
  const Request& request = item.request;
  const Precision precision(summing_bits);
  const int spare = request.quantity == Quantity::mmd ? spare_digits : 0;
  const auto enclose = [&](const Path& x, const Path& y) {
    return enclosure(item, x, y, item.digits + spare, control);
  };
  const auto value_of = [&](const Ball& ball) { return certified_value(ball, item.digits); };
  item.expected.clear();
  if (request.is_row()) {
    for (const Rational& coefficient : exact_row(request)) {
      item.expected.push_back(value_of(Ball(coefficient)));
    }
  } else if (request.quantity == Quantity::gradient) {
    item.expected = differenced_gradient(request);
  } else if (request.quantity == Quantity::scheme) {
    item.expected = {
        value_of(Ball(exact_scheme_value(request.scheme, Path(request.x()), Path(request.y()),
                                         request.spec, request.refinement, control)))};
  } else if (request.quantity == Quantity::mmd) {
    Ball sum;
    visit_mmd_terms(request, enclose, [&](const Ball& entry, const Rational& weight) {
      sum += entry * Ball(weight);
    });
    item.expected = {value_of(sum)};
  } else {
    const bool is_grid = request.quantity == Quantity::prefixes;
    const Matrix<Value> values =
        over_pairs(is_grid ? prefixes_of(request.x()) : request.xs,
                   is_grid ? prefixes_of(request.y()) : request.ys,
                   [&](const Path& x, const Path& y) { return value_of(enclose(x, y)); });
    item.expected.assign(values.entries().begin(), values.entries().end());
  }
  item.rounding = rounding_allowance(request);
}

void certify(std::vector<Case>& cases, const Control& control) {
  parallel_for(cases.size(), control, [&](std::size_t index, unsigned) { certify(cases[index]); });
}

std::vector<Case> frozen_vectors(Kind kind) {
  std::vector<Case> vectors = catalogue(kind);
  for (Case& vector : vectors) {
    const auto* stored =
        std::ranges::find(stored_references, vector.request.id, &StoredReference::id);
    if (stored == stored_references.end() ||
        stored->request_hash != stable_hash(request_line(vector.request))) {
      throw Error(
          fmt::format("the stored answer of {} is for another input: regenerate the table "
                      "with `freesig vectors --recertify`",
                      vector.request.id));
    }
    vector.expected = {Value::parse(stored->value)};
    vector.rounding = stored->rounding;
  }
  return vectors;
}

std::vector<Case> selected_vectors(const Settings& settings) {
  const Selection selection(settings);
  std::vector<Case> vectors = frozen_vectors(settings.kind);
  std::vector<Case> extras = extra_cases(settings.kind, selection.extras());
  std::ranges::move(row_cases(settings.kind, selection.extras()), std::back_inserter(extras));
  selection.filter(extras);
  certify(extras, settings.control);
  selection.filter(vectors);
  // No order says anything of a fixed grid on the huge steps that overflow.
  std::erase_if(vectors, [&](const Case& vector) { return settings.order && vector.may_refuse(); });
  std::ranges::move(extras, std::back_inserter(vectors));
  return vectors;
}

std::string recertified_table(const Control& control) {
  std::vector<Case> cases = catalogue(Kind::sd);
  std::ranges::move(catalogue(Kind::sig), std::back_inserter(cases));
  certify(cases, control);
  std::string text =
      "// Written by `freesig vectors --recertify -o oracle/cases/references.inc`.\n"
      "// Each line: id, hash of the request, certified value, allowance for rounding.\n";
  for (const Case& item : cases) {
    text += fmt::format("{{\"{}\", {:#018x}, \"{}\", {:.1e}}},\n", item.request.id,
                        stable_hash(request_line(item.request)), item.expected.front().digits,
                        item.rounding);
  }
  return text;
}

}  // namespace freesig::oracle
