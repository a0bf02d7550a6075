#pragma once

#include <span>
#include <vector>

#include "freesig/core/ball.hpp"
#include "freesig/core/matrix.hpp"
#include "freesig/core/parallel.hpp"
#include "freesig/core/rational.hpp"
#include "freesig/numerics/derivative.hpp"
#include "freesig/numerics/estimate.hpp"
#include "freesig/numerics/problem/route.hpp"

/// The Schwinger-Dyson kernel by the diagram recurrence; see docs/methods-sd.md.
namespace freesig::sd {

/// The truncation part of the error is a bound, and at most `tolerance`.
[[nodiscard]] Estimate kernel(const Steps& x, const Steps& y, double tolerance,
                              const Control& control = {});

[[nodiscard]] Matrix<Estimate> gram(std::span<const Steps> xs, std::span<const Steps> ys,
                                    double tolerance, const Control& control = {});
[[nodiscard]] Matrix<Estimate> gram(std::span<const Steps> xs, double tolerance,
                                    const Control& control = {});

/// The time of the values in doubles, or why they are out of reach; the offer has no way to solve
/// yet.
[[nodiscard]] Offer price(const Problem& problem);
/// The predicted time of `enclose` on all the pairs.
[[nodiscard]] double enclosure_seconds(const PairSet& pairs, long accuracy_bits);

/// Leaves out the diagonal of a symmetric matrix, which is constant.
[[nodiscard]] GramDerivative differentiate(const WeightedGram& gram, double tolerance,
                                           const Control& control = {});

/// A ball that holds the kernel, of radius at most 2^-accuracy_bits.
[[nodiscard]] Ball enclose(const ExactSteps& x, const ExactSteps& y, long accuracy_bits,
                           const Control& control = {});

/// The signed terms of the kernel's series, for levels 0 to `level`.
[[nodiscard]] std::vector<Rational> level_terms(const ExactSteps& x, const ExactSteps& y, int level,
                                                const Control& control = {});

}  // namespace freesig::sd
