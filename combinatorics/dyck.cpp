#include "freesig/combinatorics/dyck.hpp"

#include <fmt/core.h>

#include <vector>

#include "freesig/core/error.hpp"

namespace freesig {

DyckWord DyckWord::parse(std::string text) {
  std::size_t depth = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '(') {
      ++depth;
    } else if (text[i] == ')' && depth > 0) {
      --depth;
    } else {
      throw InputError(fmt::format("not a Dyck word: unexpected character at position {}", i + 1));
    }
  }
  if (depth != 0) {
    throw InputError(fmt::format("not a Dyck word: {} left open", depth));
  }
  return DyckWord(std::move(text));
}

bool DyckWord::advance() {
  std::size_t opened = 0;
  std::size_t closed = 0;
  for (std::size_t i = size(); i-- > 0;) {
    ++(opens(i) ? opened : closed);
    if (opens(i) && closed > opened) {
      text_.resize(i);
      text_.append(1, ')').append(opened, '(').append(closed - 1, ')');
      return true;
    }
  }
  return false;
}

Lazy<DyckWord> dyck_words(std::size_t pairs) {
  return {DyckWord::parse(std::string(pairs, '(').append(pairs, ')')),
          [](DyckWord& word) { return word.advance(); }};
}

Pairing to_pairing(const DyckWord& word) {
  Pairing pairing(word.size());
  std::vector<std::size_t> open;
  for (std::size_t i = 0; i < word.size(); ++i) {
    if (word.opens(i)) {
      open.push_back(i);
    } else {
      pairing[i] = open.back();
      pairing[open.back()] = i;
      open.pop_back();
    }
  }
  return pairing;
}

std::vector<std::pair<std::size_t, std::size_t>> numbered_pairs(const DyckWord& word) {
  const Pairing partners = to_pairing(word);
  std::vector<std::pair<std::size_t, std::size_t>> list;
  for (std::size_t i = 0; i < partners.size(); ++i) {
    if (i < partners[i]) {
      list.emplace_back(i + 1, partners[i] + 1);
    }
  }
  return list;
}

DyckWord to_dyck_word(const Pairing& pairing) {
  std::string text;
  for (std::size_t i = 0; i < pairing.size(); ++i) {
    text += i < pairing[i] ? '(' : ')';
  }
  DyckWord word = DyckWord::parse(std::move(text));
  if (to_pairing(word) != pairing) {
    throw InputError("only a non-crossing pairing has a Dyck word");
  }
  return word;
}

}  // namespace freesig
