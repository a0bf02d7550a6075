#pragma once

#include <cstdint>

#include "freesig/proofs_check/support/paths.hpp"

namespace freesig::proofs {

/// A ring so coarse that a wrong constant in a rounding bound would show.
struct CoarseDiagrams {
  /// The last three err by the whole unit roundoff in every operation, even an exact one, and in a
  /// sum relative to its terms, as far as the theorem allows.
  enum class Rounding : std::uint8_t { up, down, far_up, far_down, far_outwards };

  int bits;
  Rounding rounding;
  /// If these are fewer than `bits`, weights and directions are rounded too.
  long truncation_bits;
  /// Whether errors are absolute, as in fixed point or on underflow.
  bool is_absolute = false;
  /// The relative error of a division, for which the theorem assumes nothing.
  double division_error = 0;
};

/// The shipped solver and bound of the Schwinger-Dyson kernel, run in that ring.
Ball coarse_diagrams(const Increments& x, const Increments& y, CoarseDiagrams ring);

}  // namespace freesig::proofs
