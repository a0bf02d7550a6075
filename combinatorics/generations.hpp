#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include "freesig/combinatorics/dyck.hpp"
#include "freesig/combinatorics/tree.hpp"
#include "freesig/core/integer.hpp"
#include "freesig/core/matrix.hpp"

/// The paper's section 3.1.1.
namespace freesig {

/// For each position, the generation of its pair: 1 for the pair that ends the word, and otherwise
/// one more than that of the parenthesis after the pair.
std::vector<std::size_t> generations(const DyckWord& word);

/// For each vertex, the generation of the edge into it, by the rule on trees; 0 for the root.
std::vector<std::size_t> edge_generations(const PlaneTree& tree);

/// The largest generation of a pair; 0 for the empty word.
std::size_t generation(const DyckWord& word);

/// g(d): the positions, in order, of the parentheses of the largest generation.
std::vector<std::size_t> newest_positions(const DyckWord& word);

/// G(d): visits each word made by inserting "()" just before at least one parenthesis of g(d).
/// The empty word has none. Throws LimitError if there would be 2^63 or more.
void for_each_insertion(const DyckWord& word, const std::function<void(const DyckWord&)>& visit);

/// The words of generation `last` and of each before it, by generation and then in lexicographic
/// order, without those of more than `max_pairs` pairs. Throws LimitError past `most_listed_words`.
std::vector<std::vector<DyckWord>> words_by_generation(std::size_t last, std::size_t max_pairs);

inline constexpr std::size_t most_listed_words = 500'000;

/// Entry (k, g) is the number of Dyck words with k pairs and generation g, for k up to max_pairs
/// and g up to max_generation. It comes from a generating function, and lists no word.
Matrix<Integer> generation_counts(std::size_t max_pairs, std::size_t max_generation);

}  // namespace freesig
