#include "freesig/combinatorics/lyndon.hpp"

#include <algorithm>
#include <utility>

#include "freesig/core/cancellation.hpp"

namespace freesig {
namespace {

/// The longest proper suffix that is Lyndon is also the least one.
std::pair<Word, Word> standard_factors(const Word& word) {
  auto cut = word.begin() + 1;
  for (auto start = cut; start != word.end(); ++start) {
    cut = std::lexicographical_compare(start, word.end(), cut, word.end()) ? start : cut;
  }
  return {{word.begin(), cut}, {cut, word.end()}};
}

}  // namespace

WordSum commutator(const WordSum& a, const WordSum& b) {
  WordSum sum;
  for (const auto& [u, m] : a) {
    cancellation_point();
    for (const auto& [v, n] : b) {
      sum[concatenated(u, v)] += m * n;
      sum[concatenated(v, u)] -= m * n;
    }
  }
  std::erase_if(sum, [](const auto& term) { return term.second == 0; });
  return sum;
}

// Duval's algorithm, which visits the Lyndon words of at most this length in order.
std::vector<Word> lyndon_words(std::size_t letters, std::size_t length) {
  std::vector<Word> words;
  for (Word word(letters > 0 && length > 0 ? 1 : 0); !word.empty();) {
    if (word.size() == length) {
      words.push_back(word);
    }
    for (std::size_t i = 0; word.size() < length; ++i) {
      word.push_back(word[i]);
    }
    while (!word.empty() && std::cmp_equal(++word.back(), letters)) {
      word.pop_back();
    }
  }
  return words;
}

WordSum lyndon_bracket(const Word& word) {
  if (word.size() <= 1) {
    return {{word, 1}};
  }
  const auto [left, right] = standard_factors(word);
  return commutator(lyndon_bracket(left), lyndon_bracket(right));
}

std::string describe_bracket(const Word& word) {
  if (word.size() <= 1) {
    return std::to_string(word.at(0) + 1);
  }
  const auto [left, right] = standard_factors(word);
  return '[' + describe_bracket(left) + ',' + describe_bracket(right) + ']';
}

}  // namespace freesig
