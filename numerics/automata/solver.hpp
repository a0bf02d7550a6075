#pragma once

#include <cstddef>
#include <optional>

#include "freesig/numerics/automata/tree.hpp"
#include "freesig/numerics/problem/problem.hpp"

// The Schwinger-Dyson kernel as the dot product of Fock features that are held as small weighted
// automata. Time is linear in the steps, and cubic in a rank that grows with the paths' size.
namespace freesig::automata {

/// Ranks cannot be foreseen, so a price comes from starting on the largest path.
struct Trial {
  /// Among the rows and then the columns.
  std::size_t path = 0;
  /// How far it got: its first steps, or all of them.
  Part start{};
  std::optional<Compressed> whole{};
  /// What is left of the problem, and what any one path may take.
  double seconds = 0;
  double most_seconds = 0;
};

/// Spends about a tenth of the budget at most. No value if the problem would pass it.
[[nodiscard]] std::optional<Trial> try_largest(const Problem& problem, double budget);

/// No value if some path's ranks grow too far after all.
[[nodiscard]] std::optional<Matrix<Estimate>> gram(const Problem& problem, const Trial& trial,
                                                   const Control& control);

}  // namespace freesig::automata
