#include <algorithm>

#include "freesig/numerics/certified.hpp"
#include "freesig/numerics/gram.hpp"
#include "freesig/numerics/kernel.hpp"
#include "freesig/numerics/paired.hpp"
#include "freesig/numerics/prefixes.hpp"
#include "freesig/numerics/statistics.hpp"
#include "freesig/python/bindings/convert.hpp"

namespace freesig::python {
namespace {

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

/// Values, errors and routes.
using Entries = std::tuple<Array, Array, std::vector<std::string>>;

Entries to_entries(const Matrix<Estimate>& entries) {
  return {to_array(values(entries)), to_array(errors(entries)), routes_of(entries)};
}

Entries gram_of(const Sample& x, const std::optional<Sample>& y, const KernelSpec& spec,
                double tolerance, bool normalize, const Run& run) {
  const auto entries = run([&, xs = to_paths(x), ys = optional_paths(y)](const Control& control) {
    if (normalize) {
      return y ? normalized_gram(xs, ys, spec, tolerance, control)
               : normalized_gram(xs, spec, tolerance, control);
    }
    return y ? gram(xs, ys, spec, tolerance, control) : gram(xs, spec, tolerance, control);
  });
  return to_entries(entries);
}

std::pair<Array, std::vector<std::string>> gram_values_of(const Sample& x,
                                                          const std::optional<Sample>& y,
                                                          const KernelSpec& spec, double tolerance,
                                                          bool normalize, const Run& run) {
  GramValues found = run([&, xs = to_paths(x), ys = optional_paths(y)](const Control& control) {
    return gram_values(xs, ys, spec, tolerance, normalize, control);
  });
  return {to_array(std::move(found.values)), std::move(found.routes)};
}

Entries paired_of(const Sample& x, const Sample& y, const KernelSpec& spec, double tolerance,
                  bool normalize, const Run& run) {
  return to_entries(run([&, xs = to_paths(x), ys = to_paths(y)](const Control& control) {
    return paired(xs, ys, spec, tolerance, normalize, control);
  }));
}

Decimals certified_paired_of(const Sample& x, const Sample& y, const KernelSpec& spec, int digits,
                             bool normalize, const Run& run) {
  return certify(digits, run, [&, xs = to_paths(x), ys = to_paths(y)](const Control& control) {
    return certified_paired(xs, ys, spec, digits, normalize, control);
  });
}

Entries prefixes_of(const Points& x, const Points& y, const KernelSpec& spec, double tolerance,
                    const Run& run) {
  PrefixKernels found = run([&, u = to_path(x), v = to_path(y)](const Control& control) {
    return prefix_kernels(u, v, spec, tolerance, control);
  });
  return {to_array(std::move(found.values)), to_array(std::move(found.errors)), {found.route}};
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
                                         std::uint64_t seed, std::size_t block, const Run& run) {
  const auto result = run([&, xs = to_paths(x), ys = to_paths(y)](const Control& control) {
    return two_sample_test(xs, ys, spec, options, {count, seed, block}, control);
  });
  return {with_error(result.mmd2), result.p_value};
}

}  // namespace

void bind_kernels(nb::module_& module) {
  using namespace nb::literals;
  bind_spec(module);
  nb::class_<StatisticOptions>(module, "Statistic").def("__init__", make_statistic);
  module.def("kernel", kernel_of, "x"_a, "y"_a.none(), "spec"_a, "tol"_a, "run"_a);
  module.def("certified_kernel", certified_of, "x"_a, "y"_a.none(), "spec"_a, "digits"_a, "run"_a);
  module.def("certified_gram", certified_gram_of, "x"_a, "y"_a.none(), "spec"_a, "digits"_a,
             "normalize"_a, "run"_a);
  module.def("certified_mmd", certified_mmd_of);
  module.def("series", series_of, "x"_a, "y"_a.none(), "spec"_a, "level"_a, "run"_a);
  module.def("gram", gram_of, "x"_a, "y"_a.none(), "spec"_a, "tol"_a, "normalize"_a, "run"_a);
  module.def("gram_values", gram_values_of, "x"_a, "y"_a.none(), "spec"_a, "tol"_a, "normalize"_a,
             "run"_a);
  module.def("chosen_method", method_of, "x"_a, "y"_a.none(), "spec"_a, "tol"_a, "run"_a);
  module.def("mmd", mmd_of);
  module.def("kernel_scores", scores_of);
  module.def("two_sample_test", test_of);
  module.def("paired", paired_of);
  module.def("certified_paired", certified_paired_of);
  module.def("prefix_kernels", prefixes_of);
  bind_gradients(module);
}

}  // namespace freesig::python
