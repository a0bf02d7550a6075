#include "freesig/numerics/chen/sample.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>

#include "freesig/numerics/runtime/divide_up.hpp"
#include "freesig/numerics/runtime/lanes.hpp"
#include "freesig/numerics/runtime/polled_for.hpp"
#include "freesig/numerics/runtime/tuning.hpp"

namespace freesig::chen {
namespace {

/// The most roundings in a term of a dot product, and in one of a derivative.
constexpr double dot_roundings = 300;
constexpr double slope_roundings = 400;

LevelNorms felt(const Problem& problem, const LevelNorms& norms) {
  return problem.spec->level ? norms.up_to(*problem.spec->level) : norms;
}

SignedSide side_of(std::span<const Steps> paths, std::span<const Source> sources,
                   std::span<const long> shifts, const Survey::Side& survey) {
  const std::size_t count = paths.size();
  SignedSide side{paths,
                  std::vector<double>(count, 1),
                  std::vector<Aim>(count),
                  std::vector<Bounds>(count),
                  std::vector<fock::Embedding>(count),
                  std::vector<PathError>(count),
                  {}};
  for (std::size_t k = 0; k < count && !shifts.empty(); ++k) {
    side.units[k] = shifted(1.0, shifts[sources[k].place]);
  }
  side.envelope = 1 / side.units[survey.order.front()] * survey.largest;
  return side;
}

}  // namespace

bool has_two_sides(const Problem& problem) {
  const PairSet& pairs = problem.pairs;
  const bool are_norms = pairs.shape == Shape::paired && pairs.xs.data() == pairs.ys.data() &&
                         problem.output == Output::values;
  return !pairs.is_symmetric() && !are_norms;
}

double path_tolerance(const Problem& problem) {
  // A derivative by a point is the difference of two by steps.
  return problem.accuracy.tolerance / (problem.output == Output::derivative ? 4 : 2);
}

Aim aim_for(const Problem& problem, double spread, LevelNorms partners, double tolerance) {
  // What no true partner feels can still meet what was dropped of it.
  LevelNorms least{.rest = std::sqrt(tolerance / 2)};
  least.at.fill(least.rest);
  partners.raise_to(least);
  partners = felt(problem, partners);
  // An error in a part meets the partners through the rest of its own path, which is guessed.
  const LevelNorms rest = LevelNorms::of_length(0.6 * spread).up_to(15);
  const auto reversed = [](LevelNorms norms) {
    std::ranges::reverse(norms.at);
    return norms;
  };
  Aim aim{.partners = partners,
          .importance = reversed(rest * reversed(partners)),
          .tolerance = tolerance,
          .has_slopes = problem.output == Output::derivative};
  aim.importance.rest = partners.rest * std::exp(0.6 * spread);
  return aim;
}

PathError error_against(const Bounds& path, const LevelNorms& partners) {
  const double rounding = path.rounding.dot(partners);
  return {path.dropped.dot(partners),
          rounding + dot_roundings / 2 * unit_roundoff * path.norms.dot(partners),
          path.dropped_slopes.dot(partners),
          rounding + path.rounding.lifted().dot(partners) +
              slope_roundings * unit_roundoff * path.slopes.dot(partners)};
}

SignedSample::SignedSample(const Problem& problem, const Survey& survey)
    : problem_(problem), survey_(survey) {
  sides_.push_back(side_of(problem.pairs.xs, problem.x_sources, problem.x_shifts, survey.rows));
  if (has_two_sides(problem)) {
    sides_.push_back(
        side_of(problem.pairs.ys, problem.y_sources, problem.y_shifts, survey.columns));
  }
}

bool SignedSample::sign_each(std::span<const Job> jobs, double caution, const Control& control) {
  std::atomic<bool> has_failed = false;
  std::atomic<std::size_t> words = words_;
  const auto keep = [&](const Job& job, Signing& done) {
    if (!done.result && !has_failed) done.result = sign(*done.path, *done.aim);
    if (!done.result ||
        static_cast<double>(words += done.result->whole.signature.entries().size()) >
            tuning::most_held_words) {
      has_failed = true;
      return;
    }
    job.side->bounds[job.path] = done.result->bounds;
    job.side->signatures[job.path].feature = std::move(done.result->whole.signature);
  };
  const bool fills_lanes = survey_.fills_lanes && caution <= 32;
  const std::size_t batch = fills_lanes ? Lanes::count : 1;
  polled_for(divide_up(jobs.size(), batch), control, [&](std::size_t index, unsigned /*worker*/) {
    const auto group = jobs.subspan(index * batch, std::min(batch, jobs.size() - index * batch));
    std::vector<Signing> signings;
    signings.reserve(group.size());
    for (const auto& [side, path] : group) {
      Aim& aim = side->aims[path] = aim_for(problem_, surveyed(*side).spreads[path],
                                            other(*side).envelope, path_tolerance(problem_));
      aim.importance = caution * aim.importance;
      aim.tolerance *= side->units[path] / (1 + std::log2(caution) / 4);
      aim.most_seconds = survey_.most_seconds;
      signings.push_back({&side->paths[path], &aim});
    }
    if (fills_lanes && !has_failed) sign_in_lanes(signings);
    for (std::size_t k = 0; k < group.size(); ++k) keep(group[k], signings[k]);
  });
  words_ = words;
  return !has_failed;
}

bool SignedSample::sign_wave(std::span<const Job> jobs, double caution, const Control& control) {
  if (!sign_each(jobs, caution, control)) return false;
  for (SignedSide& side : sides_) {
    side.envelope = {};
    for (std::size_t k = 0; k < side.paths.size(); ++k) {
      side.envelope.raise_to(1 / side.units[k] * side.bounds[k].reach());
    }
    side.envelope = felt(problem_, side.envelope);
  }
  return true;
}

bool SignedSample::sign_against_mean(
    double caution, const Control& control,
    const std::function<void(std::span<const std::size_t>)>& take) {
  SignedSide& side = rows();
  const std::span<const std::size_t> order = survey_.rows.order;
  const auto share = [&](std::size_t count) {
    return static_cast<double>(count) / static_cast<double>(order.size());
  };
  LevelNorms so_far;
  for (std::size_t first = 0; first < order.size();) {
    const std::size_t count = std::clamp(first, Lanes::count, tuning::most_signed_for_a_mean);
    const auto batch = order.subspan(first, std::min(count, order.size() - first));
    std::vector<Job> jobs(batch.size());
    std::ranges::transform(batch, jobs.begin(), [&](std::size_t path) { return Job{&side, path}; });
    words_ = 0;
    if (!sign_each(jobs, caution, control.stage(share(first), share(first + batch.size()))))
      return false;
    LevelNorms sum;
    for (const std::size_t path : batch) sum += side.bounds[path].reach();
    first += batch.size();
    // The paths to come are taken to be like these.
    so_far += share(1) * sum;
    side.envelope = so_far + (1 - share(first)) / static_cast<double>(batch.size()) * sum;
    take(batch);
  }
  return true;
}

std::vector<SignedSample::Job> SignedSample::measure_errors() {
  std::vector<Job> coarse;
  excess_ = 0;
  for (SignedSide& side : sides_) {
    for (std::size_t k = 0; k < side.paths.size(); ++k) {
      const PathError& error = side.errors[k] =
          error_against(side.bounds[k], 1 / side.units[k] * other(side).envelope);
      const double excess =
          std::max(error.truncation, error.slope_truncation) / path_tolerance(problem_);
      excess_ = std::max(excess_, excess);
      if (!(excess <= 1)) {
        coarse.push_back({&side, k});
      }
    }
  }
  return coarse;
}

bool SignedSample::sign_all(const Control& control) {
  // The largest paths go first, so that the others aim at nearly the true envelope.
  std::vector<Job> first;
  std::vector<Job> rest;
  for (SignedSide& side : sides_) {
    const auto& order = surveyed(side).order;
    for (std::size_t k = 0; k < order.size(); ++k) {
      (k < Lanes::count * (1 + order.size() / 128) ? first : rest).push_back({&side, order[k]});
    }
  }
  const double share = rest.empty() ? 1 : 0.2;
  if (!sign_wave(first, 1, control.stage(0, share)) ||
      !sign_wave(rest, 1, control.stage(share, 1))) {
    return false;
  }
  double caution = 1;
  for (int round = 0; round < 3; ++round) {
    const std::vector<Job> coarse = measure_errors();
    if (coarse.empty()) {
      return true;
    }
    // After a gross miss the envelopes are mostly error, and aiming at them would cost levels.
    const bool is_gross = excess_ > 8;
    for (std::size_t k = 0; is_gross && k < sides_.size(); ++k) {
      SignedSide& side = sides_[k];
      side.envelope = 1 / side.units[surveyed(side).order[0]] * surveyed(side).largest;
      for (std::size_t path = 0; path < side.paths.size(); ++path) {
        side.envelope.raise_to(1 / side.units[path] * side.bounds[path].norms);
      }
    }
    caution *= std::clamp(4 * excess_, 2.0, 4096.0);
    if (!sign_wave(coarse, caution, control.stage(1, 1))) {
      return false;
    }
  }
  return measure_errors().empty();
}

}  // namespace freesig::chen
