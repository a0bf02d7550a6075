#pragma once

#include <span>
#include <vector>

#include "freesig/core/ball.hpp"
#include "freesig/core/matrix.hpp"
#include "freesig/core/parallel.hpp"
#include "freesig/core/rational.hpp"
#include "freesig/numerics/estimate.hpp"
#include "freesig/numerics/geometry/derivative.hpp"
#include "freesig/numerics/problem/prefixes.hpp"
#include "freesig/numerics/problem/route.hpp"

/// The Schwinger-Dyson kernel by the diagram recurrence; see docs/methods-sd.md.
namespace freesig::sd {

/// The truncation part of the error is a bound, and at most `tolerance`.
[[nodiscard]] Estimate kernel(const Steps& x, const Steps& y, double tolerance,
                              const Control& control = {});

[[nodiscard]] Matrix<Estimate> gram(const PairSet& pairs, double tolerance,
                                    const Control& control = {});

[[nodiscard]] PrefixKernels prefix_kernels(const Prefixes& x, const Prefixes& y, Accuracy accuracy,
                                           const Announce& announce, const Control& control);

/// An offer to solve in doubles in that way, or the reason why they are out of reach.
[[nodiscard]] Offer price(const Problem& problem,
                          Solution (*solve)(const Problem&, const Control&));
/// The predicted time of `enclose` on all the pairs.
[[nodiscard]] double enclosure_seconds(const PairSet& pairs, long accuracy_bits);

/// Leaves out the diagonal of a symmetric matrix, which is constant.
[[nodiscard]] GramDerivative differentiate(const PairSet& pairs, double tolerance,
                                           const Control& control = {});

/// A ball that holds the kernel, of radius at most 2^-accuracy_bits.
[[nodiscard]] Ball enclose(const ExactSteps& x, const ExactSteps& y, long accuracy_bits,
                           const Control& control = {});

/// The signed terms of the kernel's series, for levels 0 to `level`.
[[nodiscard]] std::vector<Rational> level_terms(const ExactSteps& x, const ExactSteps& y, int level,
                                                const Control& control = {});

}  // namespace freesig::sd
