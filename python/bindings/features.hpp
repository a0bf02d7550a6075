#pragma once

#include "freesig/python/bindings/convert.hpp"

namespace freesig::python {

void bind_features(nb::module_& module);

}  // namespace freesig::python
