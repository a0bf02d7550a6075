#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>

#include "freesig/numerics/runtime/words.hpp"
#include "freesig/numerics/sd/audited_rule.hpp"

namespace freesig::sd {

/// The products that a sum of words gathers before it is normalised.
inline constexpr std::size_t terms_gathered = 8;

/// Words, as the ring that a cell needs.
template <std::size_t N>
struct Wide {
  Words<N> words;

  Wide() = default;
  FREESIG_INLINE explicit Wide(double value) : words{{value}} {}
  FREESIG_INLINE explicit Wide(const Words<N>& value) : words(value) {}

  FREESIG_INLINE Wide operator-() const {
    Wide result = *this;
    for (double& word : result.words.word) {
      word = -word;
    }
    return result;
  }
  FREESIG_INLINE Wide& operator+=(const Wide& other) {
    words += other.words;
    return *this;
  }
  FREESIG_INLINE Wide& operator-=(const Wide& other) { return *this += -other; }
  FREESIG_INLINE Wide operator*(const Wide& other) const { return Wide(words * other.words); }
  FREESIG_INLINE Wide& operator*=(const Wide& other) { return *this = *this * other; }
  /// By long division. Its error needs no bound, since each cell's defect is measured.
  FREESIG_INLINE Wide operator/(const Wide& divisor) const {
    const auto leading = [](const Wide& x) { return x.words.word[0] + x.words.word[1]; };
    Wide quotient;
    Wide rest = *this;
    for (std::size_t k = 0; k < N; ++k) {
      quotient.words.word[k] = leading(rest) / leading(divisor);
      add_product(rest, Wide(-quotient.words.word[k]), divisor);
    }
    quotient.words.normalise();
    return quotient;
  }
  friend FREESIG_INLINE void add_product(Wide& sum, const Wide& a, const Wide& b) {
    Words<N> total = sum.words;
    total.gather(a.words, b.words);
    total.normalise();
    sum.words = total;
  }
  /// After a cancellation a later word may lead, and errors are relative to the place that it
  /// holds.
  friend FREESIG_INLINE double size_of(const Wide& x) {
    double size = std::abs(x.words.word[0]);
    double scale = 1;
    for (std::size_t k = 1; k < N; ++k) {
      scale *= 0x1p53;
      const double part = scale * std::abs(x.words.word[k]);
      size = part <= size ? size : part;  // An overflow leaves a NaN in the last word.
    }
    return size;
  }
};

/// The same ring gives a defect, which has cancelled, its plain magnitude.
template <std::size_t N>
FREESIG_INLINE double defect_size_of(const Wide<N>& x) {
  double size = 0;
  for (const double word : x.words.word) {
    size += std::abs(word);
  }
  return size;
}

/// These run on the best instruction set present.
void solve_audited_column(const Column<Wide<2>>& column, const AuditedRule<Wide<2>>& rule);
void solve_audited_column(const Column<Wide<3>>& column, const AuditedRule<Wide<3>>& rule);
void solve_audited_column(const Column<Wide<4>>& column, const AuditedRule<Wide<4>>& rule);

}  // namespace freesig::sd
