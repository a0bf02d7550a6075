#pragma once

#include <array>
#include <cstddef>

#include "freesig/numerics/runtime/lanes.hpp"

// The vectorised core of the doubles: eight independent tiles of cells, one in each lane.
namespace freesig::sig {

inline constexpr std::size_t lane_count = Lanes::count;
inline constexpr std::size_t tile_rows = 16;
inline constexpr std::size_t tile_columns = 8;

/// The degrees that have compiled cells.
inline constexpr std::array<std::size_t, 11> degrees = {2, 3, 4, 5, 6, 7, 8, 9, 10, 12, 16};
inline constexpr std::size_t top_degree = degrees.back();

inline constexpr auto inverse_factorials = [] {
  std::array<double, 2 * top_degree + 2> inverses{1};
  double factorial = 1;
  for (std::size_t k = 1; k < inverses.size(); ++k) {
    factorial *= static_cast<double>(k);
    inverses[k] = 1 / factorial;
  }
  return inverses;
}();

/// Hands each lane's values to the next lane, and gives the first lane `incoming`, or zeros.
void pass_up(Lanes* values, std::size_t count, const double* incoming);
/// The same the other way.
void pass_down(Lanes* values, std::size_t count, const double* incoming);

/// One value for each cell of a tile, by rows.
using TileCells = std::array<Lanes, tile_rows * tile_columns>;

struct TileEdges {
  std::size_t degree;
  std::size_t rows;
  std::size_t columns;
  Lanes* left;   // degree values for each row
  Lanes* below;  // degree values for each column
};

/// The inner products of `rows` steps of x with `tile_columns` steps of y, each `channels` long.
void multiply_tile(const Lanes* x, std::size_t rows, const Lanes* y, std::size_t channels,
                   TileCells& products);

/// The adjoint of multiply_tile. It adds to `by_x` and `by_y`.
void pull_back_tile(const Lanes* x, std::size_t rows, const Lanes* y, std::size_t channels,
                    const TileCells& by_products, Lanes* by_x, Lanes* by_y);

/// Moves both edges across the tile. Each inner product in `cells` is replaced by the kernel at
/// that cell's lower right corner, and `highest` is raised to the largest of these.
void cross_tile(const TileEdges& edges, TileCells& cells, Lanes& highest);

/// The number of values on the tape of a tile.
inline std::size_t tape_size(std::size_t rows, std::size_t degree) {
  return rows * tile_columns * (2 * degree - 1);
}

/// Moves both edges across the tile, and records how each cell's edges depend on its inner product.
void record_tile(const TileEdges& edges, const TileCells& cells, Lanes* tape);

/// The adjoint of record_tile. The edges hold derivatives, and move back across the tile. Each
/// inner product is replaced by the derivative by it.
void cross_tile_back(const TileEdges& edges, TileCells& cells, const Lanes* tape);

}  // namespace freesig::sig
