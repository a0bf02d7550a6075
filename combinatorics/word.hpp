#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <string>
#include <vector>

namespace freesig {

/// A word of the paper's section 1.2. Letters are labels: only their equality matters to a moment.
using Word = std::vector<int>;

/// The letters joined by commas.
std::string describe_word(const Word& word);

Word concatenated(Word left, const Word& right);
Word transposed(const Word& word);

/// The number of distinct letters.
std::size_t weight(const Word& word);

/// Visits the words of one length over the letters 0..letters-1, in lexicographic order.
void for_each_word(std::size_t letters, std::size_t length,
                   const std::function<void(const Word&)>& visit);

/// The place of a word, from 0, in that order.
std::size_t word_rank(std::span<const int> word, std::size_t letters);

/// Visits one word from each class under relabelling: the one whose letters first appear in the
/// order 0, 1, 2, ...
void for_each_word_class(std::size_t length, const std::function<void(const Word&)>& visit);

}  // namespace freesig
