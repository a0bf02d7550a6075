#pragma once

#include <span>
#include <vector>

#include "freesig/core/ball.hpp"
#include "freesig/core/matrix.hpp"
#include "freesig/core/parallel.hpp"
#include "freesig/core/rational.hpp"
#include "freesig/numerics/derivative.hpp"
#include "freesig/numerics/estimate.hpp"
#include "freesig/numerics/steps.hpp"

/// The signature kernel <S(x), S(y)>. docs/methods-sig.md derives the recurrence and its errors.
/// Every call throws LimitError if the kernel overflows or the paths are too large to finish.
namespace freesig::sig {

/// The estimated truncation is at most tolerance * max(1, |K|), or else below the rounding.
Estimate kernel(const Steps& x, const Steps& y, double tolerance, const Control& control = {});

/// Here the tolerance is relative to max(1, sqrt(K(x,x) K(y,y))). A path is cut the same way in
/// every entry, so the symmetric form is positive semidefinite up to rounding at any tolerance.
Matrix<Estimate> gram(std::span<const Steps> xs, std::span<const Steps> ys, double tolerance,
                      const Control& control = {}, Accelerator* accelerator = nullptr);
Matrix<Estimate> gram(std::span<const Steps> xs, double tolerance, const Control& control = {});

[[nodiscard]] GramDerivative differentiate(const WeightedGram& gram, double tolerance,
                                           const Control& control = {});

/// A ball round the kernel, of radius at most 2^-accuracy_bits max(1, |K|).
Ball enclose(const ExactSteps& x, const ExactSteps& y, long accuracy_bits,
             const Control& control = {});

/// The inner products of the two signatures at each level from 0 to `level`.
std::vector<Rational> level_terms(const ExactSteps& x, const ExactSteps& y, int level,
                                  const Control& control = {});

}  // namespace freesig::sig
