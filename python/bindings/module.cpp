#include "freesig/core/error.hpp"
#include "freesig/core/limits.hpp"
#include "freesig/numerics/random/fractional_brownian.hpp"
#include "freesig/python/bindings/convert.hpp"
#include "freesig/python/bindings/features.hpp"
#include "freesig/python/bindings/reading.hpp"

namespace freesig::python {
namespace {

void bind_data(nb::module_& module) {
  module.def("parse_number", [](std::string_view text) { return to_ratio(Rational::parse(text)); });
  nb::class_<FractionalBrownian>(module, "FractionalBrownian")
      .def(nb::init<std::size_t, std::size_t, double>(), nb::call_guard<Interruptible>())
      .def("sample", [](const FractionalBrownian& law, std::uint64_t seed, std::uint64_t index) {
        return to_array(Run()([&](const Control&) { return law.sample(seed, index); }));
      });
}

void bind_all(nb::module_& module) {
  // A daemon thread still holds its arguments at exit, which is no leak.
  nb::set_leak_warnings(false);
  module.attr("version") = FREESIG_VERSION;
  module.attr("max_threads") = limits::threads;
  const nb::exception<InputError> input_error(module, "InputError", PyExc_ValueError);
  const nb::exception<LimitError> limit_error(module, "LimitError", PyExc_ValueError);
  nb::class_<Run>(module, "Run")
      .def(nb::init<unsigned, std::optional<nb::callable>, std::optional<nb::callable>>(),
           nb::arg("threads"), nb::arg("progress").none(), nb::arg("notice").none());
  bind_data(module);
  bind_reading(module);
  bind_kernels(module);
  bind_features(module);
  bind_theory(module);
  bind_oracle(module);
}

}  // namespace
}  // namespace freesig::python

NB_MODULE(_core, module) { freesig::python::bind_all(module); }
