#include "freesig/numerics/fock/profile.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include "freesig/numerics/runtime/tuning.hpp"

namespace freesig::fock {
namespace {

constexpr int merit_bins = 96;

double importance_at(ProfileView importance, std::size_t level) {
  return level < importance.size() ? importance[level] : 1;
}

/// About -log2(merit), clamped: the higher the bin, the sooner a term is dropped.
int merit_bin(double merit) {
  const auto biased_exponent = static_cast<int>(std::bit_cast<std::uint64_t>(merit) >> 52U);
  return std::clamp(1023 - biased_exponent, 0, merit_bins - 1);
}

template <class Visit>
void for_each_term(ProfileView left, ProfileView right, const Visit& visit) {
  for (int i = 0; i < static_cast<int>(left.size()); ++i) {
    for (int j = 0; j < static_cast<int>(right.size()); ++j) {
      const double norm = left[i] * right[j];
      for (int k = 0; k <= std::min(i, j); ++k) visit(Term{i - k, k, j - k}, norm);
    }
  }
}

}  // namespace

void raise_to(Profile& largest, ProfileView other) {
  largest.resize(std::max(largest.size(), other.size()));
  for (std::size_t m = 0; m < other.size(); ++m) largest[m] = std::max(largest[m], other[m]);
}

void add_product_bound(Profile& sum, ProfileView left, ProfileView right) {
  if (left.empty() || right.empty()) return;
  sum.resize(std::max(sum.size(), left.size() + right.size() - 1));
  // After the pass for a, diagonal[b] is the sum over k of left[a + k] right[k + b].
  Profile diagonal(right.size() + 1);
  for (std::size_t a = left.size(); a-- > 0;) {
    for (std::size_t b = 0; b < right.size(); ++b) {
      diagonal[b] = left[a] * right[b] + diagonal[b + 1];
      sum[a + b] += diagonal[b];
    }
  }
}

Profile factor_importance(ProfileView product_importance, ProfileView other, std::size_t levels) {
  // The trace is cyclic, so the cofactor just joins the rest of the loop, which is unitary.
  Profile importance;
  add_product_bound(importance, product_importance, other);
  importance.resize(levels, 1);
  for (double& entry : importance) entry = std::min(entry, 1.0);
  return importance;
}

double weighted_sum(ProfileView profile, ProfileView importance) {
  double sum = 0;
  for (std::size_t m = 0; m < profile.size(); ++m) sum += profile[m] * importance_at(importance, m);
  return sum;
}

Selection select_terms(ProfileView left, ProfileView right, ProfileView importance, double budget,
                       std::size_t channels, int max_level) {
  const std::size_t levels = left.size() + right.size() - 1;
  std::vector<double> words(levels, 1);
  for (std::size_t m = 1; m < levels; ++m) words[m] = words[m - 1] * static_cast<double>(channels);
  const auto flops = [&](Term term) {
    return tuning::flops_per_term +
           words[term.left + term.right] * (tuning::flops_per_output + 2 * words[term.contracted]);
  };
  const auto harm = [&](Term term, double norm) {
    return norm * importance_at(importance, term.left + term.right);
  };
  const auto bin = [&](Term term, double norm) {
    return merit_bin(harm(term, norm) / (budget * flops(term)));
  };

  std::array<double, merit_bins> harm_by_bin{};
  for_each_term(left, right, [&](Term term, double norm) {
    if (term.left + term.right <= max_level) harm_by_bin[bin(term, norm)] += harm(term, norm);
  });
  int first_dropped_bin = merit_bins;
  for (double spent = 0; first_dropped_bin > 0; --first_dropped_bin) {
    spent += harm_by_bin[first_dropped_bin - 1];
    if (spent > budget) break;
  }

  Selection selection;
  selection.dropped.resize(levels);
  selection.kept.reserve(left.size() * right.size());
  for_each_term(left, right, [&](Term term, double norm) {
    const int level = term.left + term.right;
    if (level > max_level || bin(term, norm) >= first_dropped_bin) {
      selection.dropped[level] += norm;
    } else {
      selection.kept.push_back(term);
      selection.level = std::max(selection.level, level);
      selection.flops += flops(term);
    }
  });
  return selection;
}

}  // namespace freesig::fock
