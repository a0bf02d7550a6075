#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "freesig/core/ball.hpp"
#include "freesig/numerics/sd/chain.hpp"

// The rounding theorem of docs/proofs-sd.md, whose letters the comments use.
namespace freesig::sd {

/// All that the theorem assumes of a ring: a product errs by at most unit |a b| + floor, and a sum
/// by at most unit (|a| + |b|) + floor. Negation is exact, and so is 1 times 1.
struct Arithmetic {
  Ball unit;
  Ball floor;
  /// What a defect is measured in, so that a double can hold it.
  Ball defect_unit = 1;
  /// If not 0, the matrix product adds up runs of this many terms, each from zero.
  std::size_t run = 0;

  /// The relative error of so many roundings in a row. It is not finite where it would pass 1.
  [[nodiscard]] Ball gamma(std::size_t roundings) const;
};

/// How far an error at each state of a chain can move the kernel.
struct Sensitivities {
  std::vector<double> entry_rows;  // lambda
  std::vector<double> exit_rows;   // sigma
  std::vector<double> columns;     // mu
  std::vector<double> constants;   // |w[0]|, by vertex
  Partition partition;
  std::size_t most_states = 0;

  Sensitivities() = default;
  /// From the magnitudes of a chain's numbers.
  explicit Sensitivities(const Chain<double>& sizes);
};

/// The magnitudes that one table met. The wavefront orders every update, as it does the carry's.
struct Ledger {
  std::vector<double> left;         // A, by column state
  std::vector<double> right;        // B, by row state
  std::vector<double> plain_right;  // B with 1 for each mu
  std::vector<double> solutions;    // E, by column vertex
  std::vector<double> defects;      // D, by column vertex

  void clear(const Partition& rows, const Partition& columns);
};

/// A chain, with the ledger of its own triangle.
struct Audit {
  Sensitivities sensitivities;
  Ledger ledger;
};

/// At least the distance from the computed kernel to that of the stored vertices with exact edges,
/// over the product of the vertices' norms. No stored edge is further than `edge_error` from its
/// exact one. The result is not finite if nothing can be proved.
[[nodiscard]] Ball rounding_bound(const Arithmetic& arithmetic, const Ball& edge_error,
                                  const Audit& x, const Audit& y, const Ledger& between);

}  // namespace freesig::sd
