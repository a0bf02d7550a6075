#include "freesig/oracle/cases/allowance.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "freesig/core/error.hpp"
#include "freesig/numerics/geometry/steps.hpp"
#include "freesig/numerics/kernel.hpp"
#include "freesig/oracle/cases/pairs.hpp"
#include "freesig/oracle/cases/shapes.hpp"

namespace freesig::oracle {
namespace {

constexpr double roundings_in_a_step = 16 * std::numeric_limits<double>::epsilon();
constexpr double largest_useful_allowance = 0.01;
/// Leaves a solver's intermediate values room below the largest float.
constexpr double largest_float32_answer = 1e30;

// The size of the terms that cancel in the signature kernel: at most sqrt(K(x,x) K(y,y)), and at
// most the exponential of the summed magnitudes of the steps' inner products.
double cancelling_size(const Path& x, const Path& y, const KernelSpec& spec) {
  const Steps rows(x, spec);
  const Steps columns(y, spec);
  std::vector<double> products(columns.increments_by_channel().columns());
  double magnitudes = 0;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    cancellation_point();
    inner_products(rows, i, i + 1, columns, products.data(), products.size());
    for (std::size_t j = 0; j < columns.size(); ++j) {
      magnitudes += std::abs(products[j]);
    }
  }
  const auto norm = [&](const Path& path) {
    return std::sqrt(std::abs(kernel(path, path, spec, 1e-3, {.threads = 1}).value));
  };
  try {
    return std::clamp(norm(x) * norm(y), 1.0, std::exp(magnitudes));
  } catch (const LimitError&) {
    return 1;  // Past the range of doubles, only the relative tolerance applies.
  }
}

/// The length of a segment whose signature is about as large as those of the path's parts: its
/// width and its roughness, and for a path that winds, the root of the area that it sweeps.
double effective_length(const Path& path, const KernelSpec& spec) {
  const Steps steps(path, spec, Merging::none);
  std::vector<double> position(steps.channels());
  double length = 0;
  double squares = 0;
  double furthest = 0;
  for (std::size_t k = 0; k < steps.size(); ++k) {
    double distance = 0;
    for (std::size_t c = 0; c < position.size(); ++c) {
      distance = std::hypot(distance, position[c] += steps.increments()(k, c));
    }
    furthest = std::max(furthest, distance);
    length += steps.lengths()[k];
    squares += steps.lengths()[k] * steps.lengths()[k];
  }
  return std::min(length,
                  std::max(2 * furthest + std::sqrt(squares), std::sqrt(furthest * length)));
}

/// The largest of base^m / m!^power, up to a level.
double largest_term(double base, int level, int power) {
  double term = 1;
  double largest = 1;
  for (int m = 1; m <= level; ++m) {
    term *= base / std::pow(m, power);
    largest = std::max(largest, term);
  }
  return largest;
}

double size_of_terms(const Path& x, const Path& y, const Request& request) {
  const KernelSpec& spec = request.spec;
  if (request.quantity == Quantity::scheme) {
    // Each step multiplies by 1 + iX, whose root mean square is sqrt(1 + h^2).
    double size = 1;
    for (const auto* side : {&request.xs, &request.ys}) {
      for (const double length : step_lengths(*side, spec)) {
        size *= std::hypot(1, length);
      }
    }
    return size;
  }
  if (!spec.level) {
    return spec.kind == Kind::sig ? cancelling_size(x, y, spec) : 1;
  }
  const double of_x = effective_length(x, spec);
  if (request.is_row()) {
    // A logarithm sums products of levels, which no factorial divides. Some libraries go through
    // it on the way to the signature.
    return largest_term(of_x, *spec.level, 0);
  }
  const double of_y = effective_length(y, spec);
  return spec.kind == Kind::sig ? largest_term(of_x * of_y, *spec.level, 2)
                                : largest_term(std::pow(of_x + of_y, 2), *spec.level / 2, 2);
}

double pair_rounding(const Path& x, const Path& y, const Request& request) {
  double work = 1;
  for (const Path* path : {&x, &y}) {
    const Steps steps(*path, request.spec, Merging::none);
    for (const double length : steps.lengths()) {
      work += std::ldexp(1, request.refinement) + length;
    }
  }
  return roundings_in_a_step * work * size_of_terms(x, y, request);
}

/// How far rounding the points to float32 moves the steps, in all. A lift sees the points too.
double float32_slip(const std::vector<Points>& side, const KernelSpec& spec) {
  double worst = 0;
  for (const Points& path : side) {
    const Points slips = mapped(path, [](double value) {
      return std::abs(value) < largest_float32_answer ? static_cast<float>(value) - value : NAN;
    });
    const double slip =
        variation(spec.rbf_sigma ? stacked(Points(1, path.columns()), slips) : slips);
    if (std::ranges::any_of(slips.entries(), [](double value) { return std::isnan(value); })) {
      return HUGE_VAL;
    }
    worst = std::max(worst, slip);
  }
  return worst * (abs(spec.scale) / spec.rbf_sigma.value_or(1)).to_double();
}

}  // namespace

double rounding_allowance(const Request& request) {
  const auto solve = [&](const Path& x, const Path& y) { return pair_rounding(x, y, request); };
  if (request.quantity != Quantity::mmd) {
    return std::ranges::max(over_pairs(request.xs, request.ys, solve).entries());
  }
  double sum = 0;
  visit_mmd_terms(request, solve, [&](double rounding, const Rational& weight) {
    sum += rounding * abs(weight).to_double();
  });
  return sum;
}

double working_allowance(const Request& request, double in_doubles, const Settings& settings) {
  if (settings.precision == Arithmetic::float64) {
    return in_doubles;
  }
  const double slip =
      float32_slip(request.xs, request.spec) + float32_slip(request.ys, request.spec);
  if (std::isinf(slip)) {
    return slip;
  }
  const std::vector<double> x = step_lengths(request.xs, request.spec);
  const std::vector<double> y = step_lengths(request.ys, request.spec);
  const double work =
      1 + static_cast<double>(x.size() + y.size()) + power_sum(x, 1) + power_sum(y, 1);
  // A finite-difference solver cuts each cell again, and rounds all the parts the same way. In
  // doubles that is far below its truncation.
  const bool has_grid = settings.order && request.spec.kind == Kind::sig;
  const double cells = has_grid ? 2 * static_cast<double>(x.size() * y.size()) : 0;
  constexpr double coarser =
      std::numeric_limits<float>::epsilon() / std::numeric_limits<double>::epsilon();
  return in_doubles / work * (coarser * (work + cells) + 4 * slip / roundings_in_a_step);
}

bool is_swamped(const Case& item, const Settings& settings) {
  const bool is_float32 = settings.precision == Arithmetic::float32;
  if ((!is_float32 && !item.is_from_data) || item.fault_class == refinement_class) {
    return false;
  }
  double size = 1;
  for (const Value& value : item.expected) {
    size = std::max(size, std::abs(value.nearest));
  }
  return (is_float32 && size > largest_float32_answer) ||
         !(working_allowance(item.request, item.rounding, settings) <=
           std::max(largest_useful_allowance, settings.tolerance) * size);
}

}  // namespace freesig::oracle
