#pragma once

#include <cmath>
#include <cstddef>
#include <optional>

#include "freesig/numerics/automata/chain.hpp"
#include "freesig/numerics/geometry/steps.hpp"

namespace freesig::automata {

/// The unitary of some consecutive steps: a plain feature while that is small, then an automaton.
struct Part {
  std::size_t steps = 0;
  fock::Feature feature{};
  fock::Profile norms{};
  Automaton automaton{};
  Account account{};
  /// What doubles lose, and what is dropped because it lies below their noise.
  double rounding = 0;
  /// Of its last join, and of the dearer of the two below that.
  double join_seconds = 0;
  double lower_join_seconds = 0;

  [[nodiscard]] bool is_plain() const { return !norms.empty(); }
};

/// A path, ready to meet others.
struct Compressed {
  Chain chain;
  double truncation = 0;
  double rounding = 0;
  double seconds = 0;
};

/// Compresses one path up a binary tree. A unitary keeps the norm of what it multiplies, so the
/// errors of the parts add up. Each call gives up, with no value, once the whole path is seen to
/// need more than `most_seconds`, or before its own part would take more than `most_spent`.
class Compressor {
 public:
  Compressor(const Steps& path, double tolerance, double most_seconds, double most_spent);

  [[nodiscard]] std::optional<Part> part(std::size_t first, std::size_t count) const;
  [[nodiscard]] std::optional<Part> join(Part left, Part right) const;
  /// From a part that starts the path, up the tree to the one of so many steps.
  [[nodiscard]] std::optional<Part> extend(Part start, std::size_t count) const;
  /// The steps of the next such part.
  [[nodiscard]] std::size_t parent_of(std::size_t count) const;
  [[nodiscard]] Compressed finish(Part whole) const;

  /// The time of the whole path, if it is all like this part and the joins grow dearer at this
  /// pace.
  [[nodiscard]] double projected_seconds(const Part& part, double pace) const;

 private:
  [[nodiscard]] std::optional<Part> line(std::span<const double> direction, double length,
                                         double share) const;
  [[nodiscard]] std::optional<Part> join(Part left, Part right, double share) const;
  /// For a part that has this share of the steps.
  [[nodiscard]] double allowance_for(double share) const;
  /// Runs work(allowance, account) on an automaton's behalf.
  template <class Work>
  void spend(Part& part, double allowance, const Work& work) const;
  void convert(Part& part, double allowance) const;

  const Steps& path_;
  double tolerance_;
  double depths_;
  double most_seconds_;
  double most_spent_;
};

}  // namespace freesig::automata
