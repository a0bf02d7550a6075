#include "freesig/numerics/offload/offload.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "freesig/numerics/sd/planned_path.hpp"
#include "freesig/numerics/sig/peaks.hpp"

namespace freesig::offload {
namespace {

device::Coefficients flattened(const std::vector<double>& values) {
  device::Coefficients result{{}, values.size()};
  std::ranges::copy(values, result.values.begin());
  return result;
}

void append_chain(device::DiagramJob& job, const Steps& path, const sd::Chain<double>& chain) {
  const std::size_t first = append(job.geometry, path);
  std::vector<device::FlatVertex>& flat = job.chains.emplace_back();
  for (std::size_t i = 0; i < chain.size(); ++i) {
    const sd::Vertex<double>& vertex = chain[i];
    flat.push_back({{first + vertex.step, vertex.direction},
                    vertex.constant,
                    flattened(vertex.weights),
                    flattened(vertex.feedback)});
  }
}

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

}  // namespace

std::size_t append(device::Geometry& geometry, const Steps& path) {
  geometry.channels = std::max({geometry.channels, path.channels(), std::size_t{1}});
  const std::size_t first = geometry.increments.size() / geometry.channels;
  const std::span<const double> increments = path.increments().entries();
  geometry.increments.insert(geometry.increments.end(), increments.begin(), increments.end());
  for (std::size_t i = 0; !path.is_linear() && i < path.size(); ++i) {
    for (std::size_t c = 0; c < path.channels(); ++c) {
      geometry.start_high.push_back(path.points_high()(c, i));
      geometry.start_low.push_back(path.points_low()(c, i));
    }
  }
  return first;
}

void append_pair(device::SchemeJob& job, const Steps& x, const Steps& y, int refinement) {
  const std::size_t parts = std::size_t{1} << refinement;
  const double scale = std::ldexp(1.0, -refinement);
  const std::size_t x_first = append(job.geometry, x);
  const std::size_t y_first = append(job.geometry, y);
  std::vector<device::Leg>& legs = job.paths.emplace_back();
  for (std::size_t k = 0; k < x.size(); ++k) {
    legs.insert(legs.end(), parts, {x_first + k, scale});
  }
  for (std::size_t k = y.size(); k-- > 0;) {
    legs.insert(legs.end(), parts, {y_first + k, -scale});
  }
}

Matrix<Estimate> sd_gram(Accelerator& accelerator, const PairSet& pairs, double tolerance,
                         const Control& control) {
  const std::span<const Steps> xs = pairs.xs;
  const std::span<const Steps> columns = pairs.ys;
  const std::span<const Steps> ys = columns.first(pairs.is_symmetric() ? 0 : columns.size());
  std::vector<sd::PlannedPath> plans(xs.size() + ys.size());
  parallel_for(plans.size(), control.stage(0, 0), [&](std::size_t k, unsigned) {
    plans[k] = sd::PlannedPath(k < xs.size() ? xs[k] : ys[k - xs.size()], tolerance);
  });
  const std::span<const sd::PlannedPath> column_plans = std::span(plans).last(columns.size());

  device::DiagramJob job;
  for (std::size_t i = 0; i < xs.size(); ++i) {
    append_chain(job, xs[i], plans[i].chain);
  }
  for (std::size_t j = 0; j < columns.size(); ++j) {
    append_chain(job, columns[j], column_plans[j].chain.reversed());
  }
  for (std::size_t k = 0; k < pairs.size(); ++k) {
    job.pairs.push_back({pairs[k].row, xs.size() + pairs[k].column});
  }
  const std::vector<double> values = accelerator.run(std::move(job), control.progress);
  Matrix<Estimate> table = pairs.table<Estimate>();
  for (std::size_t k = 0; k < pairs.size(); ++k) {
    const Pair pair = pairs[k];
    pairs.put(table, pair, sd::with_error(values[k], plans[pair.row], column_plans[pair.column]));
  }
  return table;
}

void fill_signature_gram(const Problem& problem, const sig::Plan& plan, const Schedule& entries,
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

Draws develop(const Steps& x, const Steps& y, const Sampling& sampling, const Control& control) {
  device::DevelopmentJob job{{}, x.size(), sampling.ensemble, sampling.samples, sampling.seed};
  append(job.geometry, x);
  append(job.geometry, y);
  const std::vector<double> parts = sampling.accelerator->run(std::move(job), control.progress);
  std::vector<std::complex<double>> traces;
  for (std::size_t k = 0; k + 1 < parts.size(); k += 2) {
    traces.emplace_back(parts[k], parts[k + 1]);
  }
  return {std::move(traces), parts.back()};
}

}  // namespace freesig::offload
