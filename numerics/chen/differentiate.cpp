#include <algorithm>
#include <cmath>
#include <vector>

#include "freesig/numerics/chen/solver.hpp"
#include "freesig/numerics/fock/feature_algebra.hpp"
#include "freesig/numerics/problem/route.hpp"
#include "freesig/numerics/runtime/polled_for.hpp"

namespace freesig::chen {
namespace {

/// The most that a side's paths add to the error of a pair's derivative by a step.
double worst_error(const SignedSide& side) {
  double worst = 0;
  for (const PathError& error : side.errors) {
    worst = std::max(worst, std::max(error.truncation, error.slope_truncation) +
                                std::max(error.rounding, error.slope_rounding));
  }
  return worst;
}

/// Differentiates by the paths of one side, and adds its half of the sum.
void differentiate_side(const PairSet& pairs, const SignedSide& side, const SignedSide& other,
                        bool of_rows, double pair_error, GramDerivative& result,
                        const Control& control) {
  const std::size_t count = side.paths.size();
  const bool is_paired = pairs.shape == Shape::paired;
  std::vector<double> masses(count);
  Matrix<double> shares(count, is_paired ? 1 : other.paths.size());
  for (std::size_t i = 0; i < count; ++i) {
    for (std::size_t n = 0; n < shares.columns(); ++n) {
      const std::size_t j = is_paired ? i : n;
      const double weight = pairs.weight(of_rows ? Pair{i, j} : Pair{j, i}) *
                            (pairs.is_symmetric() && i == j ? 2 : 1);
      masses[i] += std::abs(weight);
      shares(i, n) = weight / side.units[i] / other.units[j];
    }
  }
  std::vector<Feature> partners(count);
  if (!is_paired) {
    fock::add_mixtures(shares, other.signatures, partners, control.stage(0, 0.3));
  }
  std::vector<Estimate> sums(count);
  polled_for(count, control.stage(0.3, 1), [&](std::size_t i, unsigned /*worker*/) {
    if (masses[i] == 0) return;
    if (is_paired) partners[i].add(shares(i, 0), other.signatures[i].feature);
    const Feature& own = side.signatures[i].feature;
    // Mixing adds a rounding for each partner, or for each run of them.
    const double mixing = std::min<double>(shares.columns(), 300) * unit_roundoff *
                          side.bounds[i].norms.dot(other.envelope) / side.units[i];
    sums[i] = {own.dot(partners[i]) / 2, masses[i] * side.errors[i].truncation,
               masses[i] * (side.errors[i].rounding + mixing)};
    Feature partner = std::move(partners[i]);
    partner.rise_to(own);
    partner = partner.cut_at(own.level());
    Aim aim = side.aims[i];
    aim.keeps_parts = true;
    (of_rows ? result.xs : result.ys)[i] =
        differentiate(side.paths[i].increments(), sign(side.paths[i], aim).value().whole, partner);
  });
  for (std::size_t i = 0; i < count; ++i) {
    add_weighted(result.sum, 1, sums[i]);
    result.error = std::max(result.error, masses[i] * pair_error);
    result.steepest =
        std::max(result.steepest, 2 * side.bounds[i].slopes.dot(other.envelope) / side.units[i]);
  }
}

}  // namespace

Solution differentiate(const Problem& problem, SignedSample& sample, const Control& control) {
  // A point's derivative is the difference of two steps'.
  const double pair_error = 2 * (worst_error(sample.rows()) + worst_error(sample.columns()));
  if (!(pair_error <= problem.accuracy.limit)) {
    return unsolved(problem);
  }
  const PairSet& pairs = problem.pairs;
  Solution solution{.derivative = GramDerivative(pairs)};
  const double middle = pairs.is_symmetric() ? 1 : 0.5;
  differentiate_side(pairs, sample.rows(), sample.columns(), true, pair_error, solution.derivative,
                     control.stage(0, middle));
  if (!pairs.is_symmetric()) {
    differentiate_side(pairs, sample.columns(), sample.rows(), false, pair_error,
                       solution.derivative, control.stage(middle, 1));
  }
  return solution;
}

}  // namespace freesig::chen
