#include "freesig/numerics/sig/sweep.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "freesig/core/error.hpp"
#include "freesig/core/limits.hpp"
#include "freesig/numerics/runtime/tuning.hpp"
#include "freesig/numerics/runtime/wavefront.hpp"

namespace freesig::sig {
namespace {

constexpr std::size_t lag = lane_count - 1;

using BelowEdge = std::array<Lanes, tile_columns * top_degree>;

void copy_lane(const Lanes* edge, std::size_t count, std::size_t lane, double* to) {
  std::transform(edge, edge + count, to, [lane](const Lanes& values) { return values[lane]; });
}

/// Stops a sweep early.
struct Overflow {};

/// The kernel of all y with x up to a top edge, whose k-th value is entry(k).
template <class Entry>
double kernel_at_edge(std::size_t columns, std::size_t degree, const Entry& entry) {
  double kernel = 1;
  for (std::size_t j = 0; j < columns; ++j) {
    double column = 0;
    for (std::size_t b = degree; b >= 1; --b) {
      column += entry(j * degree + b - 1) * inverse_factorials[b];
    }
    kernel += column;
  }
  return kernel;
}

/// The derivative of that kernel by the edge's k-th value.
double by_top_edge(std::size_t k, std::size_t degree) { return inverse_factorials[k % degree + 1]; }

}  // namespace

std::array<Estimate, lane_count> BatchSweep::solve(std::span<const PathPair> pairs,
                                                   std::size_t degree) {
  degree_ = degree;
  LaneJobs jobs{};
  std::ranges::transform(pairs, jobs.begin(), [](const PathPair& pair) { return LaneJob{pair}; });
  return solve(jobs);
}

std::array<Estimate, lane_count> BatchSweep::solve(const LaneJobs& jobs) {
  LaneJobs large_jobs{};
  std::array<std::optional<Peaks>, lane_count> prefixes;
  std::array<std::optional<Peaks>, lane_count> suffixes;
  EachLane<Peaks> forward{};
  EachLane<Peaks> backward{};
  for (std::size_t lane = 0; lane < lane_count; ++lane) {
    if (const PathPair& pair = jobs[lane].pair; pair.x != nullptr && !is_small(pair)) {
      large_jobs[lane] = jobs[lane];
      forward[lane] = &prefixes[lane].emplace(pair, Direction::forward);
      backward[lane] = &suffixes[lane].emplace(pair, Direction::backward);
    }
  }
  run(large_jobs, Direction::backward, backward);
  run(jobs, Direction::forward, forward);

  std::array<Estimate, lane_count> estimates;
  for (std::size_t lane = 0; lane < lane_count && jobs[lane].pair.x != nullptr; ++lane) {
    const PathPair& pair = jobs[lane].pair;
    const double value =
        kernel_at_edge(pair.y->size(), degree_, [&](std::size_t k) { return below_[k][lane]; });
    estimates[lane] =
        estimate(pair, degree_, value,
                 forward[lane] == nullptr
                     ? predicted_gain(pair, std::max(band_.highest(lane), value))
                     : measured_gain(pair, forward[lane]->grid(), backward[lane]->grid()));
  }
  return estimates;
}

void BatchSweep::run(const LaneJobs& jobs, Direction direction, const EachLane<Peaks>& peaks) {
  rows_ = 0;
  for (const LaneJob& job : jobs) {
    rows_ = std::max(rows_, job.pair.x != nullptr ? job.pair.x->size() : 0);
  }
  band_.assign(jobs, degree_, direction);
  below_.assign(band_.tiles() * tile_columns * degree_, {});

  const bool keeps = jobs.front().sums != nullptr && direction == Direction::forward;
  if (keeps) {
    kept_per_band_ = below_.size() + divide_up(band_.tiles(), tiles_in_a_run) * tile_rows * degree_;
    kept_.reserve(divide_up(rows_, tile_rows) * kept_per_band_);
  }
  for (std::size_t first = 0; first < rows_; first += tile_rows) {
    band_.start(first, std::min(tile_rows, rows_ - first));
    Lanes* next = keeps ? std::ranges::copy(below_, kept(first / tile_rows)).out : nullptr;
    for (std::size_t tile = 0; tile < band_.tiles(); ++tile) {
      if (keeps && tile % tiles_in_a_run == 0) {
        next = band_.keep_edge(next);
      }
      band_.cross(tile, &below_[tile * tile_columns * degree_], peaks);
    }
  }
}

void BatchSweep::differentiate(std::span<const PathPair> pairs, std::size_t degree,
                               std::vector<PairDerivative>& results) {
  degree_ = degree;
  std::array<std::optional<PairSums>, lane_count> sums;
  LaneJobs jobs{};
  for (std::size_t lane = 0; lane < pairs.size(); ++lane) {
    jobs[lane] = {.pair = pairs[lane], .sums = &sums[lane].emplace(pairs[lane], 1)};
  }
  const std::array<Estimate, lane_count> kernels = solve(jobs);

  std::vector<Lanes>& up = below_;
  for (std::size_t k = 0; k < up.size(); ++k) {
    up[k] = Lanes(by_top_edge(k, degree));
  }
  const std::size_t width = tile_columns * degree;
  for (std::size_t band = divide_up(rows_, tile_rows); band-- > 0;) {
    const std::size_t rows = std::min(tile_rows, rows_ - band * tile_rows);
    band_.start_back(band * tile_rows, rows);
    for (std::size_t run = divide_up(band_.tiles(), tiles_in_a_run); run-- > 0;) {
      const std::size_t begin = run * tiles_in_a_run;
      const std::size_t end = std::min(begin + tiles_in_a_run, band_.tiles());
      band_.resume(kept(band) + up.size() + run * rows * degree);
      for (std::size_t tile = begin; tile < end; ++tile) {
        band_.record(tile, kept(band) + tile * width);
      }
      for (std::size_t tile = end; tile-- > begin;) {
        band_.cross_back(tile, &up[tile * width]);
      }
    }
  }
  for (std::size_t lane = 0; lane < pairs.size(); ++lane) {
    results.push_back(std::move(*sums[lane]).finish(kernels[lane]));
  }
}

SkewedSweep::SkewedSweep(const PathPair& pair, std::size_t degree, const Control& control)
    : pair_(pair),
      degree_(degree),
      control_(control),
      bands_(divide_up(pair.x->size(), lane_count * tile_rows)),
      strip_rows_(divide_up(pair.x->size(), lane_count * bands_)),
      blocks_(divide_up(pair.y->size(), tile_columns)) {
  const auto columns = static_cast<double>(pair.y->size());
  const bool is_shared =
      static_cast<double>(pair.x->size()) * columns >= tuning::fewest_shared_cells;
  control_.threads =
      is_shared ? static_cast<unsigned>(std::min<std::size_t>(worker_count(control), bands_)) : 1;
  if (is_shared) {
    const std::size_t per_column = std::clamp<std::size_t>(pair.y->steps->channels(), 20, 48);
    require_memory(columns * static_cast<double>(control_.threads * per_column * sizeof(Lanes)),
                   "the signature kernel of such long paths", "use fewer threads");
  }
}

Band& SkewedSweep::band_of(unsigned worker, Direction direction) {
  if (!workers_[worker]) {
    LaneJobs jobs;
    for (std::size_t lane = 0; lane < lane_count; ++lane) {
      jobs[lane] = {.pair = pair_,
                    .row_offset = lane * strip_rows_,
                    .delay = lane,
                    .sums = sums_ ? &*sums_ : nullptr};
    }
    workers_[worker] = std::make_unique_for_overwrite<Band>();
    workers_[worker]->assign(jobs, degree_, direction);
  }
  return *workers_[worker];
}

std::size_t SkewedSweep::runs() const { return divide_up(blocks_ + lag, tiles_in_a_run); }

Measured SkewedSweep::measure() {
  const double end = sums_ ? 0.3 : 1;
  if (is_small(pair_)) {
    const auto [value, highest] = run(Direction::forward, nullptr, control_.stage(0, end));
    return {value, predicted_gain(pair_, std::max(highest, value))};
  }
  Peaks prefixes(pair_, Direction::forward);
  Peaks suffixes(pair_, Direction::backward);
  try {
    run(Direction::backward, &suffixes, control_.stage(0, end / 2));
    const double value = run(Direction::forward, &prefixes, control_.stage(end / 2, end)).value;
    return {value, measured_gain(pair_, prefixes.grid(), suffixes.grid())};
  } catch (const Overflow&) {
    return {0, {HUGE_VAL, HUGE_VAL, HUGE_VAL}};
  }
}

Estimate SkewedSweep::solve() {
  const auto [value, gain] = measure();
  return estimate(pair_, degree_, value, gain);
}

double SkewedSweep::visit_corners(const CornerVisitor& visitor) {
  visitor_ = &visitor;
  try {
    return run(Direction::forward, nullptr, control_).highest;
  } catch (const Overflow&) {
    throw LimitError("a kernel of two prefixes overflows a double; scale the paths down");
  }
}

SkewedSweep::Outcome SkewedSweep::run(Direction direction, Peaks* peaks, const Control& control) {
  const std::size_t width = this->width();
  const bool keeps = sums_ && direction == Direction::forward;
  std::vector<double> between_bands(blocks_ * width);
  std::vector<Peaks> worker_peaks;
  if (peaks != nullptr) {
    worker_peaks.assign(control.threads, *peaks);
  }
  workers_.clear();
  workers_.resize(control.threads);

  Wavefront front(bands_);
  front.run(control, [&](std::size_t index, unsigned worker) {
    Band& band = band_of(worker, direction);
    band.start(index * lane_count * strip_rows_, strip_rows_);
    EachLane<Peaks> observers{};
    observers.fill(peaks != nullptr ? &worker_peaks[worker] : nullptr);
    BelowEdge below;
    std::fill_n(below.begin(), width, Lanes{});
    for (std::size_t tile = 0; tile < blocks_ + lag; ++tile) {
      if (!front.await(index, std::min(tile + 1, blocks_))) {
        return;
      }
      if (keeps && tile % tiles_in_a_run == 0) {
        std::copy_n(below.data(), width, band.keep_edge(kept_run(index, tile / tiles_in_a_run)));
      }
      if (keeps && tile < blocks_) {
        std::copy_n(&between_bands[tile * width], width, kept_below(index, tile));
      }
      pass_up(below.data(), width, tile < blocks_ ? &between_bands[tile * width] : nullptr);
      band.cross(tile, below.data(), observers);
      for (std::size_t lane = 0; visitor_ != nullptr && lane <= std::min(tile, lag); ++lane) {
        if (tile - lane < blocks_) {
          (*visitor_)(band.corners(), lane, (index * lane_count + lane) * strip_rows_, strip_rows_,
                      (tile - lane) * tile_columns);
        }
      }
      if (tile >= lag) {
        const std::size_t done = tile - lag + 1;
        copy_lane(below.data(), width, lag, &between_bands[(done - 1) * width]);
        if (done % tuning::tiles_between_signals == 0 || done == blocks_) {
          front.publish(index, done);
        }
      }
    }
    if (!std::isfinite(band.highest(lag))) {
      throw Overflow();
    }
  });

  Outcome outcome{
      kernel_at_edge(pair_.y->size(), degree_, [&](std::size_t k) { return between_bands[k]; })};
  for (const Peaks& part : worker_peaks) {
    peaks->merge(part);
  }
  for (const std::unique_ptr<Band>& band : workers_) {
    for (std::size_t lane = 0; band && lane < lane_count; ++lane) {
      outcome.highest = std::max(outcome.highest, band->highest(lane));
    }
  }
  return outcome;
}

void SkewedSweep::record_run(Band& band, std::size_t index, std::size_t run) const {
  BelowEdge below;
  std::copy_n(band.resume(kept_run(index, run)), width(), below.begin());
  const std::size_t end = std::min((run + 1) * tiles_in_a_run, blocks_ + lag);
  for (std::size_t tile = run * tiles_in_a_run; tile < end; ++tile) {
    pass_up(below.data(), width(), tile < blocks_ ? kept_below(index, tile) : nullptr);
    band.record(tile, below.data());
  }
}

PairDerivative SkewedSweep::differentiate() {
  const std::size_t width = this->width();
  const std::size_t run_values = bands_ * runs() * (strip_rows_ * degree_ + width);
  const std::size_t below_values = bands_ * blocks_ * width;
  require_memory(static_cast<double>(run_values * sizeof(Lanes) + below_values * sizeof(double)),
                 "the gradient", "shorten the paths");
  sums_.emplace(pair_, control_.threads);
  kept_runs_.reserve(run_values);
  kept_below_.reserve(below_values);
  const Estimate kernel = solve();
  if (!std::isfinite(kernel.error())) {
    return {kernel, {}, {}};
  }

  std::vector<double> between_bands(blocks_ * width);
  for (std::size_t k = 0; k < between_bands.size(); ++k) {
    between_bands[k] = by_top_edge(k, degree_);
  }
  // The wavefront fixes the order of the sums for each piece, but not for a step cut in several.
  Control control = control_.stage(0.3, 1);
  if (!is_packed(*pair_.x->steps) && pair_.x->size() != pair_.x->steps->size()) {
    control.threads = 1;
  }

  Wavefront front(bands_);
  front.run(control, [&](std::size_t turn, unsigned worker) {
    const std::size_t index = bands_ - 1 - turn;
    Band& band = band_of(worker, Direction::forward);
    band.start_back(index * lane_count * strip_rows_, strip_rows_);
    std::vector<Lanes> up(width);
    for (std::size_t tile = blocks_ + lag; tile-- > 0;) {
      if ((tile + 1) % tiles_in_a_run == 0 || tile + 1 == blocks_ + lag) {
        record_run(band, index, tile / tiles_in_a_run);
      }
      if (!front.await(turn, std::min(blocks_ + lag - tile, blocks_))) {
        return;
      }
      pass_down(up.data(), width, tile >= lag ? &between_bands[(tile - lag) * width] : nullptr);
      band.cross_back(tile, up.data());
      if (tile < blocks_) {
        copy_lane(up.data(), width, 0, &between_bands[tile * width]);
        if (tile % tuning::tiles_between_signals == 0) {
          front.publish(turn, blocks_ - tile);
        }
      }
    }
  });
  return std::move(*sums_).finish(kernel);
}

}  // namespace freesig::sig
