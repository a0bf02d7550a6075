#include "freesig/combinatorics/word.hpp"

#include <algorithm>
#include <set>

namespace freesig {
namespace {

/// Tries the letters 0..choices(word)-1 at the next position.
template <class Choices>
void extend_word(Word& word, std::size_t length, const Choices& choices,
                 const std::function<void(const Word&)>& visit) {
  if (word.size() == length) {
    visit(word);
    return;
  }
  const int count = choices(word);
  for (int letter = 0; letter < count; ++letter) {
    word.push_back(letter);
    extend_word(word, length, choices, visit);
    word.pop_back();
  }
}

}  // namespace

std::string describe_word(const Word& word) {
  std::string text;
  for (const int letter : word) {
    text += text.empty() ? "" : ",";
    text += std::to_string(letter);
  }
  return text;
}

Word concatenated(Word left, const Word& right) {
  left.insert(left.end(), right.begin(), right.end());
  return left;
}

Word transposed(const Word& word) { return {word.rbegin(), word.rend()}; }

std::size_t weight(const Word& word) { return std::set<int>(word.begin(), word.end()).size(); }

void for_each_word(std::size_t letters, std::size_t length,
                   const std::function<void(const Word&)>& visit) {
  Word word;
  const auto any_letter = [letters](const Word&) { return static_cast<int>(letters); };
  extend_word(word, length, any_letter, visit);
}

std::size_t word_rank(std::span<const int> word, std::size_t letters) {
  std::size_t rank = 0;
  for (const int letter : word) {
    rank = rank * letters + static_cast<std::size_t>(letter);
  }
  return rank;
}

void for_each_word_class(std::size_t length, const std::function<void(const Word&)>& visit) {
  Word word;
  const auto old_or_next_letter = [](const Word& prefix) {
    return prefix.empty() ? 1 : *std::max_element(prefix.begin(), prefix.end()) + 2;
  };
  extend_word(word, length, old_or_next_letter, visit);
}

}  // namespace freesig
