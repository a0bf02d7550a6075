#pragma once

#include <nanobind/nanobind.h>

namespace freesig::python {

/// The file readers, and the rules of theirs that hold for arrays too.
void bind_reading(nanobind::module_& module);

}  // namespace freesig::python
