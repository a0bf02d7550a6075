#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "freesig/numerics/fock/feature_algebra.hpp"
#include "freesig/numerics/fock/plan.hpp"
#include "freesig/numerics/runtime/polled_for.hpp"

namespace freesig::fock {
namespace {

/// The paths that are differentiated, against the other side of the matrix.
class SideAdjoint {
 public:
  SideAdjoint(const PairSet& pairs, const FeaturePlan& plan, bool of_rows)
      : pairs_(pairs), plan_(plan), of_rows_(of_rows) {}

  [[nodiscard]] const SurveyedPaths& side() const { return of_rows_ ? plan_.rows : plan_.columns; }
  [[nodiscard]] std::size_t size() const { return side().trees.size(); }

  /// Computes the features of the block that starts at this path, unless they are held.
  void hold(std::size_t first, const Control& control) {
    if (first == first_held_ && !held_.empty()) return;
    first_held_ = first;
    held_.assign(std::min(plan_.block_size, size() - first), {});
    polled_for(held_.size(), control, [&](std::size_t k, unsigned /*worker*/) {
      held_[k] = side().trees[first + k].embed(side().partners,
                                               plan_.keeps_parts ? Keep::both : Keep::whole);
    });
  }

  /// Differentiates by `count` paths from `first` on, and adds their part of the sum.
  void solve(std::size_t first, std::size_t count, SideAdjoint& other, GramDerivative& result,
             const Control& control) {
    std::vector<double> masses(count);
    for (std::size_t k = 0; k < count; ++k) {
      for (std::size_t j = 0; j < other.size(); ++j) masses[k] += std::abs(weight(first + k, j));
    }
    std::vector<Feature> partners(count);
    const Control waiting = control.stage(0, 0);
    for (std::size_t j = 0; j < other.size(); j += plan_.block_size) {
      other.hold(j, waiting);
      Matrix<double> shares(count, other.held_.size());
      for (std::size_t k = 0; k < count; ++k) {
        for (std::size_t n = 0; n < shares.columns() && masses[k] > 0; ++n) {
          shares(k, n) = weight(first + k, j + n) / masses[k];
        }
      }
      add_mixtures(shares, other.held_, partners, waiting);
    }

    std::vector<Estimate> sums(count);
    polled_for(count, control, [&](std::size_t k, unsigned /*worker*/) {
      if (masses[k] == 0) return;
      const std::size_t i = first + k;
      const PathTree& tree = side().trees[i];
      const bool is_held = i >= first_held_ && i - first_held_ < held_.size();
      const Embedding again = is_held && plan_.keeps_parts
                                  ? Embedding{}
                                  : tree.embed(side().partners, is_held ? Keep::parts : Keep::both);
      const Embedding& whole = is_held ? held_[i - first_held_] : again;
      // Each pair is met from both of its paths, which have a half of its value and their own
      // errors.
      sums[k] = {whole.feature.dot(partners[k]) / 2, whole.truncation, whole.rounding};
      add_weighted((of_rows_ ? result.xs : result.ys)[i], masses[k],
                   tree.differentiate((of_rows_ ? pairs_.xs : pairs_.ys)[i],
                                      (again.parts.empty() ? whole : again).parts, partners[k]));
    });
    for (std::size_t k = 0; k < count; ++k) add_weighted(result.sum, masses[k], sums[k]);
  }

 private:
  [[nodiscard]] double weight(std::size_t i, std::size_t j) const {
    if (pairs_.is_symmetric() && i == j) return 0;
    return of_rows_ ? pairs_.weight({i, j}) : pairs_.weight({j, i});
  }

  const PairSet& pairs_;
  const FeaturePlan& plan_;
  bool of_rows_;
  std::size_t first_held_ = 0;
  std::vector<Embedding> held_;
};

}  // namespace

GramDerivative differentiate(const PairSet& pairs, const FeaturePlan& plan,
                             const Control& control) {
  require_room(plan);
  GramDerivative result(pairs);
  SideAdjoint rows(pairs, plan, true);
  SideAdjoint columns(pairs, plan, false);
  const Control limited{std::min(worker_count(control), plan.embedding_threads), control.progress};
  constexpr double first_features = 0.3;
  rows.hold(0, limited.stage(0, first_features / 2));
  columns.hold(0, limited.stage(first_features / 2, first_features));

  const double each = (1 - first_features) / static_cast<double>(rows.size() + columns.size());
  double done = first_features;
  for (auto [side, other] :
       {std::pair(&rows, pairs.is_symmetric() ? &rows : &columns), std::pair(&columns, &rows)}) {
    for (std::size_t first = 0; first < side->size(); first += plan.partner_block_size) {
      const std::size_t count = std::min(plan.partner_block_size, side->size() - first);
      const double from =
          std::exchange(done, std::min(1.0, done + each * static_cast<double>(count)));
      side->solve(first, count, *other, result, limited.stage(from, done));
    }
  }
  return result;
}

}  // namespace freesig::fock
