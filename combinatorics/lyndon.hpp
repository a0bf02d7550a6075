#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include "freesig/combinatorics/word.hpp"

/// The Lyndon basis of the free Lie algebra. A Lyndon word comes before each of its proper
/// suffixes. Its bracket is [u, v] = uv - vu, where v is the longest such suffix that is Lyndon.
namespace freesig {

/// A sum of words, with the multiplicity of each.
using WordSum = std::map<Word, long>;

/// ab - ba.
WordSum commutator(const WordSum& a, const WordSum& b);

/// Those of one length over the letters 0..letters-1, in lexicographic order.
std::vector<Word> lyndon_words(std::size_t letters, std::size_t length);

/// The word's bracket, multiplied out.
WordSum lyndon_bracket(const Word& word);

/// With letters from 1: "[1,[1,2]]".
std::string describe_bracket(const Word& word);

}  // namespace freesig
