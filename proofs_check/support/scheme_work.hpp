#pragma once

#include <cstddef>

#include "freesig/numerics/schemes.hpp"

namespace freesig::proofs {

/// What the library's own tiles do in a scheme, leaving out the entries that are always zero.
struct SchemeWork {
  /// The products that are summed in the cells.
  std::size_t terms = 0;
  /// All other multiplications and divisions.
  std::size_t others = 0;
  /// The most of either sort that wait for each other.
  std::size_t chain = 0;
};

SchemeWork counted_scheme(Scheme scheme, std::size_t steps);

}  // namespace freesig::proofs
