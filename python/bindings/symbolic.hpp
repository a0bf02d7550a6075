#pragma once

#include <nanobind/nanobind.h>

namespace freesig::python {

void bind_symbolic(nanobind::module_& module);

}  // namespace freesig::python
