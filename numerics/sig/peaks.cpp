#include "freesig/numerics/sig/peaks.hpp"

#include <algorithm>
#include <cmath>

namespace freesig::sig {
namespace {

/// The bin of the far end of each piece, in the sweep's order. Bins hold equal lengths of path.
std::vector<std::size_t> bins_of(const CutPath& path, std::size_t bins, Direction direction) {
  const std::vector<double> shares = length_shares(path);
  std::vector<std::size_t> result;
  for (std::size_t k = 1; k <= path.size(); ++k) {
    const double share = shares[direction == Direction::forward ? k : path.size() - k];
    result.push_back(static_cast<std::size_t>(std::lround(share * static_cast<double>(bins - 1))));
  }
  return result;
}

}  // namespace

std::vector<double> length_shares(const CutPath& path) {
  std::vector<double> shares{0};
  for (const auto [step, fraction] : path.pieces) {
    shares.push_back(shares.back() + path.steps->lengths()[step] * fraction);
  }
  std::ranges::transform(shares, shares.begin(),
                         [all = shares.back()](double part) { return part / all; });
  return shares;
}

std::size_t bin_count(const PathPair& pair) {
  // The kernel can grow by exp(2 sqrt(size)) over the grid, and should grow little within a bin.
  const double size = pair.x->extent.spread * pair.y->extent.spread;
  return static_cast<std::size_t>(std::min(8 + 4 * std::sqrt(size), 512.0));
}

Peaks::Peaks(const PathPair& pair, Direction direction) {
  const std::size_t bins = bin_count(pair);
  row_bins_ = bins_of(*pair.x, bins, direction);
  column_bins_ = bins_of(*pair.y, bins, direction);
  grid_ = Matrix<double>(bins, bins, 1);
}

void Peaks::observe(const TileCells& corners, std::size_t lane, std::size_t row, std::size_t rows,
                    std::size_t column) {
  const std::size_t row_end = std::min(row + rows, row_bins_.size());
  const std::size_t column_end = std::min(column + tile_columns, column_bins_.size());
  for (std::size_t i = row; i < row_end;) {
    const std::size_t bin = row_bins_[i];
    std::array<double, tile_columns> peaks{};
    for (; i < row_end && row_bins_[i] == bin; ++i) {
#pragma GCC unroll 8
      for (std::size_t j = 0; j < tile_columns; ++j) {
        peaks[j] = std::max(std::abs(corners[(i - row) * tile_columns + j][lane]), peaks[j]);
      }
    }
    for (std::size_t j = column; j < column_end; ++j) {
      grid_(bin, column_bins_[j]) = std::max(grid_(bin, column_bins_[j]), peaks[j - column]);
    }
  }
}

void Peaks::merge(const Peaks& other) {
  std::ranges::transform(grid_.entries(), other.grid_.entries(), grid_.data(), std::ranges::max);
}

}  // namespace freesig::sig
