#include "freesig/combinatorics/moments.hpp"

#include <fmt/core.h>

#include "freesig/combinatorics/pairing.hpp"
#include "freesig/core/cancellation.hpp"
#include "freesig/core/error.hpp"
#include "freesig/core/matrix.hpp"

namespace freesig {

Integer free_moment(const Word& word) {
  const std::size_t size = word.size();
  if (size > max_moment_length) {
    throw LimitError(
        fmt::format("the word has {} letters; the limit is {}", size, max_moment_length));
  }
  // Entry (i, k) is the moment of the 2k letters from position i; odd lengths give zero.
  Matrix<Integer> moment(size + 1, size / 2 + 1);
  for (std::size_t i = size + 1; i-- > 0;) {
    moment(i, 0) = 1;
    for (std::size_t k = 1; i + 2 * k <= size; ++k) {
      cancellation_point();
      const int last = word[i + 2 * k - 1];
      for (std::size_t before = 0; before < k; ++before) {
        const std::size_t partner = i + 2 * before;
        if (word[partner] == last && !moment(i, before).is_zero()) {
          add_product(moment(i, k), moment(i, before), moment(partner + 1, k - 1 - before));
        }
      }
    }
  }
  return size % 2 == 0 ? moment(0, size / 2) : 0;
}

Integer free_moment_by_counting(const Word& word) {
  if (word.size() % 2 != 0) {
    return 0;
  }
  std::size_t count = 0;
  for (const Pairing& pairing : non_crossing_pairings(word.size() / 2)) {
    std::size_t i = 0;
    while (i < word.size() && word[i] == word[pairing[i]]) {
      ++i;
    }
    count += i == word.size() ? 1 : 0;
  }
  return count;
}

Integer catalan(std::size_t k) { return binomial(2 * k, k) / (k + 1); }

}  // namespace freesig
