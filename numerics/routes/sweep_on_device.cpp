#include <algorithm>
#include <utility>

#include "freesig/numerics/device/geometry.hpp"
#include "freesig/numerics/sig/peaks.hpp"
#include "freesig/numerics/sig/solver.hpp"

namespace freesig::routes {
namespace {

/// Adds the path, and then the same path backwards.
void append_both_ways(device::SignatureJob& job, const sig::CutPath& path) {
  const std::size_t first = append(job.geometry, *path.steps);
  const std::vector<double> shares = sig::length_shares(path);
  std::vector<device::SignaturePiece> forwards;
  std::vector<device::SignaturePiece> backwards;
  for (std::size_t k = 0; k < path.size(); ++k) {
    const sig::Piece& piece = path.pieces[k];
    forwards.push_back({{first + piece.step, piece.fraction}, shares[k + 1]});
    backwards.push_back({{first + piece.step, -piece.fraction}, shares[k]});
  }
  std::ranges::reverse(backwards);
  job.paths.push_back(std::move(forwards));
  job.paths.push_back(std::move(backwards));
}

/// Reads the next grid of peaks.
Matrix<double> take_grid(const double*& source, std::size_t bins) {
  Matrix<double> grid(bins, bins);
  std::copy_n(std::exchange(source, source + bins * bins), bins * bins, grid.data());
  return grid;
}

void fill_on_device(const Problem& problem, const sig::SweepPlan& plan, const Schedule& entries,
                    const Control& control, Matrix<Estimate>& table) {
  constexpr std::size_t most_bins_in_a_job = std::size_t{1} << 24;
  const bool symmetric = plan.ys.empty();
  device::Job any = device::SignatureJob{};
  auto& job = std::get<device::SignatureJob>(any);
  job.degree = plan.degree;
  for (const auto* side : {&plan.xs, &plan.ys}) {
    for (const sig::CutPath& path : *side) {
      append_both_ways(job, path);
    }
  }
  const auto pair_of = [&](std::size_t k) { return plan.pair(entries[k]); };

  for (std::size_t begin = 0, end = 0; begin < entries.size(); begin = end) {
    // The pairs that are not small are also run backwards, after all the forward ones.
    std::vector<device::SignaturePair> backwards;
    job.pairs.clear();
    for (std::size_t held = 0; end < entries.size() && held < most_bins_in_a_job; ++end) {
      const std::size_t bins = sig::is_small(pair_of(end)) ? 1 : sig::bin_count(pair_of(end));
      const std::size_t x = 2 * entries[end].row;
      const std::size_t y = 2 * (entries[end].column + (symmetric ? 0 : plan.xs.size()));
      job.pairs.push_back({{x, y}, bins});
      if (bins > 1) {
        backwards.push_back({{x + 1, y + 1}, bins});
      }
      held += bins * bins;
    }
    job.pairs.insert(job.pairs.end(), backwards.begin(), backwards.end());
    const auto total = static_cast<double>(entries.size());
    const Control part =
        control.stage(static_cast<double>(begin) / total, static_cast<double>(end) / total);
    const std::vector<double> values = problem.spec->accelerator->run(any, part.progress);

    const double* prefixes = values.data() + job.pairs.size();
    const double* suffixes = prefixes;
    for (std::size_t k = 0; k < end - begin; ++k) {
      suffixes += job.pairs[k].bins * job.pairs[k].bins;
    }
    for (std::size_t k = begin; k < end; ++k) {
      const std::size_t bins = job.pairs[k - begin].bins;
      const double value = values[k - begin];
      const Matrix<double> peaks = take_grid(prefixes, bins);
      const sig::Gain gain = bins == 1
                                 ? sig::predicted_gain(pair_of(k), std::max(peaks(0, 0), value))
                                 : sig::measured_gain(pair_of(k), peaks, take_grid(suffixes, bins));
      problem.pairs.put(table, entries[k], sig::estimate(pair_of(k), plan.degree, value, gain));
    }
  }
}

// A device is asked for, never chosen, so its price is the CPU's.
Offer price_sweep_on_device(const Problem& problem, double /*budget*/, const Control& /*control*/) {
  return sig::price(problem, fill_on_device);
}

}  // namespace

extern const Route sweep_on_device{"sweep on the device", price_sweep_on_device, Rung::doubles,
                                   Method::sweep, true};

}  // namespace freesig::routes
