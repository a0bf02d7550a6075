#pragma once

#include <cstddef>

#include "freesig/core/matrix.hpp"
#include "freesig/numerics/statistics.hpp"

namespace freesig {

/// The weight that the squared MMD gives each kernel of a pool of two samples.
struct MmdWeights {
  MmdWeights(std::size_t first_size, std::size_t second_size, Estimator estimator);

  [[nodiscard]] double operator()(bool in_first, bool other_in_first, bool is_diagonal) const {
    if (in_first != other_in_first) {
      return across;
    }
    return is_diagonal && !has_diagonal ? 0 : in_first ? first : second;
  }

  double first;
  double second;
  double across;
  bool has_diagonal;
};

struct Tally {
  /// The relabellings whose statistic is not clearly below the observed one.
  std::size_t reached = 0;
  /// Whether one of them might prove lower with more accurate kernels, and is not simply a tie.
  bool is_in_doubt = false;
};

/// Throws InputError unless each sample holds a block.
void require_blocks(const Permutations& permutations, std::size_t first_size,
                    std::size_t second_size);

/// `pool` is the Gram matrix of both samples, less any constant. The first has `first_size` paths.
[[nodiscard]] Tally tally_relabellings(const Matrix<Estimate>& pool, std::size_t first_size,
                                       Estimator estimator, const Permutations& permutations,
                                       const Control& control);

}  // namespace freesig
