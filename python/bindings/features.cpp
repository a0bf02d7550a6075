#include "freesig/python/bindings/features.hpp"

#include "freesig/numerics/features.hpp"

namespace freesig::python {

void bind_features(nb::module_& module) {
  module.def("signatures", [](const Sample& x, const KernelSpec& spec, const Run& run) {
    return to_array(run(
        [&, xs = to_paths(x)](const Control& control) { return signatures(xs, spec, control); }));
  });
  module.def("array_signatures", [](const Doubles<3>& x, int level, const Run& run) {
    return to_array(run([&](const Control& control) {
      return signatures({x.data(), x.size()}, x.shape(1), x.shape(2), level, control);
    }));
  });
  module.def("signatures_gradient", [](const Sample& x, const Doubles<2>& weights,
                                       const KernelSpec& spec, const Run& run) {
    return to_arrays(run([&, xs = to_paths(x), w = to_matrix(weights)](const Control& control) {
      return signatures_gradient(xs, w, spec, control);
    }));
  });
  module.def("features", [](const Sample& x, const KernelSpec& spec, double tolerance,
                            std::size_t width, const Run& run) {
    return to_array(run([&, xs = to_paths(x)](const Control& control) {
      return features(xs, spec, tolerance, width, control);
    }));
  });
}

}  // namespace freesig::python
