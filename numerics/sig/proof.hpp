#pragma once

#include <cstddef>

#include "freesig/numerics/sig/norms.hpp"

// The proved error of a sweep on midpoints, as docs/proofs-sig.md derives it. Either bound is
// infinite if its hypotheses fail.
namespace freesig::sig {

/// A path whose pieces' exponentials are cut at a degree below Profile::levels.
struct CutNorms {
  const PathNorms* path;
  std::size_t degree;
  /// What the cutting drops from the signature: to first order, and the norm of the rest.
  Profile dropped;
  double remainder;
  /// Bounds how far the cutting moves the signature of any run of pieces.
  double drift;

  CutNorms(const PathNorms& norms, std::size_t cut_at);
};

[[nodiscard]] double truncation_bound(const CutNorms& x, const CutNorms& y);

/// Each operation errs by at most `roundoff`, and each inner product of two pieces by
/// `product_roundings` times that, relative to their lengths. The kernel is read from the top edge.
[[nodiscard]] double rounding_bound(const CutNorms& x, const CutNorms& y, double roundoff,
                                    double product_roundings);

}  // namespace freesig::sig
