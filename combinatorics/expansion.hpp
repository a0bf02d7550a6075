#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "freesig/combinatorics/dyck.hpp"
#include "freesig/combinatorics/notation.hpp"

/// Lemma 3.11's expansion of K(s, t), the paper's eq 43.
namespace freesig {

/// An integral over the times s = t_0 < t_1 < ... < t_2k < t, where the word has k pairs.
struct ExpansionTerm {
  using Times = std::pair<std::size_t, std::size_t>;

  DyckWord word;
  std::size_t generation = 0;
  /// I(pi), which still holds the kernel, and not S^pi.
  bool is_remainder = false;

  [[nodiscard]] int sign() const { return word.size() % 4 == 0 ? 1 : -1; }
  /// The (i, j) of each factor <dx(t_i), dx(t_j)>.
  [[nodiscard]] std::vector<Times> pairs() const { return numbered_pairs(word); }
  /// The (i, j) of each factor K(t_i, t_j).
  [[nodiscard]] std::vector<Times> kernels() const;
};

struct Expansion {
  std::size_t generation = 1;
  /// If present, the terms that start above this level are left out.
  std::optional<int> level{};
  std::vector<ExpansionTerm> terms{};
};

/// S^pi over the generations before this one, which is at least 1, and I(pi) over it.
Expansion expand_kernel(std::size_t generation, std::optional<int> level = std::nullopt);

std::string write(const Expansion& expansion, Notation notation);
/// The arc diagram of each term but the first.
std::string to_svg(const Expansion& expansion);

}  // namespace freesig
