#pragma once

#include "freesig/numerics/gram.hpp"
#include "freesig/numerics/spec.hpp"

namespace freesig {

/// Which fields of a spec are to come from the data.
struct Fit {
  /// `scale`, so that the median path has a spread of 1 before time is added, or of 2.5 if it is
  /// to be lifted.
  bool scale = false;
  /// `rbf_sigma`: the median distance between transformed points that differ, among at most 1000.
  bool width = false;
};

/// The spec with those fields fitted to both samples, of which one may be empty. They are rounded
/// to three digits, so that printing them loses nothing, and do not depend on the paths' order.
[[nodiscard]] KernelSpec fitted(KernelSpec spec, Fit fit, Paths xs, Paths ys = {});

}  // namespace freesig
