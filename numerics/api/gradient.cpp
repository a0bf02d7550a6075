#include "freesig/numerics/gradient.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <numeric>
#include <utility>

#include "freesig/core/error.hpp"
#include "freesig/numerics/api/chooser.hpp"
#include "freesig/numerics/api/matrix.hpp"
#include "freesig/numerics/api/relabelling.hpp"
#include "freesig/numerics/api/spec_gradient.hpp"
#include "freesig/numerics/geometry/transforms.hpp"
#include "freesig/numerics/paired.hpp"

namespace freesig {
namespace {

bool is_finite(const Matrix<double>& matrix) {
  return std::ranges::all_of(matrix.entries(), [](double entry) { return std::isfinite(entry); });
}

void require_differentiable(const KernelSpec& spec, double tolerance) {
  require_valid(spec, tolerance);
  require_cpu(spec.accelerator, "gradients");
  if (has_opaque_lift(spec)) {
    throw LimitError("a static kernel given as a function has no gradients");
  }
}

double largest_stretch(const PairSet& pairs) {
  double stretch = 1;
  for (const std::span<const Steps> paths : {pairs.xs, pairs.own_ys()}) {
    for (const Steps& path : paths) {
      stretch = std::max(stretch, path.stretch());
    }
  }
  return stretch;
}

GramDerivative solve_derivative(Problem problem, const Matrix<double>& weights,
                                const Control& control) {
  problem.output = Output::derivative;
  problem.pairs.weights = &weights;
  // A route's error reaches an input point this many times: under lead-lag each coordinate is used
  // four times, and a rough lift moves faster than its point.
  const double uses = problem.spec->lead_lag ? 4 : 1;
  const double stretch = largest_stretch(problem.pairs);
  const double gain = uses * stretch;
  problem.accuracy = gain > 1 ? problem.accuracy.shared(gain) : problem.accuracy;
  GramDerivative found;
  try {
    const Chooser chooser(problem, control);
    chooser.announce(control);
    found = chooser.solve(control).derivative;
  } catch (const LimitError&) {
    // Only these routes have no higher precision, and their own advice knows nothing of the lift.
    if (stretch < 10 || !is_normalized(problem.spec->kind) || problem.spec->level) {
      throw;
    }
    throw LimitError(
        fmt::format("this gradient is out of reach of doubles, as the lift stretches a short step "
                    "{:.0f} times; "
                    "raise the tolerance, use fewer points, or take a smoother lift",
                    stretch));
  }
  found.error *= gain;
  found.steepest *= uses;
  return found;
}

Sample merged_sample(const Sample& sample, const KernelSpec& spec) {
  Sample result;
  for (const Source& source : sample.sources) {
    result.append({source.path, 1}, "", spec);
  }
  return result;
}

/// With N(x, y) = K(x, y) / (|x| |y|), dN = dK(x, y) / (|x| |y|) - N dK(x, x) / (2 |x|^2) - ...
GramDerivative try_normalized(const Sample& xs, const Sample& ys, Shape shape,
                              const Matrix<double>& weights, const KernelSpec& spec,
                              Accuracy accuracy, const Control& control) {
  Problem problem = pose(xs, ys, spec, accuracy.shared(4), shape);
  const bool is_symmetric = problem.pairs.is_symmetric();
  const Sample rows = merged_sample(xs, spec);
  const Sample columns = is_symmetric ? Sample() : merged_sample(ys, spec);
  const NormalizedMatrix found = normalized_matrix(
      rows, is_symmetric ? rows : columns, spec, accuracy.shared(8), control.stage(0, 0.25), shape);
  const Norms& x_norms = found.rows;
  const Norms& y_norms = is_symmetric ? found.rows : found.columns;

  Estimate sum;
  double weight_error = 0;
  Matrix<double> across(weights.rows(), weights.columns());
  Matrix<double> x_own(xs.size(), 1);
  Matrix<double> y_own(ys.size(), 1);
  for (std::size_t k = 0; k < weights.entries().size(); ++k) {
    const std::size_t i = k / weights.columns();
    const std::size_t j = shape == Shape::paired ? i : k % weights.columns();
    const double weight = weights.data()[k];
    const Estimate& entry = found.entries.data()[k];
    add_weighted(sum, weight, entry);
    if (!is_symmetric || i != j) {
      const double a = x_norms.mantissas[i].value;
      const double b = y_norms.mantissas[j].value;
      weight_error += std::abs(weight) * (entry.error() + 2 * x_norms.mantissas[i].error() / a +
                                          2 * y_norms.mantissas[j].error() / b);
      across.data()[k] = weight / (a * b);
      x_own(i, 0) -= weight * entry.value / (2 * a * a);
      y_own(j, 0) -= weight * entry.value / (2 * b * b);
    }
  }
  for (std::size_t i = 0; is_symmetric && i < xs.size(); ++i) {
    across(i, i) = x_own(i, 0) + y_own(i, 0);
  }
  problem.x_shifts = x_norms.shifts;
  problem.y_shifts = y_norms.shifts;
  GramDerivative result = solve_derivative(problem, across, control.stage(0.25, 1));
  const auto add_own = [&](const Sample& sample, const Norms& norms, const Matrix<double>& own,
                           std::vector<Matrix<double>>& sums) {
    Problem squares = pose(sample, sample, spec, problem.accuracy, Shape::paired);
    squares.x_shifts = squares.y_shifts = norms.shifts;
    const GramDerivative part = solve_derivative(squares, own, control.stage(1, 1));
    for (std::size_t k = 0; k < sample.size(); ++k) {
      add_weighted(sums[k], 1, part.xs[k]);
      add_weighted(sums[k], 1, part.ys[k]);
    }
    result.error += 2 * part.error;
    result.steepest = std::max(result.steepest, part.steepest);
  };
  if (!is_symmetric) {
    add_own(xs, x_norms, x_own, result.xs);
    add_own(ys, y_norms, y_own, result.ys);
  }
  // The weights are only as good as the values that they were made from.
  result.error += 2 * weight_error * result.steepest;
  sum.route = result.sum.route;
  result.sum = sum;
  return result;
}

/// The terms can be far steeper than their sum, and then need more accuracy.
GramDerivative solve_normalized(const Sample& xs, const Sample& ys, Shape shape,
                                const Matrix<double>& weights, const KernelSpec& spec,
                                Accuracy accuracy, const Control& control) {
  GramDerivative result = try_normalized(xs, ys, shape, weights, spec, accuracy, control);
  double scale =
      std::transform_reduce(weights.entries().begin(), weights.entries().end(), 0.0, std::plus<>(),
                            [](double weight) { return std::abs(weight); });
  for (std::size_t k = 0; k < result.xs.size() + result.ys.size(); ++k) {
    const bool is_x = k < xs.size();
    scale = std::max(scale, largest_slope(is_x ? xs.steps[k] : ys.steps[k - xs.size()],
                                          is_x ? result.xs[k] : result.ys[k - xs.size()], spec));
  }
  // Once it is shared out, this is a few roundings of a double.
  constexpr double tightest_limit = 1e-13;
  // Truncation shrinks in proportion, so a little more may do.
  const double closer =
      std::min(accuracy.tolerance, accuracy.limit) * accuracy.limit * scale / result.error / 8;
  if (result.error > accuracy.limit * scale && closer > tightest_limit) {
    result =
        try_normalized(xs, ys, shape, weights, spec,
                       {closer, std::max(2 * closer, std::min(accuracy.limit, 1e-10))}, control);
  }
  return result.error <= accuracy.limit * scale
             ? result
             : try_normalized(xs, ys, shape, weights, spec, {tightest_limit / 2, tightest_limit},
                              control);
}

/// Carries derivatives by a sample's steps back through the transforms that made them.
std::vector<Matrix<double>> by_input_points(const Sample& sample,
                                            const std::vector<Matrix<double>>& derivatives,
                                            const KernelSpec& spec, double factor,
                                            SpecGradientSum& by_spec) {
  std::vector<Matrix<double>> result;
  result.reserve(derivatives.size());
  for (std::size_t k = 0; k < derivatives.size(); ++k) {
    const Matrix<double> by_rows = by_points(sample.steps[k], derivatives[k]);
    by_spec.add(sample.steps[k], by_rows);
    Matrix<double>& by_inputs =
        result.emplace_back(TransformLayout(*sample.sources[k].path, spec).gather(by_rows));
    std::for_each_n(by_inputs.data(), by_inputs.entries().size(),
                    [factor](double& slope) { slope *= factor; });
    if (!is_finite(by_inputs)) {
      throw LimitError("the gradient overflows a double; scale the data down");
    }
  }
  return result;
}

/// A sample with itself is the symmetric case.
GramGradient differentiate(const Sample& xs, const Sample& ys, const Matrix<double>& weights,
                           const KernelSpec& spec, Accuracy accuracy, bool normalize,
                           const Control& control, Shape shape = Shape::full) {
  const GramDerivative found =
      normalize && !is_normalized(spec.kind)
          ? solve_normalized(xs, ys, shape, weights, spec, accuracy, control)
          : solve_derivative(pose(xs, ys, spec, accuracy, shape), weights, control);
  require_finite(found.sum);
  const double factor = (spec.scale / length_unit(spec)).to_double();
  Estimate sum = found.sum;
  sum.rounding += unit_roundoff * std::max(1.0, std::abs(sum.value));
  SpecGradientSum by_spec(xs.steps.front());
  return {sum.value,
          by_input_points(xs, found.xs, spec, factor, by_spec),
          by_input_points(ys, found.ys, spec, factor, by_spec),
          sum,
          found.error * std::abs(factor) * largest_channel_scale(spec),
          by_spec.total(spec, found.error)};
}

void require_finite_weights(std::span<const double> weights) {
  if (!std::ranges::all_of(weights, [](double weight) { return std::isfinite(weight); })) {
    throw InputError("the weights hold a value that is not finite");
  }
}

void require_one_for_each(const std::vector<double>& weights, Paths ys) {
  if (weights.size() != ys.size()) {
    throw InputError(
        fmt::format("there are {} weights, but Y has {} paths", weights.size(), ys.size()));
  }
  require_finite_weights(weights);
}

/// Moves the derivatives by the second sample of a pool to their own place.
void split_pool(GramGradient& result, std::size_t first_size) {
  std::move(result.xs.begin() + static_cast<std::ptrdiff_t>(first_size), result.xs.end(),
            std::back_inserter(result.ys));
  result.xs.resize(first_size);
}

GramGradient weighted_gradient(Paths xs, const Paths* ys, const Matrix<double>& weights,
                               const KernelSpec& spec, double tolerance, bool normalize,
                               const Control& control) {
  const Paths columns = ys != nullptr ? *ys : xs;
  require_differentiable(spec, tolerance);
  check_samples(xs, columns, spec, control);
  if (weights.rows() != xs.size() || weights.columns() != columns.size()) {
    throw InputError(fmt::format("the weights are {} x {}, but the Gram matrix is {} x {}",
                                 weights.rows(), weights.columns(), xs.size(), columns.size()));
  }
  require_finite_weights(weights.entries());
  const Sample rows(xs, "X", spec, Merging::none);
  const Sample others(ys != nullptr ? *ys : Paths(), "Y", spec, Merging::none);
  return differentiate(rows, ys != nullptr ? others : rows, weights, spec,
                       Accuracy::promised(tolerance), normalize, control);
}

}  // namespace

Gradient gradient(const Path& x, const Path& y, const KernelSpec& spec, double tolerance,
                  const Control& control) {
  require_differentiable(spec, tolerance);
  require_same_channels(x, y);
  GramGradient found =
      differentiate({{&x, 1}, "", spec, Merging::none}, {{&y, 1}, "", spec, Merging::none},
                    {1, 1, 1.0}, spec, Accuracy::promised(tolerance), false, control);
  return {found.sum, std::move(found.xs[0]), std::move(found.ys[0]), found.error};
}

GramGradient gram_gradient(Paths xs, Paths ys, const Matrix<double>& weights,
                           const KernelSpec& spec, double tolerance, const Control& control) {
  return weighted_gradient(xs, &ys, weights, spec, tolerance, false, control);
}

GramGradient gram_gradient(Paths xs, const Matrix<double>& weights, const KernelSpec& spec,
                           double tolerance, const Control& control) {
  return weighted_gradient(xs, nullptr, weights, spec, tolerance, false, control);
}

GramGradient normalized_gram_gradient(Paths xs, Paths ys, const Matrix<double>& weights,
                                      const KernelSpec& spec, double tolerance,
                                      const Control& control) {
  return weighted_gradient(xs, &ys, weights, spec, tolerance, true, control);
}

GramGradient normalized_gram_gradient(Paths xs, const Matrix<double>& weights,
                                      const KernelSpec& spec, double tolerance,
                                      const Control& control) {
  return weighted_gradient(xs, nullptr, weights, spec, tolerance, true, control);
}

GramGradient mmd2_gradient(Paths xs, Paths ys, const KernelSpec& spec,
                           const StatisticOptions& options, Varied varied, const Control& control) {
  require_differentiable(spec, options.tolerance);
  const Sample pool = pooled(xs, ys, spec, options, Merging::none, control);
  const std::size_t m = xs.size();
  const MmdWeights weight(m, ys.size(), options.estimator);
  const auto is_varied = [&](std::size_t k) { return k < m ? varied.xs : varied.ys; };
  Matrix<double> weights(pool.size(), pool.size());
  for (std::size_t i = 0; i < pool.size(); ++i) {
    for (std::size_t j = 0; j < pool.size(); ++j) {
      const bool is_constant = (i < m) == (j < m) && !is_varied(i);
      weights(i, j) = is_constant ? 0 : weight(i < m, j < m, i == j);
    }
  }
  const double share = varied.xs && varied.ys ? 1 : 0.9;
  GramGradient result = differentiate(pool, pool, weights, spec, entry_accuracy(spec, options),
                                      options.normalize, control.stage(0, share));
  for (const auto& [paths, is_done] : {std::pair(xs, varied.xs), std::pair(ys, varied.ys)}) {
    if (!is_done) {
      add_weighted(result.sum, 1,
                   mean_kernel({paths, "", spec}, spec, options, control.stage(share, 1)));
    }
  }
  for (std::size_t k = 0; k < pool.size(); ++k) {
    std::fill_n(result.xs[k].data(), is_varied(k) ? 0 : result.xs[k].entries().size(), 0.0);
  }
  split_pool(result, m);
  if (!varied.xs || !varied.ys) {
    result.spec = {};
  }
  // The biased statistic is a squared norm.
  result.value = result.sum.value =
      weight.has_diagonal ? std::max(0.0, result.sum.value) : result.sum.value;
  return result;
}

GramGradient paired_gradient(Paths xs, Paths ys, const std::vector<double>& weights,
                             const KernelSpec& spec, double tolerance, bool normalize,
                             const Control& control) {
  require_differentiable(spec, tolerance);
  check_pairs(xs, ys, spec, control);
  require_one_for_each(weights, ys);
  Matrix<double> column(weights.size(), 1);
  std::ranges::copy(weights, column.data());
  return differentiate({xs, "X", spec, Merging::none}, {ys, "Y", spec, Merging::none}, column, spec,
                       Accuracy::promised(tolerance), normalize, control, Shape::paired);
}

GramGradient kernel_scores_gradient(Paths xs, Paths ys, const std::vector<double>& weights,
                                    const KernelSpec& spec, const StatisticOptions& options,
                                    const Control& control) {
  require_differentiable(spec, options.tolerance);
  check_samples(xs, ys, spec, control);
  require_one_for_each(weights, ys);
  const std::size_t m = xs.size();
  if (m < 2 && options.estimator == Estimator::unbiased) {
    throw InputError("the unbiased estimator needs at least 2 paths in X; the biased one takes 1");
  }
  // The forecast's paths meet each other and the outcomes, which do not meet each other.
  Sample pool(xs, "X", spec, Merging::none);
  pool.append(ys, "Y", spec, Merging::none);
  const MmdWeights within(m, m, options.estimator);
  const double total = std::reduce(weights.begin(), weights.end());
  Matrix<double> table(pool.size(), pool.size());
  for (std::size_t i = 0; i < m; ++i) {
    for (std::size_t j = 0; j < pool.size(); ++j) {
      table(i, j) =
          j < m ? total * within(true, true, i == j) : -2 * weights[j - m] / static_cast<double>(m);
    }
  }
  GramGradient result = differentiate(pool, pool, table, spec, entry_accuracy(spec, options),
                                      options.normalize, control);
  split_pool(result, m);
  return result;
}

}  // namespace freesig
