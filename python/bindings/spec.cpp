#include <algorithm>
#include <iterator>

#include "freesig/numerics/fitting.hpp"
#include "freesig/numerics/lifts.hpp"
#include "freesig/python/bindings/convert.hpp"

namespace freesig::python {
namespace {

/// Only the Spec that holds it drops the last reference, so that happens with the GIL.
std::shared_ptr<const Lift> lift_of_callable(const nb::callable& function) {
  return function_lift([function](const Matrix<double>& p, const Matrix<double>& q) {
    Matrix<double> values;
    with_gil([&] {
      const nb::gil_scoped_acquire on_other_threads;
      values = to_matrix(nb::cast<Doubles<2>>(function(to_array(p), to_array(q))));
    });
    return values;
  });
}

std::optional<Rational> optional_rational(const std::optional<Ratio>& ratio) {
  return ratio ? std::optional(to_rational(*ratio)) : std::nullopt;
}

void make_spec(KernelSpec* place, std::string_view kind, const Ratio& scale, bool add_time,
               bool lead_lag, const std::optional<Ratio>& rbf, std::string_view method,
               std::optional<int> level, const std::vector<Ratio>& channel_scales, bool base_point,
               bool own_times, const Ratio& time_weight, const std::optional<Ratio>& time_unit,
               const std::optional<std::variant<std::string, nb::callable>>& lift) {
  KernelSpec spec{.kind = parse_kind(kind),
                  .scale = to_rational(scale),
                  .add_time = add_time,
                  .lead_lag = lead_lag,
                  .rbf_sigma = optional_rational(rbf),
                  .method = parse_method(method),
                  .level = level,
                  .base_point = base_point,
                  .own_times = own_times,
                  .time_weight = to_rational(time_weight),
                  .time_unit = optional_rational(time_unit)};
  std::ranges::transform(channel_scales, std::back_inserter(spec.channel_scales), to_rational);
  if (lift) {
    const auto* name = std::get_if<0>(&*lift);
    spec.lift = name != nullptr ? parse_lift(*name) : lift_of_callable(std::get<1>(*lift));
  }
  new (place) KernelSpec(std::move(spec));
}

/// The scale and the width.
std::pair<double, double> fitted_of(const std::optional<Sample>& x, const std::optional<Sample>& y,
                                    const KernelSpec& spec, bool scale, bool width) {
  const KernelSpec found =
      Run()([&, xs = optional_paths(x), ys = optional_paths(y)](const Control& /*control*/) {
        return fitted(spec, {scale, width}, xs, ys);
      });
  return {found.scale.to_double(), found.rbf_sigma.value_or(1).to_double()};
}

}  // namespace

void bind_spec(nb::module_& module) {
  using namespace nb::literals;
  nb::class_<KernelSpec>(module, "Spec")
      .def("__init__", make_spec, "kind"_a, "scale"_a, "add_time"_a, "lead_lag"_a, "rbf"_a.none(),
           "method"_a, "level"_a.none(), "channel_scales"_a, "base_point"_a, "own_times"_a,
           "time_weight"_a, "time_unit"_a.none(), "lift"_a.none());
  module.def("fitted", fitted_of, "x"_a.none(), "y"_a.none(), "spec"_a, "scale"_a, "width"_a);
}

}  // namespace freesig::python
