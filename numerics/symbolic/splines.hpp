#pragma once

#include <vector>

#include "freesig/core/parallel.hpp"
#include "freesig/core/spline.hpp"
#include "freesig/numerics/signature.hpp"

// Iterated integrals of piecewise polynomial paths. Each throws LimitError if it would take hours.
namespace freesig::symbolic {

[[nodiscard]] TensorSeries spline_signature(const Spline& path, int level);

/// The terms of each level, from eq 37 and from the Goursat problem. Their cost is a power of the
/// level, whatever the number of channels.
[[nodiscard]] std::vector<Rational> spline_sd_terms(const Spline& x, const Spline& y, int level,
                                                    const Control& control);
[[nodiscard]] std::vector<Rational> spline_sig_terms(const Spline& x, const Spline& y, int level,
                                                     const Control& control);

}  // namespace freesig::symbolic
