#include "freesig/oracle/cases/reference.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <map>
#include <string_view>

#include "freesig/core/error.hpp"
#include "freesig/numerics/geometry/steps.hpp"
#include "freesig/numerics/kernel.hpp"
#include "freesig/oracle/cases/catalogue.hpp"
#include "freesig/oracle/cases/shapes.hpp"
#include "freesig/oracle/protocol.hpp"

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
constexpr int summand_digits = reference_digits + 10;
constexpr long summing_bits = 256;

Value certified_value(const Ball& ball) {
  const Decimal decimal = ball.to_decimal(reference_digits);
  const Rational size = std::max(Rational(1), abs(Rational::parse(decimal.value)));
  if (Rational::parse(decimal.error) * pow(Rational(10), reference_digits) > size) {
    throw LimitError("a reference value cancels too much to be certified");
  }
  return Value::parse(decimal.value);
}

// Applies `solve` once to each distinct pair, since a large batch repeats a few paths.
template <class Solve>
auto over_pairs(const std::vector<Points>& xs, const std::vector<Points>& ys, Solve solve) {
  using Result = decltype(solve(Path(xs[0]), Path(ys[0])));
  using Key = std::vector<double>;
  std::map<std::pair<Key, Key>, Result> known;
  Matrix<Result> results(xs.size(), ys.size());
  for (std::size_t i = 0; i < xs.size(); ++i) {
    for (std::size_t j = 0; j < ys.size(); ++j) {
      const Key x(xs[i].entries().begin(), xs[i].entries().end());
      const Key y(ys[j].entries().begin(), ys[j].entries().end());
      const auto [entry, is_new] = known.try_emplace(std::minmax(x, y));
      if (is_new) {
        entry->second = solve(Path(xs[i]), Path(ys[j]));
      }
      results(i, j) = entry->second;
    }
  }
  return results;
}

// The three blocks of the unbiased MMD^2: calls visit(entry, weight) off the two diagonals.
template <class Solve, class Visit>
void visit_mmd_terms(const Request& request, Solve solve, Visit visit) {
  const auto block = [&](const auto& rows, const auto& columns, bool across) {
    const auto entries = over_pairs(rows, columns, solve);
    const Rational weight(across ? -2 : 1, rows.size() * (columns.size() - (across ? 0 : 1)));
    for (std::size_t i = 0; i < rows.size(); ++i) {
      for (std::size_t j = 0; j < columns.size(); ++j) {
        if (across || i != j) {
          visit(entries(i, j), weight);
        }
      }
    }
  };
  block(request.xs, request.xs, false);
  block(request.ys, request.ys, false);
  block(request.xs, request.ys, true);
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
                                summand_digits, one_thread);
      };
      const Ball slope = (value_at(centre + step) - value_at(centre - step)) / Ball(2 * step);
      coordinate = centre;
      derivatives.push_back(Value::parse(slope.to_decimal(20).value));
    }
  }
  return derivatives;
}

// The size of the terms that cancel in the signature kernel: at most sqrt(K(x,x) K(y,y)), and at
// most the exponential of the summed magnitudes of the steps' inner products.
double cancelling_size(const Path& x, const Path& y, const KernelSpec& spec) {
  const Matrix<double> products = inner_products(Steps(x, spec), Steps(y, spec));
  double magnitudes = 0;
  for (const double product : products.entries()) {
    magnitudes += std::abs(product);
  }
  const auto norm = [&](const Path& path) {
    return std::sqrt(std::abs(kernel(path, path, spec, 1e-3, one_thread).value));
  };
  try {
    return std::clamp(norm(x) * norm(y), 1.0, std::exp(magnitudes));
  } catch (const LimitError&) {
    return 1;  // Past the range of doubles, only the relative tolerance applies.
  }
}

double pair_rounding(const Path& x, const Path& y, const KernelSpec& spec) {
  double work = 1;
  for (const Path* path : {&x, &y}) {
    const Steps steps(*path, spec, Merging::none);
    for (const double length : steps.lengths()) {
      work += 1 + length;
    }
  }
  const double size = spec.kind == Kind::sig ? cancelling_size(x, y, spec) : 1;
  return 16 * std::numeric_limits<double>::epsilon() * work * size;
}

}  // namespace

double rounding_allowance(const Request& request) {
  const auto solve = [&](const Path& x, const Path& y) {
    return pair_rounding(x, y, request.spec);
  };
  if (request.quantity != Quantity::mmd) {
    return std::ranges::max(over_pairs(request.xs, request.ys, solve).entries());
  }
  double sum = 0;
  visit_mmd_terms(request, solve, [&](double rounding, const Rational& weight) {
    sum += rounding * abs(weight).to_double();
  });
  return sum;
}

void certify(Case& item) {
  const Request& request = item.request;
  const Precision precision(summing_bits);
  const int digits = request.quantity == Quantity::mmd ? summand_digits : reference_digits;
  const auto enclose = [&](const Path& x, const Path& y) {
    return certified_kernel(x, y, in_arb(request.spec), digits, one_thread);
  };
  if (request.quantity == Quantity::gradient) {
    item.expected = differenced_gradient(request);
  } else if (request.quantity == Quantity::mmd) {
    Ball sum;
    visit_mmd_terms(request, enclose, [&](const Ball& entry, const Rational& weight) {
      sum += entry * Ball(weight);
    });
    item.expected = {certified_value(sum)};
  } else {
    const Matrix<Value> values =
        over_pairs(request.xs, request.ys,
                   [&](const Path& x, const Path& y) { return certified_value(enclose(x, y)); });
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
  std::vector<Case> vectors = frozen_vectors(settings.kind);
  std::vector<Case> extras = extra_cases(settings.kind, settings.extras);
  certify(extras, settings.control);
  std::ranges::move(extras, std::back_inserter(vectors));
  // No order says anything of a fixed grid on the huge steps that overflow.
  std::erase_if(vectors, [&](const Case& vector) {
    return !settings.admits(vector.request) || (settings.order && vector.may_refuse());
  });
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
