#pragma once

#include <array>
#include <cstddef>
#include <vector>

#include "freesig/numerics/problem/route.hpp"
#include "freesig/numerics/runtime/buffer.hpp"
#include "freesig/numerics/runtime/divide_up.hpp"
#include "freesig/numerics/sig/peaks.hpp"
#include "freesig/numerics/sig/plan.hpp"
#include "freesig/numerics/sig/tile.hpp"

namespace freesig::sig {

class PairSums;

/// What one lane works on. An idle lane has no paths.
struct LaneJob {
  PathPair pair{};
  /// Added to the band's first row.
  std::size_t row_offset = 0;
  /// The number of tiles by which the lane lags.
  std::size_t delay = 0;
  /// Where the adjoint adds up, if there is to be one.
  PairSums* sums = nullptr;
};

using LaneJobs = std::array<LaneJob, lane_count>;

/// Whether inner products are formed tile by tile from the increments. If not, each band asks
/// inner_products for its rows.
inline bool is_packed(const Steps& steps) { return steps.is_linear() && steps.channels() <= 48; }

/// Where a pair's derivatives add up: by the increments of its pieces if it is packed, and
/// otherwise by the inner products of its steps, which it then holds for all the sweeps.
class PairSums {
 public:
  PairSums(const PathPair& pair, unsigned threads);
  [[nodiscard]] PairDerivative finish(const Estimate& kernel) &&;

 private:
  friend class Band;

  PathPair pair_;
  unsigned threads_;
  Matrix<double> by_x_;
  Matrix<double> by_y_;
  Buffer<double> products_;
  Matrix<double> by_products_;
};

/// The adjoint solves this many tiles again, from kept edges, and then goes back across them.
inline constexpr std::size_t tiles_in_a_run = 4;

template <class T>
using EachLane = std::array<T*, lane_count>;

/// A row of tiles in each lane, with the edge that moves along it. Cells outside a lane's paths get
/// the inner product 0, which changes no kernel.
class Band {
 public:
  void assign(const LaneJobs& jobs, std::size_t degree, Direction direction);
  /// Moves to the left end of `rows` rows.
  void start(std::size_t first_row, std::size_t rows);
  /// Crosses a tile. Each lane's corners go to its `peaks`, where that is not null.
  void cross(std::size_t tile, Lanes* below, const EachLane<Peaks>& peaks);
  /// Those of the tile that was crossed last.
  [[nodiscard]] const TileCells& corners() const { return cells_; }
  /// Copies out the moving edge, which is `degree` values a row, and returns the copy's end.
  Lanes* keep_edge(Lanes* kept) const;

  /// Moves to the right end of the rows, for the adjoint.
  void start_back(std::size_t first_row, std::size_t rows);
  /// Takes up a kept edge, to record the run of tiles that follows it, and returns that edge's end.
  const Lanes* resume(const Lanes* kept);
  void record(std::size_t tile, Lanes* below);
  /// Moves back across a tile of the recorded run. The tile 0 ends the band.
  void cross_back(std::size_t tile, Lanes* up);

  [[nodiscard]] std::size_t tiles() const { return divide_up(columns_, tile_columns); }
  /// The largest kernel of two prefixes that a lane has met since assign().
  [[nodiscard]] double highest(std::size_t lane) const { return highest_[lane]; }

 private:
  [[nodiscard]] const Piece& piece(const CutPath& path, std::size_t k) const {
    return path.pieces[direction_ == Direction::forward ? k : path.size() - 1 - k];
  }
  /// Whether the lanes hold strips of one pair.
  [[nodiscard]] bool is_skewed() const { return jobs_.back().delay != 0; }
  void pack(const CutPath& path, std::size_t first, std::size_t count, std::size_t lane,
            Lanes* to) const;
  void load(std::size_t tile, TileCells& cells);
  TileEdges edges(std::size_t tile, Lanes* left, Lanes* below) const;
  [[nodiscard]] Lanes* tape(std::size_t tile) const {
    return tape_.data() + tile % tiles_in_a_run * tape_size(rows_, degree_);
  }
  void add_by_increments(std::size_t tile, const TileCells& by_products);

  /// The pieces of a lane's paths that fall in the band, or in a tile.
  struct Range {
    std::size_t first = 0;
    std::size_t count = 0;
  };
  [[nodiscard]] Range rows_of(std::size_t lane) const;
  [[nodiscard]] Range columns_of(std::size_t lane, std::size_t tile) const;
  /// Calls visit(cell, step of x, step of y, share of their inner product) on a lane of the tile.
  template <class Visit>
  void for_each_cell(std::size_t lane, std::size_t tile, TileCells& cells, const Visit& visit);

  /// The inner products of the steps of x from `first_step` on, with all those of y.
  struct StepProducts {
    std::size_t first_step = 0;
    const double* rows = nullptr;
    Buffer<double> own_rows;
  };

  TileCells cells_;
  std::array<Lanes, tile_rows * top_degree> left_;
  Lanes highest_;
  LaneJobs jobs_;
  Direction direction_ = Direction::forward;
  std::size_t degree_ = 0;
  std::size_t first_row_ = 0;
  std::size_t rows_ = 0;
  std::size_t columns_ = 0;
  std::size_t channels_ = 0;  // 0 unless packed
  std::vector<Lanes> x_;
  std::vector<Lanes> y_;
  std::array<StepProducts, lane_count> step_products_;
  std::vector<Lanes> by_x_;
  std::vector<Lanes> by_y_;
  Buffer<Lanes> right_;
  Buffer<TileCells> recorded_cells_;
  Buffer<Lanes> tape_;
};

}  // namespace freesig::sig
