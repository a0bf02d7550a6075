#pragma once

#include <cstddef>
#include <vector>

#include "freesig/core/matrix.hpp"
#include "freesig/numerics/sig/plan.hpp"
#include "freesig/numerics/sig/tile.hpp"

namespace freesig::sig {

/// A forward sweep meets the kernels of all prefixes, and a backward one those of all suffixes.
enum class Direction { forward, backward };

/// The share of a path's length before each piece, and then 1.
std::vector<double> length_shares(const CutPath& path);
/// The side of a pair's grid of peaks.
std::size_t bin_count(const PathPair& pair);

/// The largest magnitudes that one sweep met, on a coarse grid.
class Peaks {
 public:
  Peaks(const PathPair& pair, Direction direction);

  /// Takes in one lane of a crossed tile, whose first cell is (row, column) in the sweep's order.
  void observe(const TileCells& corners, std::size_t lane, std::size_t row, std::size_t rows,
               std::size_t column);
  void merge(const Peaks& other);
  [[nodiscard]] const Matrix<double>& grid() const { return grid_; }

 private:
  std::vector<std::size_t> row_bins_;
  std::vector<std::size_t> column_bins_;
  Matrix<double> grid_;
};

}  // namespace freesig::sig
