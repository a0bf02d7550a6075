#pragma once

#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include "freesig/combinatorics/lazy.hpp"
#include "freesig/combinatorics/pairing.hpp"

namespace freesig {

/// A balanced string of parentheses (Definition 3.7).
class DyckWord {
 public:
  DyckWord() = default;

  /// Throws InputError unless the text is balanced parentheses.
  static DyckWord parse(std::string text);

  [[nodiscard]] const std::string& text() const { return text_; }
  [[nodiscard]] std::size_t size() const { return text_.size(); }
  [[nodiscard]] bool opens(std::size_t position) const { return text_[position] == '('; }
  bool operator==(const DyckWord&) const = default;
  bool operator<(const DyckWord& other) const { return text_ < other.text_; }

  /// Becomes the next word of its length in lexicographic order; false if there is none.
  bool advance();

 private:
  explicit DyckWord(std::string text) : text_(std::move(text)) {}

  std::string text_;
};

Lazy<DyckWord> dyck_words(std::size_t pairs);

/// Matches each parenthesis with its partner.
Pairing to_pairing(const DyckWord& word);

/// The same pairs as (i, j) with i < j, counted from 1 as in the paper.
std::vector<std::pair<std::size_t, std::size_t>> numbered_pairs(const DyckWord& word);

/// Throws InputError on a crossing pairing.
DyckWord to_dyck_word(const Pairing& pairing);

}  // namespace freesig
