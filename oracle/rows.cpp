#include "freesig/oracle/rows.hpp"

#include <algorithm>
#include <iterator>

#include "freesig/combinatorics/lyndon.hpp"
#include "freesig/numerics/symbolic.hpp"

namespace freesig::oracle {

std::vector<Rational> exact_row(const Request& request) {
  return row_of(symbolic::exact_tensors(Path(request.x()), request.spec, request.spec.level.value(),
                                        request.quantity != Quantity::signature),
                request.quantity);
}

std::vector<Rational> row_of(const TensorSeries& tensors, Quantity quantity) {
  std::vector<Rational> row;
  if (quantity == Quantity::lyndon) {
    for (std::vector<Rational>& level : lyndon_coordinates(tensors)) {
      std::ranges::move(level, std::back_inserter(row));
    }
    return row;
  }
  for (int m = 0; m <= tensors.level(); ++m) {
    if (quantity != Quantity::lyndon_words) {
      std::ranges::copy(tensors.at_level(m), std::back_inserter(row));
      continue;
    }
    for (const Word& word : lyndon_words(tensors.channels(), m)) {
      row.push_back(tensors.coefficient(word));
    }
  }
  return row;
}

}  // namespace freesig::oracle
