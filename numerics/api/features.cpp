#include "freesig/numerics/features.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "freesig/core/error.hpp"
#include "freesig/core/limits.hpp"
#include "freesig/numerics/api/sample.hpp"
#include "freesig/numerics/chen/sample.hpp"
#include "freesig/numerics/fock/plan.hpp"
#include "freesig/numerics/geometry/transforms.hpp"
#include "freesig/numerics/runtime/polled_for.hpp"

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

std::size_t signature_words(Paths xs, const KernelSpec& spec, const Control& control) {
  require_rows(xs, spec, control);
  if (!spec.level) {
    throw InputError("a signature needs a level");
  }
  const double words = chen::word_count(TransformLayout(xs[0], spec).columns(), *spec.level);
  // A thread holds one tensor for each halving of a long path.
  const double held = static_cast<double>(std::min<std::size_t>(worker_count(control), xs.size())) *
                      std::log2(4 + std::ranges::max(xs, {}, &Path::points).points() / 16);
  require_memory((static_cast<double>(xs.size()) + held) * words * sizeof(double), "the signatures",
                 "lower the level");
  return static_cast<std::size_t>(words);
}

void require_finite_entries(std::span<const double> entries, const char* what) {
  // An infinity or a NaN fails the comparison. Counting, unlike searching, is done in vectors.
  if (std::ranges::count_if(entries, [](double e) { return !(std::abs(e) < HUGE_VAL); }) > 0) {
    throw LimitError(fmt::format("{} overflows a double; scale the paths down", what));
  }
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
  Matrix<double> rows(xs.size(), signature_words(xs, spec, control));
  polled_for(xs.size(), control, [&](std::size_t k, unsigned /*worker*/) {
    const chen::Feature signature =
        chen::signature_to(Steps(xs[k], spec).increments(), spec.level.value_or(0));
    require_finite_entries(signature.entries(), "a signature");
    std::ranges::copy(signature.entries(), rows.row(k).begin());
  });
  return rows;
}

std::vector<Matrix<double>> signatures_gradient(Paths xs, const Matrix<double>& weights,
                                                const KernelSpec& spec, const Control& control) {
  const std::size_t words = signature_words(xs, spec, control);
  if (weights.rows() != xs.size() || weights.columns() != words) {
    throw InputError(fmt::format("the weights are {} x {}, but the signatures are {} x {}",
                                 weights.rows(), weights.columns(), xs.size(), words));
  }
  if (!std::ranges::all_of(weights.entries(), [](double w) { return std::isfinite(w); })) {
    throw InputError("the weights hold a value that is not finite");
  }
  std::vector<Matrix<double>> gradients(xs.size());
  polled_for(xs.size(), control, [&](std::size_t k, unsigned /*worker*/) {
    const Steps path(xs[k], spec, Merging::none);
    chen::Feature partner(path.channels(), spec.level.value_or(0));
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
