#include <algorithm>

#include "freesig/numerics/certified.hpp"
#include "freesig/numerics/gradient.hpp"
#include "freesig/numerics/gram.hpp"
#include "freesig/numerics/kernel.hpp"
#include "freesig/numerics/statistics.hpp"
#include "freesig/python/bindings/convert.hpp"

namespace freesig::python {
namespace {

/// With the route.
using ValueAndError = std::tuple<double, double, const char*>;

ValueAndError with_error(const Estimate& estimate) {
  return {estimate.value, estimate.error(), estimate.route};
}

std::optional<Path> optional_path(const std::optional<Points>& points) {
  return points ? std::optional(to_path(*points)) : std::nullopt;
}

std::vector<Path> optional_paths(const std::optional<Sample>& sample) {
  return sample ? to_paths(*sample) : std::vector<Path>();
}

void make_spec(KernelSpec* spec, std::string_view kind, const Ratio& scale, bool add_time,
               bool lead_lag, const std::optional<Ratio>& rbf, std::string_view method,
               std::optional<int> level) {
  new (spec) KernelSpec{parse_kind(kind),
                        to_rational(scale),
                        add_time,
                        lead_lag,
                        rbf ? std::optional(to_rational(*rbf)) : std::nullopt,
                        parse_method(method)};
  spec->level = level;
}

ValueAndError kernel_of(const Points& x, const std::optional<Points>& y, const KernelSpec& spec,
                        double tolerance, const Run& run) {
  return with_error(run([&, u = to_path(x), v = optional_path(y)](const Control& control) {
    return v ? kernel(u, *v, spec, tolerance, control) : kernel(u, spec, tolerance, control);
  }));
}

/// Each entry's value and error, by rows, and the routes.
using Decimals =
    std::pair<std::vector<std::pair<std::string, std::string>>, std::vector<std::string>>;

template <class Work>
Decimals certify(int digits, const Run& run, const Work& work) {
  return run([&](const Control& control) {
    const CertifiedMatrix found = work(control);
    const Matrix<Decimal> decimals = found.to_decimals(digits, control);
    Decimals result{{}, found.routes};
    for (const auto& [value, error] : decimals.entries()) {
      result.first.emplace_back(value, error);
    }
    return result;
  });
}

Decimals certified_of(const Points& x, const std::optional<Points>& y, const KernelSpec& spec,
                      int digits, const Run& run) {
  return certify(digits, run, [&, u = to_path(x), v = optional_path(y)](const Control& control) {
    return certified_pair(u, v ? &*v : nullptr, spec, digits, control);
  });
}

Decimals certified_gram_of(const Sample& x, const std::optional<Sample>& y, const KernelSpec& spec,
                           int digits, bool normalize, const Run& run) {
  return certify(digits, run,
                 [&, xs = to_paths(x), ys = optional_paths(y)](const Control& control) {
                   return certified_gram(xs, ys, spec, digits, normalize, control);
                 });
}

Decimals certified_mmd_of(const Sample& x, const Sample& y, const KernelSpec& spec,
                          const StatisticOptions& options, int digits, const Run& run) {
  return certify(digits, run, [&, xs = to_paths(x), ys = to_paths(y)](const Control& control) {
    return certified_mmd2(xs, ys, spec, digits, options, control);
  });
}

std::vector<Ratio> series_of(const Points& x, const std::optional<Points>& y,
                             const KernelSpec& spec, int level, const Run& run) {
  const auto terms = run([&, u = to_path(x), v = optional_path(y)](const Control& control) {
    return v ? level_terms(u, *v, spec, level, control) : level_terms(u, spec, level, control);
  });
  std::vector<Ratio> ratios(terms.size());
  std::ranges::transform(terms, ratios.begin(), to_ratio);
  return ratios;
}

std::tuple<Array, Array, std::vector<std::string>> gram_of(const Sample& x,
                                                           const std::optional<Sample>& y,
                                                           const KernelSpec& spec, double tolerance,
                                                           bool normalize, const Run& run) {
  const auto entries = run([&, xs = to_paths(x), ys = optional_paths(y)](const Control& control) {
    if (normalize) {
      return y ? normalized_gram(xs, ys, spec, tolerance, control)
               : normalized_gram(xs, spec, tolerance, control);
    }
    return y ? gram(xs, ys, spec, tolerance, control) : gram(xs, spec, tolerance, control);
  });
  return {to_array(values(entries)), to_array(errors(entries)), routes_of(entries)};
}

std::string_view method_of(const Sample& x, const std::optional<Sample>& y, const KernelSpec& spec,
                           double tolerance, const Run& run) {
  return to_string(run([&, xs = to_paths(x), ys = optional_paths(y)](const Control& control) {
    return chosen_method(xs, ys, spec, tolerance, control);
  }));
}

void make_statistic(StatisticOptions* options, bool biased, bool normalize, double tolerance) {
  new (options)
      StatisticOptions{biased ? Estimator::biased : Estimator::unbiased, normalize, tolerance};
}

ValueAndError mmd_of(const Sample& x, const Sample& y, const KernelSpec& spec,
                     const StatisticOptions& options, const Run& run) {
  return with_error(run([&, xs = to_paths(x), ys = to_paths(y)](const Control& control) {
    return mmd2(xs, ys, spec, options, control);
  }));
}

std::vector<ValueAndError> scores_of(const Sample& x, const Sample& y, const KernelSpec& spec,
                                     const StatisticOptions& options, const Run& run) {
  const auto scores = run([&, xs = to_paths(x), ys = to_paths(y)](const Control& control) {
    return kernel_scores(xs, ys, spec, options, control);
  });
  std::vector<ValueAndError> result(scores.size());
  std::ranges::transform(scores, result.begin(), with_error);
  return result;
}

std::pair<ValueAndError, double> test_of(const Sample& x, const Sample& y, const KernelSpec& spec,
                                         const StatisticOptions& options, std::size_t count,
                                         std::uint64_t seed, const Run& run) {
  const auto result = run([&, xs = to_paths(x), ys = to_paths(y)](const Control& control) {
    return two_sample_test(xs, ys, spec, options, {count, seed}, control);
  });
  return {with_error(result.mmd2), result.p_value};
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

using Derivatives = std::tuple<ValueAndError, std::vector<Array>, std::vector<Array>, double>;

Derivatives to_python(GramGradient found) {
  return {with_error(found.sum), to_arrays(std::move(found.xs)), to_arrays(std::move(found.ys)),
          found.error};
}

Derivatives gram_gradient_of(const Sample& x, const std::optional<Sample>& y,
                             const Doubles<2>& weights, const KernelSpec& spec, double tolerance,
                             bool normalize, const Run& run) {
  return to_python(run([&, xs = to_paths(x), ys = optional_paths(y),
                        w = to_matrix(weights)](const Control& control) {
    if (normalize) {
      return y ? normalized_gram_gradient(xs, ys, w, spec, tolerance, control)
               : normalized_gram_gradient(xs, w, spec, tolerance, control);
    }
    return y ? gram_gradient(xs, ys, w, spec, tolerance, control)
             : gram_gradient(xs, w, spec, tolerance, control);
  }));
}

Derivatives mmd_gradient_of(const Sample& x, const Sample& y, const KernelSpec& spec,
                            const StatisticOptions& options, bool by_x, bool by_y, const Run& run) {
  return to_python(run([&, xs = to_paths(x), ys = to_paths(y)](const Control& control) {
    return mmd2_gradient(xs, ys, spec, options, {by_x, by_y}, control);
  }));
}

}  // namespace

void bind_kernels(nb::module_& module) {
  using namespace nb::literals;
  nb::class_<KernelSpec>(module, "Spec")
      .def("__init__", make_spec, "kind"_a, "scale"_a, "add_time"_a, "lead_lag"_a, "rbf"_a.none(),
           "method"_a, "level"_a.none());
  nb::class_<StatisticOptions>(module, "Statistic").def("__init__", make_statistic);
  module.def("kernel", kernel_of, "x"_a, "y"_a.none(), "spec"_a, "tol"_a, "run"_a);
  module.def("certified_kernel", certified_of, "x"_a, "y"_a.none(), "spec"_a, "digits"_a, "run"_a);
  module.def("certified_gram", certified_gram_of, "x"_a, "y"_a.none(), "spec"_a, "digits"_a,
             "normalize"_a, "run"_a);
  module.def("certified_mmd", certified_mmd_of);
  module.def("series", series_of, "x"_a, "y"_a.none(), "spec"_a, "level"_a, "run"_a);
  module.def("gram", gram_of, "x"_a, "y"_a.none(), "spec"_a, "tol"_a, "normalize"_a, "run"_a);
  module.def("chosen_method", method_of, "x"_a, "y"_a.none(), "spec"_a, "tol"_a, "run"_a);
  module.def("mmd", mmd_of);
  module.def("kernel_scores", scores_of);
  module.def("two_sample_test", test_of);
  module.def("gradient", gradient_of);
  module.def("gram_gradient", gram_gradient_of, "x"_a, "y"_a.none(), "weights"_a, "spec"_a, "tol"_a,
             "normalize"_a, "run"_a);
  module.def("mmd_gradient", mmd_gradient_of);
}

}  // namespace freesig::python
