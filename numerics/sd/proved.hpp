#pragma once

#include <cstddef>

#include "freesig/numerics/problem/route.hpp"

// The rungs on which the diagram recurrence runs on midpoints; see docs/proofs-sd.md. Each gives
// balls whose truncation is at most 2^-(bits + 1), for the problem's bits. Rounding adds what it
// must, so a ball may be too wide. The processor must round to nearest.
namespace freesig::sd {

[[nodiscard]] Solution prove_in_doubles(const Problem& problem, const Control& control);

inline constexpr std::size_t most_words = 4;
/// Whether the processor fuses a multiplication and an addition, without which words are slow.
[[nodiscard]] bool words_available();
[[nodiscard]] double roundoff_in_words(std::size_t words);
/// From 2 to `most_words`, if they are available.
[[nodiscard]] Solution prove_in_words(std::size_t words, const Problem& problem,
                                      const Control& control);

/// With `fraction_bits` after the binary point.
[[nodiscard]] Solution prove_in_fixed_point(long fraction_bits, const Problem& problem,
                                            const Control& control);

}  // namespace freesig::sd
