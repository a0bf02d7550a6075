#pragma once

#include <cstddef>
#include <vector>

#include "freesig/core/parallel.hpp"
#include "freesig/core/rational.hpp"
#include "freesig/numerics/geometry/steps.hpp"

// The routes behind level_terms. Each returns the terms of levels 0, 2, ..., 2 * pairs.
namespace freesig::sd {

/// A closed form, for at most two steps in all.
[[nodiscard]] std::vector<Rational> even_terms_of_two_steps(const ExactSteps& x,
                                                            const ExactSteps& y, std::size_t pairs);

/// Cubic in steps times pairs, whatever the number of channels.
[[nodiscard]] std::vector<Rational> even_terms_by_diagrams(const ExactSteps& x, const ExactSteps& y,
                                                           std::size_t pairs,
                                                           const Control& control = {});

/// Linear in the steps, and proportional to channels^pairs.
[[nodiscard]] std::vector<Rational> even_terms_by_operators(const ExactSteps& x,
                                                            const ExactSteps& y, std::size_t pairs,
                                                            const Control& control = {});

/// The sum of the terms up to a level, under any lift, at the working precision.
[[nodiscard]] Ball enclose_to_level(const ExactSteps& x, const ExactSteps& y, int level,
                                    const Control& control);
/// About the operations on fractions that it takes.
[[nodiscard]] double series_operations(const Steps& x, const Steps& y, int level);

}  // namespace freesig::sd
