#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "freesig/numerics/automata/block.hpp"
#include "freesig/numerics/fock/feature.hpp"

namespace freesig::automata {

/// A Fock feature as c[w] = start A_w1 ... A_wm stop'. Each state stands for the feature that
/// starts from it, and those are kept orthonormal, or nearly enough that errors do not grow.
struct Automaton {
  Block start;
  /// Row i * channels + c is row i of A_c.
  Block letters;
  Block stop;

  Automaton() = default;
  Automaton(std::size_t states, std::size_t channels)
      : start(1, states), letters(states * channels, states), stop(1, states) {}

  [[nodiscard]] std::size_t states() const { return start.columns; }
  [[nodiscard]] std::size_t channels() const { return letters.rows / states(); }
  /// Each row times each A_c in turn.
  [[nodiscard]] Block advance(const Block& rows) const;
};

/// What some work has cost.
struct Account {
  /// Estimates the norm of all that was dropped.
  double dropped = 0;
  /// As predicted.
  double seconds = 0;

  Account& operator+=(const Account& other) {
    dropped += other.dropped;
    seconds += other.seconds;
    return *this;
  }
  void charge_product(std::size_t rows, std::size_t columns, std::size_t depth);
  [[nodiscard]] Factors factored(const Block& matrix, double allowance);
};

/// A segment along a unit vector, with the weights of fock::segment_profile.
[[nodiscard]] Automaton of_segment(std::span<const double> direction, fock::ProfileView weights);

/// Exact, with a state for each word of up to half the level, twice. It must then be reduced.
[[nodiscard]] Automaton of_feature(const fock::Feature& feature, std::size_t channels);
[[nodiscard]] double states_of_feature(std::size_t channels, int level);

/// The product of two unitaries, with the states of both. It must then be reduced.
[[nodiscard]] Automaton joined(const Automaton& left, const Automaton& right, double allowance,
                               Account& account);

/// Keeps the states that the words reach, and gives the automaton of the reversed words.
[[nodiscard]] Automaton trimmed_and_reversed(const Automaton& automaton, double allowance,
                                             Account& account);
/// That, twice, which leaves about the fewest states.
[[nodiscard]] Automaton reduced(const Automaton& automaton, double allowance, Account& account);

}  // namespace freesig::automata
