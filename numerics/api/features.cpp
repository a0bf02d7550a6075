#include "freesig/numerics/features.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>

#include "freesig/core/error.hpp"
#include "freesig/core/limits.hpp"
#include "freesig/numerics/api/sample.hpp"
#include "freesig/numerics/chen/sample.hpp"
#include "freesig/numerics/fock/plan.hpp"
#include "freesig/numerics/geometry/transforms.hpp"
#include "freesig/numerics/runtime/divide_up.hpp"
#include "freesig/numerics/runtime/lanes.hpp"
#include "freesig/numerics/runtime/polled_for.hpp"
#include "freesig/numerics/runtime/product.hpp"
#include "freesig/numerics/runtime/tuning.hpp"

namespace freesig {
namespace {

void require_rows(Paths xs, const KernelSpec& spec, const Control& control) {
  require_consistent(spec);
  require_cpu(spec.accelerator, "signatures and features");
  if (spec.rbf_sigma) {
    throw InputError("a lift has infinitely many channels, so it has no signatures or features");
  }
  check_samples(xs, xs, spec, control);
}

/// `tensors` are held at once.
std::size_t checked_words(std::size_t channels, int level, double tensors) {
  const double words = chen::word_count(channels, level);
  require_memory(tensors * words * sizeof(double), "the signatures", "lower the level");
  return static_cast<std::size_t>(words);
}

int checked_level(Paths xs, const KernelSpec& spec, const Control& control) {
  require_rows(xs, spec, control);
  if (!spec.level) {
    throw InputError("a signature needs a level");
  }
  return *spec.level;
}

void require_finite_entries(std::span<const double> entries, const char* what) {
  if (!are_finite(entries)) {
    throw LimitError(fmt::format("{} overflows a double; scale the paths down", what));
  }
}

/// Sets `steps` to those of a path.
using StepsOf = std::function<void(std::size_t path, std::vector<double>& steps)>;

Matrix<double> signature_rows(std::size_t count, std::size_t channels, int level,
                              const StepsOf& steps_of, const Control& control) {
  Matrix<double> rows(count, checked_words(channels, level, static_cast<double>(count)));
  const std::size_t batch = rows.columns() > tuning::most_words_in_lanes ? 1 : Lanes::count;
  std::vector<std::array<std::vector<double>, Lanes::count>> scratch(worker_count(control));
  polled_for(divide_up(count, batch), control, [&](std::size_t index, unsigned worker) {
    const std::size_t first = index * batch;
    const std::size_t size = std::min(batch, count - first);
    std::array<std::span<const double>, Lanes::count> paths;
    for (std::size_t k = 0; k < size; ++k) {
      steps_of(first + k, scratch[worker][k]);
      paths[k] = scratch[worker][k];
    }
    const std::span<double> part(&rows(first, 0), size * rows.columns());
    chen::set_to_signatures(std::span(paths).first(size), channels, level, part);
    require_finite_entries(part, "a signature");
  });
  return rows;
}

std::vector<fock::Embedding> signature_features(const Problem& problem, const Control& control) {
  if (const std::optional<chen::Survey> survey = chen::survey(problem, HUGE_VAL)) {
    chen::SignedSample sample(problem, *survey);
    const auto is_accurate = [&](const chen::PathError& error) {
      return 2 * (error.truncation + error.rounding) <= problem.accuracy.limit;
    };
    if (sample.sign_all(control) && std::ranges::all_of(sample.rows().errors, is_accurate)) {
      return std::move(sample.rows().signatures);
    }
  }
  throw LimitError(
      "these paths need too high a level of their signatures; scale them down, raise the tolerance "
      "or give a level");
}

std::vector<fock::Embedding> fock_features(const Problem& problem, const Control& control) {
  if (problem.spec->level) {
    throw InputError("the Schwinger-Dyson kernel cut at a level is no dot product of features");
  }
  const fock::FeaturePlan plan =
      fock::require_plan({Output::values, problem.pairs, problem.accuracy.tolerance}, control);
  const std::size_t count = problem.pairs.xs.size();
  require_memory(plan.cost.bytes + 2 * plan.feature_bytes * static_cast<double>(count),
                 "the features", "raise the tolerance");
  std::vector<fock::Embedding> rows(count);
  polled_for(count, {std::min(worker_count(control), plan.embedding_threads), control.progress},
             [&](std::size_t k, unsigned /*worker*/) {
               rows[k] = plan.rows.trees[k].embed(plan.rows.partners);
               if (2 * (rows[k].truncation + rows[k].rounding) > problem.accuracy.limit) {
                 throw LimitError("these paths are too long for that tolerance; raise it");
               }
             });
  return rows;
}

std::vector<fock::Embedding> embeddings(const Problem& problem, const Control& control) {
  switch (problem.spec->kind) {
    case Kind::sd:
      return fock_features(problem, control);
    case Kind::sig:
      return signature_features(problem, control);
  }
  return {};
}

}  // namespace

Matrix<double> signatures(Paths xs, const KernelSpec& spec, const Control& control) {
  const int level = checked_level(xs, spec, control);
  const auto steps_of = [&](std::size_t k, std::vector<double>& steps) {
    const Steps path(xs[k], spec);
    steps.assign(path.increments().entries().begin(), path.increments().entries().end());
  };
  return signature_rows(xs.size(), TransformLayout(xs[0], spec).columns(), level, steps_of,
                        control);
}

Matrix<double> signatures(std::span<const double> array, std::size_t points, std::size_t channels,
                          int level, const Control& control) {
  require_consistent({.level = level});
  if (array.empty() || points == 0 || channels == 0 || array.size() % points != 0 ||
      array.size() / points % channels != 0) {
    throw InputError(fmt::format("{} numbers are not one or more paths of {} points in {} channels",
                                 array.size(), points, channels));
  }
  const auto steps_of = [&](std::size_t k, std::vector<double>& steps) {
    const std::span<const double> path = array.subspan(k * points * channels, points * channels);
    if (!are_finite(path)) {
      throw InputError(fmt::format("path {} holds a value that is not finite", k));
    }
    steps.resize(path.size() - channels);
    std::transform(path.data() + channels, path.data() + path.size(), path.data(), steps.data(),
                   std::minus<>());
  };
  return signature_rows(array.size() / points / channels, channels, level, steps_of, control);
}

std::vector<Matrix<double>> signatures_gradient(Paths xs, const Matrix<double>& weights,
                                                const KernelSpec& spec, const Control& control) {
  const int level = checked_level(xs, spec, control);
  // A thread holds a few tensors for each halving of a long path.
  const std::size_t words = checked_words(
      TransformLayout(xs[0], spec).columns(), level,
      static_cast<double>(std::min<std::size_t>(worker_count(control), xs.size())) * 4 *
          std::log2(2 + std::ranges::max_element(xs, {}, &Path::points)->points() / 32));
  if (weights.rows() != xs.size() || weights.columns() != words) {
    throw InputError(fmt::format("the weights are {} x {}, but the signatures are {} x {}",
                                 weights.rows(), weights.columns(), xs.size(), words));
  }
  if (!are_finite(weights.entries())) {
    throw InputError("the weights hold a value that is not finite");
  }
  std::vector<Matrix<double>> gradients(xs.size());
  polled_for(xs.size(), control, [&](std::size_t k, unsigned /*worker*/) {
    const Steps path(xs[k], spec, Merging::none);
    chen::Feature partner(path.channels(), level);
    std::ranges::copy(weights.row(k), partner.entries().begin());
    gradients[k] = Matrix<double>(xs[k].points(), xs[k].channels());
    add_weighted(gradients[k], spec.scale.to_double(),
                 TransformLayout(xs[k], spec)
                     .gather(by_points(path, chen::differentiate(path.increments(), partner))));
    require_finite_entries(gradients[k].entries(), "the gradient");
  });
  return gradients;
}

Matrix<double> features(Paths xs, const KernelSpec& spec, double tolerance, std::size_t width,
                        const Control& control) {
  require_valid(spec, tolerance);
  require_rows(xs, spec, control);
  const Sample sample(xs, "X", spec);
  const std::vector<fock::Embedding> found =
      embeddings(pose(sample, sample, spec, Accuracy::promised(tolerance)), control);
  for (std::size_t k = 0, given = width; given == 0 && k < found.size(); ++k) {
    width = std::max(width, found[k].feature.entries().size());
  }
  require_memory(static_cast<double>(xs.size()) * static_cast<double>(width) * sizeof(double),
                 "the features", "raise the tolerance");
  Matrix<double> rows(xs.size(), width);
  for (std::size_t k = 0; k < found.size(); ++k) {
    const std::span<const double> entries = found[k].feature.entries();
    std::copy_n(entries.begin(), std::min(width, entries.size()), rows.row(k).begin());
  }
  return rows;
}

}  // namespace freesig
