#pragma once

#include <vector>

#include "freesig/numerics/automata/automaton.hpp"

namespace freesig::automata {

/// An automaton with other states after each number of letters. Far fewer are needed at any one
/// place than in all, which makes a kernel several times cheaper.
class Chain {
 public:
  Chain() = default;
  Chain(const Automaton& automaton, double allowance, Account& account);

  /// The dot product of two features. `dropped` becomes a bound, within the allowance, on what the
  /// longest words would have added.
  [[nodiscard]] double dot(const Chain& other, double allowance, double& dropped) const;
  /// As predicted.
  [[nodiscard]] double dot_seconds(const Chain& other, double allowance) const;
  [[nodiscard]] double bytes() const;

 private:
  struct Link {
    Block stop;
    /// To the next link's states, laid out as an automaton's.
    Block letters;
    /// The norm of the longer words.
    double tail = 0;
  };

  std::vector<Link> links_;
  std::size_t most_states_ = 1;
};

}  // namespace freesig::automata
