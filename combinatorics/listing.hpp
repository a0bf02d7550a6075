#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "freesig/combinatorics/dyck.hpp"
#include "freesig/combinatorics/notation.hpp"
#include "freesig/core/integer.hpp"

namespace freesig {

/// The first three are those with a given number of pairs, and the last is one whole generation.
enum class Objects { pairings, dyck_words, trees, generation };

/// "pairings", "dyck-words", "trees" or "generations".
Objects parse_objects(std::string_view name);

struct Listing {
  Objects objects = Objects::dyck_words;
  Integer count{};
  /// How many have each generation from 0; for a generation, each number of pairs from 0.
  std::vector<Integer> counts{};
  /// The word of each object, in lexicographic order. Empty if they were only counted.
  std::vector<DyckWord> words{};
};

/// Counts from generating functions, for up to 200 pairs or generation 12.
Listing count_objects(Objects objects, std::size_t size);
/// Also lists them. Throws LimitError past most_listed_words.
Listing list_objects(Objects objects, std::size_t size);

std::string write(const Listing& listing, Notation notation);
/// Trees as trees, and the others as arc diagrams.
std::string to_svg(const Listing& listing);

}  // namespace freesig
