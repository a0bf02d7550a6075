#include "freesig/numerics/gradient.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "freesig/core/error.hpp"
#include "freesig/numerics/dispatch.hpp"
#include "freesig/numerics/transforms.hpp"

namespace freesig {
namespace {

bool is_finite(const Matrix<double>& matrix) {
  return std::ranges::all_of(matrix.entries(), [](double entry) { return std::isfinite(entry); });
}

/// Carries derivatives by `steps` back through the transforms that made them from `paths`.
std::vector<Matrix<double>> by_input_points(Paths paths, dispatch::StepLists steps,
                                            const std::vector<Matrix<double>>& derivatives,
                                            const KernelSpec& spec) {
  const double factor = (spec.scale / length_unit(spec)).to_double();
  std::vector<Matrix<double>> result;
  for (std::size_t k = 0; k < paths.size(); ++k) {
    Matrix<double>& by_inputs = result.emplace_back(paths[k].points(), paths[k].channels());
    add_weighted(by_inputs, factor,
                 TransformLayout(paths[k], spec).gather(by_points(steps[k], derivatives[k])));
    if (!is_finite(by_inputs)) {
      throw LimitError("the gradient overflows a double; scale the data down");
    }
  }
  return result;
}

void require_differentiable(const KernelSpec& spec, double tolerance) {
  dispatch::require_valid(spec, tolerance);
  require_cpu(spec.accelerator, "gradients");
}

/// An empty `ys` stands for the symmetric case.
GramGradient differentiate(Paths xs, Paths ys, const Matrix<double>& weights,
                           const KernelSpec& spec, double tolerance, const Control& control) {
  require_differentiable(spec, tolerance);
  const std::size_t columns = (ys.empty() ? xs : ys).size();
  if (weights.rows() != xs.size() || weights.columns() != columns) {
    throw InputError(fmt::format("the weights are {} x {}, but the Gram matrix is {} x {}",
                                 weights.rows(), weights.columns(), xs.size(), columns));
  }
  if (!is_finite(weights)) {
    throw InputError("the weights hold a value that is not finite");
  }
  const std::vector<Steps> us = dispatch::prepare(xs, "X", spec, ZeroSteps::keep);
  const std::vector<Steps> vs = dispatch::prepare(ys, "Y", spec, ZeroSteps::keep);
  const GramDerivative found = dispatch::differentiate({us, vs, weights}, spec, tolerance, control);
  return {found.sum.value, by_input_points(xs, us, found.xs, spec),
          by_input_points(ys, vs, found.ys, spec)};
}

}  // namespace

Gradient gradient(const Path& x, const Path& y, const KernelSpec& spec, double tolerance,
                  const Control& control) {
  require_differentiable(spec, tolerance);
  require_same_channels(x, y);
  const Steps u(x, spec, ZeroSteps::keep);
  const Steps v(y, spec, ZeroSteps::keep);
  const GramDerivative found =
      dispatch::differentiate({{&u, 1}, {&v, 1}, {1, 1, 1.0}}, spec, tolerance, control);
  return {found.sum, std::move(by_input_points({&x, 1}, {&u, 1}, found.xs, spec).front()),
          std::move(by_input_points({&y, 1}, {&v, 1}, found.ys, spec).front())};
}

GramGradient gram_gradient(Paths xs, Paths ys, const Matrix<double>& weights,
                           const KernelSpec& spec, double tolerance, const Control& control) {
  dispatch::require_samples(xs, ys);
  return differentiate(xs, ys, weights, spec, tolerance, control);
}

GramGradient gram_gradient(Paths xs, const Matrix<double>& weights, const KernelSpec& spec,
                           double tolerance, const Control& control) {
  dispatch::require_samples(xs, xs);
  return differentiate(xs, {}, weights, spec, tolerance, control);
}

}  // namespace freesig
