#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <functional>

#include "freesig/numerics/sig/plan.hpp"

// Proved bounds on the signatures of a path's prefixes and suffixes, which do not grow with its
// length as exp(L) does. docs/proofs-sig.md derives them.
namespace freesig::sig {

/// Bounds on the norms of a tensor's first levels, and on the sum of all the others.
struct Profile {
  static constexpr std::size_t levels = 40;
  std::array<double, levels> level{};
  double tail = 0;

  /// Bounds the sum of all the levels' norms.
  [[nodiscard]] double total() const;
  /// Bounds the tensor's norm.
  [[nodiscard]] double norm() const;
  void raise_to(const Profile& other);
};

/// Bounds the tensor product.
[[nodiscard]] Profile operator*(const Profile& a, const Profile& b);
/// Bounds the inner product.
[[nodiscard]] double pairing(const Profile& a, const Profile& b);

/// Sums over the pieces of a path, of lengths h.
struct LengthSums {
  double count = 0;
  double first = 0;   ///< of h exp(h)
  double second = 0;  ///< of (h + h^2 / 2) exp(h)
};

struct PathNorms {
  Profile whole;
  /// Any prefix times any suffix.
  Profile ends;
  /// The sum of the pieces' exponentials.
  Profile pieces;
  /// The largest total and the largest norm of a prefix.
  double prefix_total = 1;
  double prefix_norm = 1;
  LengthSums plain;
  /// Each piece counts by the norm of the suffix after it.
  LengthSums onward;
  /// Each counts by that, times the norm of the prefix before it.
  LengthSums weighted;
};

[[nodiscard]] inline double pieces_in(double length, double limit) {
  return std::max(1.0, std::ceil(length / limit));
}
/// Divides each step into equal pieces, none longer than `limit`.
[[nodiscard]] CutPath cut_evenly(const Steps& steps, double limit);

/// Bounds the distance in feature space between the ends of two steps' starts, from above.
using ChordBound = std::function<double(std::size_t from_step, std::size_t to_step)>;

/// No piece may be longer than 4. Without a lift, levels of up to `most_words` words are computed
/// outright. A lift needs `chord`.
[[nodiscard]] PathNorms path_norms(const CutPath& path, std::size_t most_words,
                                   const ChordBound& chord = nullptr);

}  // namespace freesig::sig
