#include <algorithm>

#include "freesig/numerics/paired.hpp"
#include "freesig/python/bindings/convert.hpp"

namespace freesig::python {
namespace {

/// One array if the paths came as one.
using Slopes = std::variant<Array, std::vector<Array>>;

Slopes to_slopes(std::vector<Matrix<double>> slopes, const Sample* sample) {
  if (sample == nullptr || sample->index() != 0) {
    return to_arrays(std::move(slopes));
  }
  auto* held = new std::vector<double>();
  const nb::capsule owner(held,
                          [](void* p) noexcept { delete static_cast<std::vector<double>*>(p); });
  held->reserve(slopes.size() * slopes[0].entries().size());
  for (const Matrix<double>& path : slopes) {
    held->insert(held->end(), path.entries().begin(), path.entries().end());
  }
  return Array(held->data(), {slopes.size(), slopes[0].rows(), slopes[0].columns()}, owner);
}

/// The last are by the channels' scales, the time weight and the width.
using Derivatives = std::tuple<ValueAndError, Slopes, Slopes, double,
                               std::tuple<std::vector<double>, double, double>>;

/// `solve` takes the two samples and the control.
template <class Solve>
Derivatives derivatives_of(const Sample& x, const Sample* y, const Run& run, const Solve& solve) {
  GramGradient found =
      run([&, xs = to_paths(x), ys = y != nullptr ? to_paths(*y) : std::vector<Path>()](
              const Control& control) { return solve(xs, ys, control); });
  return {with_error(found.sum),
          to_slopes(std::move(found.xs), &x),
          to_slopes(std::move(found.ys), y),
          found.error,
          {found.spec.scales, found.spec.time_weight, found.spec.rbf_sigma}};
}

std::vector<double> to_vector(const Doubles<1>& array) {
  return {array.data(), array.data() + array.size()};
}

std::tuple<ValueAndError, Array, Array, double> gradient_of(const Points& x, const Points& y,
                                                            const KernelSpec& spec,
                                                            double tolerance, const Run& run) {
  Gradient found = run([&, u = to_path(x), v = to_path(y)](const Control& control) {
    return gradient(u, v, spec, tolerance, control);
  });
  return {with_error(found.kernel), to_array(std::move(found.x)), to_array(std::move(found.y)),
          found.error};
}

Derivatives gram_gradient_of(const Sample& x, const std::optional<Sample>& y,
                             const Doubles<2>& weights, const KernelSpec& spec, double tolerance,
                             bool normalize, const Run& run) {
  const Matrix<double> w = to_matrix(weights);
  return derivatives_of(x, y ? &*y : nullptr, run, [&](Paths xs, Paths ys, const Control& control) {
    if (normalize) {
      return y ? normalized_gram_gradient(xs, ys, w, spec, tolerance, control)
               : normalized_gram_gradient(xs, w, spec, tolerance, control);
    }
    return y ? gram_gradient(xs, ys, w, spec, tolerance, control)
             : gram_gradient(xs, w, spec, tolerance, control);
  });
}

Derivatives paired_gradient_of(const Sample& x, const Sample& y, const Doubles<1>& weights,
                               const KernelSpec& spec, double tolerance, bool normalize,
                               const Run& run) {
  const std::vector<double> w = to_vector(weights);
  return derivatives_of(x, &y, run, [&](Paths xs, Paths ys, const Control& control) {
    return paired_gradient(xs, ys, w, spec, tolerance, normalize, control);
  });
}

Derivatives mmd_gradient_of(const Sample& x, const Sample& y, const KernelSpec& spec,
                            const StatisticOptions& options, bool by_x, bool by_y, const Run& run) {
  return derivatives_of(x, &y, run, [&](Paths xs, Paths ys, const Control& control) {
    return mmd2_gradient(xs, ys, spec, options, {by_x, by_y}, control);
  });
}

Derivatives scores_gradient_of(const Sample& x, const Sample& y, const Doubles<1>& weights,
                               const KernelSpec& spec, const StatisticOptions& options,
                               const Run& run) {
  const std::vector<double> w = to_vector(weights);
  return derivatives_of(x, &y, run, [&](Paths xs, Paths ys, const Control& control) {
    return kernel_scores_gradient(xs, ys, w, spec, options, control);
  });
}

}  // namespace

void bind_gradients(nb::module_& module) {
  using namespace nb::literals;
  module.def("gradient", gradient_of);
  module.def("gram_gradient", gram_gradient_of, "x"_a, "y"_a.none(), "weights"_a, "spec"_a, "tol"_a,
             "normalize"_a, "run"_a);
  module.def("paired_gradient", paired_gradient_of);
  module.def("mmd_gradient", mmd_gradient_of);
  module.def("kernel_scores_gradient", scores_gradient_of);
}

}  // namespace freesig::python
