#include "freesig/numerics/sig/band.hpp"

#include <algorithm>
#include <utility>

#include "freesig/core/cancellation.hpp"
#include "freesig/core/limits.hpp"
#include "freesig/core/parallel.hpp"
#include "freesig/numerics/geometry/derivative.hpp"

namespace freesig::sig {
namespace {

Matrix<double> by_steps(const CutPath& path, Matrix<double> by_pieces) {
  if (path.size() == path.steps->size()) {
    return by_pieces;
  }
  Matrix<double> sums(path.steps->size(), by_pieces.columns());
  for (std::size_t k = 0; k < path.size(); ++k) {
    for (std::size_t c = 0; c < sums.columns(); ++c) {
      sums(path.pieces[k].step, c) += path.pieces[k].fraction * by_pieces(k, c);
    }
  }
  return sums;
}

void add_lane(const Lanes* from, std::size_t count, std::size_t lane, double* to) {
  for (std::size_t k = 0; k < count; ++k) {
    to[k] += from[k][lane];
  }
}

}  // namespace

PairSums::PairSums(const PathPair& pair, unsigned threads) : pair_(pair), threads_(threads) {
  const Steps& x = *pair.x->steps;
  const Steps& y = *pair.y->steps;
  if (is_packed(x)) {
    by_x_ = Matrix<double>(pair.x->size(), x.channels());
    by_y_ = Matrix<double>(pair.y->size(), x.channels());
    return;
  }
  require_memory(2 * static_cast<double>(x.size()) * static_cast<double>(y.size()) * sizeof(double),
                 "the gradient", "shorten the paths");
  by_x_ = zero_derivative(x);
  by_y_ = zero_derivative(y);
  by_products_ = Matrix<double>(x.size(), y.size());
  double* const products = products_.reserve(x.size() * y.size());
  constexpr std::size_t rows = 256;
  parallel_for(divide_up(x.size(), rows), {threads}, [&](std::size_t part, unsigned /*worker*/) {
    inner_products(x, part * rows, std::min(x.size(), (part + 1) * rows), y,
                   products + part * rows * y.size(), y.size());
  });
}

PairDerivative PairSums::finish(const Estimate& kernel) && {
  if (is_packed(*pair_.x->steps)) {
    return {kernel, by_steps(*pair_.x, std::move(by_x_)), by_steps(*pair_.y, std::move(by_y_))};
  }
  pull_back(*pair_.x->steps, *pair_.y->steps, by_products_, by_x_, by_y_, threads_);
  return {kernel, std::move(by_x_), std::move(by_y_)};
}

void Band::assign(const LaneJobs& jobs, std::size_t degree, Direction direction) {
  jobs_ = jobs;
  degree_ = degree;
  direction_ = direction;
  highest_ = Lanes(1);
  columns_ = 0;
  for (const LaneJob& job : jobs_) {
    if (job.pair.y != nullptr) {
      const Steps& steps = *job.pair.y->steps;
      channels_ = is_packed(steps) ? steps.channels() : 0;
      columns_ = std::max(columns_, job.delay * tile_columns + job.pair.y->size());
    }
  }
  by_y_.clear();
  y_.clear();
  cancellable_resize(y_, tiles() * tile_columns * channels_);
  for (std::size_t lane = 0; lane < lane_count && channels_ != 0; ++lane) {
    if (const LaneJob& job = jobs_[lane]; job.pair.y != nullptr) {
      pack(*job.pair.y, 0, job.pair.y->size(), lane, &y_[job.delay * tile_columns * channels_]);
    }
  }
}

Band::Range Band::rows_of(std::size_t lane) const {
  const CutPath* x = jobs_[lane].pair.x;
  const std::size_t first = first_row_ + jobs_[lane].row_offset;
  return x == nullptr || first >= x->size() ? Range{}
                                            : Range{first, std::min(rows_, x->size() - first)};
}

Band::Range Band::columns_of(std::size_t lane, std::size_t tile) const {
  const LaneJob& job = jobs_[lane];
  const std::size_t first = (tile - job.delay) * tile_columns;
  return job.pair.y == nullptr || tile < job.delay || first >= job.pair.y->size()
             ? Range{}
             : Range{first, std::min(tile_columns, job.pair.y->size() - first)};
}

template <class Visit>
void Band::for_each_cell(std::size_t lane, std::size_t tile, TileCells& cells, const Visit& visit) {
  const auto [x, y] = jobs_[lane].pair;
  const Range rows = rows_of(lane);
  const Range columns = columns_of(lane, tile);
  std::array<Piece, tile_columns> of_y{};
  for (std::size_t j = 0; j < columns.count; ++j) {
    of_y[j] = piece(*y, columns.first + j);
  }
  for (std::size_t i = 0; i < rows.count; ++i) {
    const Piece of_x = piece(*x, rows.first + i);
#pragma GCC unroll 8
    for (std::size_t j = 0; j < tile_columns; ++j) {
      if (j < columns.count) {
        visit(cells[i * tile_columns + j][lane], of_x.step, of_y[j].step,
              of_x.fraction * of_y[j].fraction);
      }
    }
  }
}

void Band::start(std::size_t first_row, std::size_t rows) {
  first_row_ = first_row;
  rows_ = rows;
  std::fill_n(left_.begin(), rows * degree_, Lanes{});
  for (std::size_t i = 0; i < rows; ++i) {
    left_[i * degree_] = Lanes(1);
  }
  x_.assign(rows * channels_, {});
  for (std::size_t lane = 0; lane < lane_count; ++lane) {
    const auto [x, y] = jobs_[lane].pair;
    const auto [first, count] = rows_of(lane);
    if (count != 0 && channels_ != 0) {
      pack(*x, first, count, lane, x_.data());
    } else if (count != 0 && jobs_[lane].sums != nullptr) {
      step_products_[lane].first_step = 0;
      step_products_[lane].rows = jobs_[lane].sums->products_.data();
    } else if (count != 0) {
      const auto [low, high] =
          std::minmax(piece(*x, first).step, piece(*x, first + count - 1).step);
      const std::size_t stride = y->steps->size();
      double* const products = step_products_[lane].own_rows.reserve((high - low + 1) * stride);
      inner_products(*x->steps, low, high + 1, *y->steps, products, stride);
      step_products_[lane].first_step = low;
      step_products_[lane].rows = products;
    }
  }
}

void Band::pack(const CutPath& path, std::size_t first, std::size_t count, std::size_t lane,
                Lanes* to) const {
  const double* increments = path.steps->increments().data();
  for (std::size_t k = 0; k < count; ++k) {
    const auto [step, fraction] = piece(path, first + k);
    for (std::size_t c = 0; c < channels_; ++c) {
      to[k * channels_ + c][lane] = increments[step * channels_ + c] * fraction;
    }
  }
}

void Band::load(std::size_t tile, TileCells& cells) {
  if (channels_ != 0) {
    multiply_tile(x_.data(), rows_, &y_[tile * tile_columns * channels_], channels_, cells);
    return;
  }
  std::fill_n(cells.begin(), rows_ * tile_columns, Lanes{});
  for (std::size_t lane = 0; lane < lane_count; ++lane) {
    if (rows_of(lane).count != 0) {
      const double* products = step_products_[lane].rows;
      const std::size_t first = step_products_[lane].first_step;
      const std::size_t stride = jobs_[lane].pair.y->steps->size();
      for_each_cell(lane, tile, cells,
                    [=](double& cell, std::size_t i, std::size_t j, double share) {
                      cell = products[(i - first) * stride + j] * share;
                    });
    }
  }
}

TileEdges Band::edges(std::size_t tile, Lanes* left, Lanes* below) const {
  return {.degree = degree_,
          .rows = rows_,
          .columns = std::min(tile_columns, columns_ - tile * tile_columns),
          .left = left,
          .below = below};
}

void Band::cross(std::size_t tile, Lanes* below, const EachLane<Peaks>& peaks) {
  load(tile, cells_);
  cross_tile(edges(tile, left_.data(), below), cells_, highest_);
  for (std::size_t lane = 0; lane < lane_count; ++lane) {
    if (const LaneJob& job = jobs_[lane]; peaks[lane] != nullptr && tile >= job.delay) {
      peaks[lane]->observe(cells_, lane, first_row_ + job.row_offset, rows_,
                           (tile - job.delay) * tile_columns);
    }
  }
}

Lanes* Band::keep_edge(Lanes* kept) const {
  return std::copy_n(left_.data(), rows_ * degree_, kept);
}

void Band::start_back(std::size_t first_row, std::size_t rows) {
  start(first_row, rows);
  by_x_.assign(rows * channels_, {});
  by_y_.resize(is_skewed() ? tile_columns * channels_ : y_.size());
  const std::size_t run = std::min(tiles(), tiles_in_a_run);
  recorded_cells_.reserve(run);
  tape_.reserve(run * tape_size(rows, degree_));
  std::fill_n(right_.reserve(rows * degree_), rows * degree_, Lanes{});
}

const Lanes* Band::resume(const Lanes* kept) {
  std::copy_n(kept, rows_ * degree_, left_.data());
  return kept + rows_ * degree_;
}

void Band::record(std::size_t tile, Lanes* below) {
  TileCells& cells = recorded_cells_.data()[tile % tiles_in_a_run];
  load(tile, cells);
  record_tile(edges(tile, left_.data(), below), cells, tape(tile));
}

void Band::cross_back(std::size_t tile, Lanes* up) {
  TileCells& cells = recorded_cells_.data()[tile % tiles_in_a_run];
  cross_tile_back(edges(tile, right_.data(), up), cells, tape(tile));
  if (channels_ != 0) {
    add_by_increments(tile, cells);
    return;
  }
  for (std::size_t lane = 0; lane < lane_count; ++lane) {
    if (rows_of(lane).count != 0) {
      Matrix<double>& sums = jobs_[lane].sums->by_products_;
      for_each_cell(lane, tile, cells,
                    [&](double cell, std::size_t i, std::size_t j, double share) {
                      sums(i, j) += cell * share;
                    });
    }
  }
}

// Taking a lane out is slow, so sums by y stay in their lanes for as long as they can: across all
// the bands of different pairs, or from strip to strip of one pair.
void Band::add_by_increments(std::size_t tile, const TileCells& by_products) {
  const std::size_t values = tile_columns * channels_;
  Lanes* const by_y = &by_y_[is_skewed() ? 0 : tile * values];
  if (is_skewed()) {
    pass_down(by_y, values, nullptr);
  }
  pull_back_tile(x_.data(), rows_, &y_[tile * values], channels_, by_products, by_x_.data(), by_y);
  for (std::size_t lane = 0; lane < lane_count; ++lane) {
    const bool is_last = is_skewed() ? lane == 0 : first_row_ == 0;
    if (const auto [first, count] = columns_of(lane, tile); count != 0 && is_last) {
      add_lane(by_y, count * channels_, lane, &jobs_[lane].sums->by_y_(first, 0));
    }
    if (const auto [first, count] = rows_of(lane); count != 0 && tile == 0) {
      add_lane(by_x_.data(), count * channels_, lane, &jobs_[lane].sums->by_x_(first, 0));
    }
  }
  if (is_skewed() && tile == 0) {
    by_y_.clear();
  }
}

}  // namespace freesig::sig
