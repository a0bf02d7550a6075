#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

#include "freesig/core/inline.hpp"
#include "freesig/gpu/machine.hpp"
#include "freesig/numerics/sd/cell.hpp"
#include "freesig/numerics/sd/partition.hpp"

// The tables of numerics/sd/table.hpp, on the same panels, each padded with zeros to a full tile.
// The tiles of one diagonal are independent: one batched product gathers their sums, and one team
// of threads then solves each.
namespace freesig::gpu {

inline constexpr std::size_t tile_side = sd::Partition::capacity;

struct Panel {
  std::size_t first_vertex;
  unsigned vertices;
  std::array<std::uint8_t, tile_side + 1> offset;  // of each vertex's first state
  std::array<std::uint8_t, tile_side> vertex_of;   // each state
};

struct PanelRun {
  std::size_t first = 0;
  std::size_t count = 0;
};

/// One recurrence: a run of panels, followed by another that may be empty.
struct Problem {
  PanelRun head;
  PanelRun tail;

  [[nodiscard]] FREESIG_INLINE std::size_t panels() const { return head.count + tail.count; }
  [[nodiscard]] FREESIG_INLINE std::size_t panel(std::size_t k) const {
    return k < head.count ? head.first + k : tail.first + (k - head.count);
  }
};

/// Problems with the same number of panels. A row of X's tiles, or a column of Z's, is contiguous:
/// X's tiles are column-major, and Z's row-major.
struct TileTables {
  std::size_t panels;
  std::size_t width;  // of a tile of Z
  const Problem* problems;
  const Panel* all_panels;
  double* left;
  double* right;
  double* carries;
  double* kernels;

  [[nodiscard]] FREESIG_INLINE std::size_t tiles() const { return panels * (panels + 1) / 2; }
  [[nodiscard]] FREESIG_INLINE double* x(std::size_t problem, std::size_t i, std::size_t j) const {
    return left +
           (problem * tiles() + i * (2 * panels - i + 1) / 2 + (j - i)) * tile_side * tile_side;
  }
  [[nodiscard]] FREESIG_INLINE double* z(std::size_t problem, std::size_t i, std::size_t j) const {
    return right + (problem * tiles() + j * (j + 1) / 2 + i) * tile_side * width;
  }
  [[nodiscard]] FREESIG_INLINE double* carry(std::size_t problem, std::size_t i) const {
    return carries + (problem * panels + i) * tile_side;
  }
};

/// The tile of a problem's current diagonal that starts at this panel of rows.
struct TileTask {
  std::uint32_t problem;
  std::uint32_t top;
  /// For a tile within one path: the problem that solves it for all those with that path.
  std::uint32_t source;
};

/// Some tiles of one diagonal.
struct TileTasks {
  TileTables tables;
  std::size_t diagonal;
  const TileTask* tasks;
};

/// Lists the products that give the tiles their sums over the panels in between.
struct ListProducts : TileTasks {
  TileProducts products;

  FREESIG_INLINE void operator()(std::size_t index) const {
    const std::size_t problem = tasks[index].problem;
    const std::size_t i = tasks[index].top;
    products.a[index] = tables.x(problem, i, i + 1);
    products.b[index] = tables.z(problem, i + 1, i + diagonal);
    products.c[index] = tables.z(problem, i, i + diagonal);
  }
};

/// Copies what the tiles between two paths need of each path's own: X and the carry of the first,
/// and Z of the second. There is an item for each entry of a tile of Z.
struct CopyTiles : TileTasks {
  FREESIG_INLINE void operator()(std::size_t index) const {
    const auto [problem, top, source] = tasks[index / (tile_side * tables.width)];
    const std::size_t n = index % (tile_side * tables.width);
    const std::size_t side = top + diagonal;
    if (top >= tables.problems[problem].head.count) {
      tables.z(problem, top, side)[n] = tables.z(source, top, side)[n];
    } else if (n < tile_side * tile_side) {
      tables.x(problem, top, side)[n] = tables.x(source, top, side)[n];
      if (n < tile_side) {
        tables.carry(problem, top)[n] = tables.carry(source, top)[n];
      }
    }
  }
};

/// Solves tiles, each along its own anti-diagonals of cells. Z replaces the sums. Few threads work
/// on cells, so a team is kept small, in threads and in memory, for several to share a processor.
template <class Rule>
struct SolveTiles : TileTasks {
  // Indices within a tile are 32 bits wide, as a GPU's registers are.
  static constexpr unsigned side = tile_side;
  static constexpr unsigned sums = Rule::sums_per_state;
  static constexpr unsigned width = side * sums;
  static constexpr unsigned stride = side + 1;  // keeps threads in different memory banks
  static constexpr std::size_t shared_doubles = std::size_t{stride} * (side + 2 * width) + side;
  /// The columns of a cell whose sums one thread gathers for its row.
  static constexpr unsigned run = std::min<unsigned>(3, Rule::most_states* sums);
  static constexpr unsigned runs = (Rule::most_states * sums + run - 1) / run;

  Rule rule;

  /// A tile in shared memory. The two panels' own tiles are strictly upper triangular, so they fit
  /// in one block: the columns' Z as it is, and the rows' X transposed.
  struct Tile {
    const Panel& rows;
    const Panel& columns;
    double* shared;

    [[nodiscard]] FREESIG_INLINE double& x(unsigned r, unsigned c) const {
      return shared[c * stride + r];
    }
    [[nodiscard]] FREESIG_INLINE double& z(unsigned r, unsigned c) const { return x(r, side + c); }
    [[nodiscard]] FREESIG_INLINE double& columns_own(unsigned r, unsigned c) const {
      return z(r, width + c);
    }
    [[nodiscard]] FREESIG_INLINE double& rows_own(unsigned r, unsigned c) const {
      return columns_own(c, r * sums);
    }
    [[nodiscard]] FREESIG_INLINE double& carry(unsigned r) const { return columns_own(r, width); }
    [[nodiscard]] FREESIG_INLINE unsigned row_states() const { return rows.offset[rows.vertices]; }
    /// The column vertex that row vertex i meets in a wave. Out of range, it wraps to a large
    /// number.
    [[nodiscard]] FREESIG_INLINE unsigned partner(unsigned i, unsigned wave) const {
      return wave + i + 1 - rows.vertices;
    }
  };

  template <class Team>
  FREESIG_INLINE void operator()(std::size_t index, const Team& team, double* shared) const {
    const std::size_t problem = tasks[index].problem;
    const std::size_t top = tasks[index].top;
    const Tile tile{tables.all_panels[tables.problems[problem].panel(top)],
                    tables.all_panels[tables.problems[problem].panel(top + diagonal)], shared};
    const Panel& rows = tile.rows;
    const Panel& columns = tile.columns;

    load(problem, top, tile, team);
    // Each cell's edge waits in its own X, so that no wave waits for the GPU's main memory.
    team.for_each(rows.vertices * columns.vertices, [&](unsigned n) FREESIG_INLINE_LAMBDA {
      const unsigned i = n % rows.vertices;
      const unsigned j = n / rows.vertices;
      if (diagonal > 0 || i < j) {
        tile.x(rows.offset[i], columns.offset[j]) =
            rule.edge(rows.first_vertex + i, columns.first_vertex + j);
      }
    });
    for (unsigned wave = diagonal == 0 ? rows.vertices : 0;
         wave + 1 < rows.vertices + columns.vertices; ++wave) {
      team.for_each(side * runs, [&](unsigned n) FREESIG_INLINE_LAMBDA {
        gather(tile, wave, n % side, n / side);
      });
      team.for_each(rows.vertices, [&](unsigned i) FREESIG_INLINE_LAMBDA {
        if (const unsigned j = tile.partner(i, wave); j < columns.vertices) {
          const unsigned r = rows.offset[i];
          const sd::Block<double> left{&tile.x(r, columns.offset[j]), stride};
          const sd::Block<double> right{&tile.z(r, columns.offset[j] * sums), stride};
          rule.solve(
              {rows.first_vertex + i, columns.first_vertex + j, right, left, right, &tile.carry(r)},
              left(0, 0));
        }
      });
    }
    store(problem, top, tile, team);
  }

 private:
  template <class Team>
  FREESIG_INLINE void load(std::size_t problem, std::size_t top, const Tile& tile,
                           const Team& team) const {
    const double* const far_sums = tables.z(problem, top, top + diagonal);
    const double* const columns_own = tables.z(problem, top + diagonal, top + diagonal);
    const double* const rows_own = tables.x(problem, top, top);
    const double* const carry = tables.carry(problem, top);
    team.for_each(side * width, [&](unsigned n) FREESIG_INLINE_LAMBDA {
      tile.z(n / width, n % width) = diagonal > 1 ? far_sums[n] : 0;
      if (diagonal > 0 && n / width < n % width / sums) {
        tile.columns_own(n / width, n % width) = columns_own[n];
      }
      if (n < side * side) {
        tile.x(n % side, n / side) = 0;
        if (diagonal > 0 && n % side < n / side) {
          tile.rows_own(n % side, n / side) = rows_own[n];
        }
      }
      if (n < side) {
        const bool is_boundary = n + 1 == tile.rows.offset[tile.rows.vertex_of[n] + 1];
        tile.carry(n) = diagonal > 0 ? carry[n] : is_boundary ? 1 : 0;
      }
    });
  }

  /// Adds the vertices of the tile's own two panels to some sums of the cell that a row is in.
  FREESIG_INLINE void gather(const Tile& tile, unsigned wave, unsigned r, unsigned part) const {
    const Panel& columns = tile.columns;
    const unsigned j =
        r < tile.row_states() ? tile.partner(tile.rows.vertex_of[r], wave) : columns.vertices;
    if (j >= columns.vertices) {
      return;
    }
    const unsigned before_column = columns.offset[j];
    const unsigned first = before_column * sums + part * run;
    const unsigned end = columns.offset[j + 1] * sums;
    if (first >= end) {
      return;
    }
    std::array<double, run> totals{};
    const auto add = [&](double factor, const double* row) FREESIG_INLINE_LAMBDA {
      FREESIG_UNROLL
      for (unsigned c = 0; c < run; ++c) {
        totals[c] += factor * row[(first + c < end ? first + c : first) * stride];
      }
    };
    const unsigned after_row = tile.rows.offset[tile.rows.vertex_of[r] + 1];
    for (unsigned k = after_row; k < (diagonal == 0 ? before_column : tile.row_states()); ++k) {
      add(diagonal == 0 ? tile.x(r, k) : tile.rows_own(r, k), &tile.z(k, 0));
    }
    for (unsigned k = 0; diagonal > 0 && k < before_column; ++k) {
      add(tile.x(r, k), &tile.columns_own(k, 0));
    }
    FREESIG_UNROLL
    for (unsigned c = 0; c < run; ++c) {
      if (first + c < end) {
        tile.z(r, first + c) += totals[c];
      }
    }
  }

  template <class Team>
  FREESIG_INLINE void store(std::size_t problem, std::size_t top, const Tile& tile,
                            const Team& team) const {
    double* const z = tables.z(problem, top, top + diagonal);
    double* const x = tables.x(problem, top, top + diagonal);
    double* const carry = tables.carry(problem, top);
    team.for_each(side * width, [&](unsigned n) FREESIG_INLINE_LAMBDA {
      z[n] = tile.z(n / width, n % width);
      if (n < side * side) {
        x[n] = tile.x(n % side, n / side);
      }
      if (n < side) {
        carry[n] = tile.carry(n);
      }
      if (n == 0 && diagonal + 1 == tables.panels) {
        tables.kernels[problem] = tile.carry(0);
      }
    });
  }
};

}  // namespace freesig::gpu
