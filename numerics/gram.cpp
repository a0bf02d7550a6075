#include "freesig/numerics/gram.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "freesig/numerics/dispatch.hpp"
#include "freesig/numerics/polled_for.hpp"
#include "freesig/numerics/sig/long_steps.hpp"

namespace freesig {
namespace {

/// A path's norm in feature space, and the relative errors of its reciprocal.
struct FeatureNorm {
  double value;
  double truncation;
  double rounding;

  explicit FeatureNorm(const Estimate& square) {
    // A signature starts with 1, so its norm is at least that however large the error.
    const double held = std::max(1.0, square.value);
    const double relative = std::sqrt(held / std::max(1.0, held - square.error())) - 1;
    const double worst = std::max(relative, std::min(1.0, square.error() / (2 * held)));
    const double share = square.error() > 0 ? square.truncation / square.error() : 0;
    value = std::sqrt(held);
    truncation = worst * share;
    rounding = worst * (1 - share);
  }
};

Estimate divide_by_norms(const Estimate& entry, const FeatureNorm& a, const FeatureNorm& b) {
  const double scale = a.value * b.value;
  const double value = entry.value / scale;
  const double reach = std::abs(value) + entry.error() / scale;
  const double cross = (a.truncation + a.rounding) * (b.truncation + b.rounding);
  const double rounding =
      (a.rounding + b.rounding) + cross + 2 * std::numeric_limits<double>::epsilon();
  return {value, entry.truncation / scale + reach * (a.truncation + b.truncation),
          entry.rounding / scale + reach * rounding};
}

void divide_entries(Matrix<Estimate>& entries, const std::vector<FeatureNorm>& rows,
                    const std::vector<FeatureNorm>& columns) {
  for (std::size_t i = 0; i < rows.size(); ++i) {
    for (std::size_t j = 0; j < columns.size(); ++j) {
      entries(i, j) = divide_by_norms(entries(i, j), rows[i], columns[j]);
    }
  }
}

std::vector<FeatureNorm> feature_norms(Paths paths, const KernelSpec& spec, double tolerance,
                                       const Control& control) {
  std::vector<Estimate> squares(paths.size());
  polled_for(paths.size(), control, 0, 1, [&](std::size_t i, const Poll& poll) {
    const Steps steps(paths[i], spec);
    squares[i] = dispatch::solve_pair(steps, steps, spec, tolerance, {1, [&](double) { poll(); }});
  });
  return {squares.begin(), squares.end()};
}

}  // namespace

Matrix<Estimate> gram(Paths xs, Paths ys, const KernelSpec& spec, double tolerance,
                      const Control& control) {
  dispatch::require_valid(spec, tolerance);
  dispatch::require_samples(xs, ys);
  const std::vector<Steps> us = dispatch::prepare(xs, "X", spec);
  const std::vector<Steps> vs = dispatch::prepare(ys, "Y", spec);
  const auto direct = sig::gram_of_long_steps({xs, us}, {ys, vs}, spec, tolerance, control);
  return direct ? *direct : dispatch::solve_gram(us, vs, spec, tolerance, control);
}

Matrix<Estimate> gram(Paths xs, const KernelSpec& spec, double tolerance, const Control& control) {
  dispatch::require_valid(spec, tolerance);
  dispatch::require_samples(xs, xs);
  const std::vector<Steps> us = dispatch::prepare(xs, "X", spec);
  const auto direct = sig::gram_of_long_steps({xs, us}, {xs, us}, spec, tolerance, control);
  return direct ? *direct : dispatch::solve_gram(us, {}, spec, tolerance, control);
}

Matrix<Estimate> normalized_gram(Paths xs, Paths ys, const KernelSpec& spec, double tolerance,
                                 const Control& control) {
  if (spec.kind == Kind::sd) {
    return gram(xs, ys, spec, tolerance, control);
  }
  const auto pairs = static_cast<double>(xs.size() * ys.size());
  const double share = pairs / (pairs + static_cast<double>(xs.size() + ys.size()));
  const double middle = (1 + share) / 2;
  Matrix<Estimate> result = gram(xs, ys, spec, tolerance, dispatch::stage(control, 0, share));
  const auto rows = feature_norms(xs, spec, tolerance, dispatch::stage(control, share, middle));
  const auto columns = feature_norms(ys, spec, tolerance, dispatch::stage(control, middle, 1));
  divide_entries(result, rows, columns);
  return result;
}

Matrix<Estimate> normalized_gram(Paths xs, const KernelSpec& spec, double tolerance,
                                 const Control& control) {
  Matrix<Estimate> result = gram(xs, spec, tolerance, control);
  if (spec.kind == Kind::sd) {
    return result;
  }
  std::vector<FeatureNorm> norms;
  for (std::size_t i = 0; i < xs.size(); ++i) {
    norms.emplace_back(result(i, i));
  }
  divide_entries(result, norms, norms);
  for (std::size_t i = 0; i < xs.size(); ++i) {
    result(i, i) = {1, 0, 0};
  }
  return result;
}

Method chosen_method(Paths xs, Paths ys, const KernelSpec& spec, double tolerance,
                     const Control& control) {
  dispatch::require_valid(spec, tolerance);
  dispatch::require_samples(xs, ys.empty() ? xs : ys);
  if (spec.kind != Kind::sd || spec.method != Method::automatic) {
    return spec.method;
  }
  return dispatch::fock_plan(fock::Output::gram, dispatch::prepare(xs, "X", spec),
                             dispatch::prepare(ys, "Y", spec), spec, tolerance, control)
             ? Method::fock
             : Method::diagrams;
}

Matrix<double> values(const Matrix<Estimate>& estimates) {
  Matrix<double> result(estimates.rows(), estimates.columns());
  std::ranges::transform(estimates.entries(), result.data(), &Estimate::value);
  return result;
}

Matrix<double> errors(const Matrix<Estimate>& estimates) {
  Matrix<double> result(estimates.rows(), estimates.columns());
  std::ranges::transform(estimates.entries(), result.data(), &Estimate::error);
  return result;
}

double largest_error(const Matrix<Estimate>& estimates) {
  double largest = 0;
  for (const Estimate& entry : estimates.entries()) {
    largest = std::max(largest, entry.error());
  }
  return largest;
}

}  // namespace freesig
