#pragma once

#include "freesig/numerics/chen/sample.hpp"

// The signature kernel as the dot product of signatures, each cut where a bound allows. Time is
// linear in the steps, and grows as channels^level. All but `means` take a signed sample.
namespace freesig::chen {

[[nodiscard]] Solution gram(const Problem& problem, SignedSample& sample, const Control& control);
[[nodiscard]] Solution paired(const Problem& problem, SignedSample& sample);
[[nodiscard]] Solution means(const Problem& problem, SignedSample& sample, const Control& control);
[[nodiscard]] Solution differentiate(const Problem& problem, SignedSample& sample,
                                     const Control& control);

}  // namespace freesig::chen
