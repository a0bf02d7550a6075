#include "freesig/combinatorics/pairing.hpp"

#include <fmt/core.h>

#include "freesig/core/cancellation.hpp"

namespace freesig {
namespace {

void join(Pairing& pairing, std::size_t i, std::size_t j) {
  pairing[i] = j;
  pairing[j] = i;
}

/// Widens the last arc that has room, and joins neighbours in whatever that leaves free.
bool next_non_crossing(Pairing& pairing) {
  const std::size_t size = pairing.size();
  for (std::size_t i = size; i-- > 0;) {
    const std::size_t after = pairing[i] + 1;
    if (pairing[i] < i || after == size || pairing[after] < after) {
      continue;
    }
    join(pairing, i, after + 1);
    for (std::size_t j = i + 1; j < size; ++j) {
      const bool is_taken = pairing[j] <= i && pairing[pairing[j]] == j;
      if (!is_taken) {
        join(pairing, j, j + 1);
        ++j;
      }
    }
    return true;
  }
  return false;
}

/// A position that is its own partner is still free.
void complete_pairing(Pairing& pairing, std::size_t first,
                      const std::function<bool(std::size_t, std::size_t)>& may_join,
                      const std::function<void(const Pairing&)>& visit) {
  while (first < pairing.size() && pairing[first] != first) {
    ++first;
  }
  if (first == pairing.size()) {
    cancellation_point();
    visit(pairing);
    return;
  }
  for (std::size_t j = first + 1; j < pairing.size(); ++j) {
    if (pairing[j] == j && may_join(first, j)) {
      join(pairing, first, j);
      complete_pairing(pairing, first + 1, may_join, visit);
      pairing[first] = first;
      pairing[j] = j;
    }
  }
}

}  // namespace

bool is_crossing(const Pairing& pairing) {
  for (std::size_t a = 0; a < pairing.size(); ++a) {
    for (std::size_t b = a + 1; b < pairing[a]; ++b) {
      if (pairing[b] > pairing[a]) {
        return true;
      }
    }
  }
  return false;
}

std::string describe_pairing(const Pairing& pairing) {
  std::string text;
  for (std::size_t i = 0; i < pairing.size(); ++i) {
    if (i < pairing[i]) {
      text += fmt::format("{{{},{}}}", i + 1, pairing[i] + 1);
    }
  }
  return text;
}

Lazy<Pairing> non_crossing_pairings(std::size_t pairs) {
  Pairing neighbours(2 * pairs);
  for (std::size_t i = 0; i < pairs; ++i) {
    join(neighbours, 2 * i, 2 * i + 1);
  }
  return {neighbours, next_non_crossing};
}

void for_each_pairing(std::size_t positions,
                      const std::function<bool(std::size_t, std::size_t)>& may_join,
                      const std::function<void(const Pairing&)>& visit) {
  if (positions % 2 != 0) {
    return;
  }
  Pairing pairing(positions);
  for (std::size_t i = 0; i < positions; ++i) {
    pairing[i] = i;
  }
  complete_pairing(pairing, 0, may_join, visit);
}

}  // namespace freesig
