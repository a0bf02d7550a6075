#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>

// An arithmetic so coarse that a wrong constant in a bound on rounding cannot hide.
namespace freesig::proofs {

/// Every result errs by the whole roundoff. Hostile errors all move the final value the same way.
enum class Rounding : std::uint8_t { up, down, outward, hostile_up, hostile_down };

/// Only for use inside `compute_coarsely`.
struct Coarse {
  double value = 0;
  /// The operation that gave it, or 0 if it is exact.
  std::size_t origin = 0;

  /// A number that is rounded once.
  static Coarse rounded(double value);
  Coarse& operator+=(const Coarse& other);
  friend Coarse operator*(const Coarse& a, const Coarse& b);
};

/// `compute` must do the same operations each time that it is called.
double compute_coarsely(double roundoff, Rounding rounding, const std::function<Coarse()>& compute);

}  // namespace freesig::proofs
