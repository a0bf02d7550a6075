#pragma once

#include <cstddef>
#include <span>
#include <vector>

// Bookkeeping on the norms of a Fock vector's levels. It decides which parts of a product matter.
namespace freesig::fock {

/// One norm for each level, from level 0.
using Profile = std::vector<double>;
using ProfileView = std::span<const double>;

/// Makes `largest` at least `other` at every level.
void raise_to(Profile& largest, ProfileView other);

/// Adds to `sum` a bound on the profile of a product whose factors have these profiles.
void add_product_bound(Profile& sum, ProfileView left, ProfileView right);

/// Given how much a unit error at each level of a product can move the kernel, the same for one
/// factor, whose cofactor has the profile `other`. The result has `levels` entries.
Profile factor_importance(ProfileView product_importance, ProfileView other, std::size_t levels);

/// One term of a product: the left factor keeps `left` letters, the right one keeps `right`, and
/// `contracted` letters of each are paired off.
struct Term {
  int left = 0;
  int contracted = 0;
  int right = 0;
};

struct Selection {
  std::vector<Term> kept;
  int level = 0;     ///< The highest level that a kept term reaches.
  double flops = 0;  ///< The cost of the kept terms.
  Profile dropped;   ///< A bound on the profile of the other terms.
};

/// Levels past the end of `importance` count in full.
double weighted_sum(ProfileView profile, ProfileView importance);

/// Drops the terms above `max_level`, then those that matter least for their cost, for as long as
/// their norms, weighted by importance, sum to at most `budget`.
Selection select_terms(ProfileView left, ProfileView right, ProfileView importance, double budget,
                       std::size_t channels, int max_level);

}  // namespace freesig::fock
