#pragma once

#include <array>
#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "freesig/core/matrix.hpp"
#include "freesig/core/parallel.hpp"
#include "freesig/numerics/estimate.hpp"
#include "freesig/numerics/sig/band.hpp"
#include "freesig/numerics/sig/errors.hpp"

// The two ways to fill the lanes. Both do the same arithmetic in each cell.
namespace freesig::sig {

/// Solves up to `lane_count` pairs at once, one in each lane. It keeps its memory between calls.
class BatchSweep {
 public:
  std::array<Estimate, lane_count> solve(std::span<const PathPair> pairs, std::size_t degree);
  /// Appends a result for each pair.
  void differentiate(std::span<const PathPair> pairs, std::size_t degree,
                     std::vector<PairDerivative>& results);

 private:
  std::array<Estimate, lane_count> solve(const LaneJobs& jobs);
  /// If the jobs have sums, the forward sweep keeps its edges for the adjoint.
  void run(const LaneJobs& jobs, Direction direction, const EachLane<Peaks>& peaks);
  /// The edge below a band, and then the edge to the left of each of its runs.
  [[nodiscard]] Lanes* kept(std::size_t band) const { return kept_.data() + band * kept_per_band_; }

  std::size_t degree_ = 0;
  std::size_t rows_ = 0;
  std::size_t kept_per_band_ = 0;
  Buffer<Lanes> kept_;
  Band band_;
  std::vector<Lanes> below_;
};

/// Solves one pair. The lanes take consecutive strips of rows, each a tile behind the one below it,
/// and threads take consecutive bands of strips in the same way. Neither path may be empty.
class SkewedSweep {
 public:
  SkewedSweep(const PathPair& pair, std::size_t degree, const Control& control);

  Measured measure();
  Estimate solve();
  PairDerivative differentiate();

  /// As Peaks::observe. Threads call it at once, for different cells.
  using CornerVisitor = std::function<void(const TileCells& corners, std::size_t lane,
                                           std::size_t row, std::size_t rows, std::size_t column)>;
  /// One forward sweep. Returns the largest kernel of two prefixes, and throws on an overflow.
  double visit_corners(const CornerVisitor& visitor);

 private:
  struct Outcome {
    double value = 0;
    double highest = 1;
  };

  Outcome run(Direction direction, Peaks* peaks, const Control& control);
  Band& band_of(unsigned worker, Direction direction);
  [[nodiscard]] std::size_t width() const { return tile_columns * degree_; }
  [[nodiscard]] std::size_t runs() const;
  /// The two edges that enter a run of tiles.
  [[nodiscard]] Lanes* kept_run(std::size_t band, std::size_t run) const {
    return kept_runs_.data() + (band * runs() + run) * (strip_rows_ * degree_ + width());
  }
  /// What enters a band's first strip from below.
  [[nodiscard]] double* kept_below(std::size_t band, std::size_t tile) const {
    return kept_below_.data() + (band * blocks_ + tile) * width();
  }
  void record_run(Band& band, std::size_t index, std::size_t run) const;

  PathPair pair_;
  std::size_t degree_;
  Control control_;
  std::size_t bands_;
  std::size_t strip_rows_;
  std::size_t blocks_;  // tiles across y, without the lanes' lag
  std::vector<std::unique_ptr<Band>> workers_;
  std::optional<PairSums> sums_;
  const CornerVisitor* visitor_ = nullptr;
  Buffer<Lanes> kept_runs_;
  Buffer<double> kept_below_;
};

}  // namespace freesig::sig
