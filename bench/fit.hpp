#pragma once

namespace freesig::bench {

/// Prints what each time constant of numerics/runtime/tuning.hpp would be on this machine.
void print_fitted_constants();

}  // namespace freesig::bench
