// What `expand` prints, integrated by the claims' own means, against what `series` prints.
#include "freesig/combinatorics/expansion.hpp"

#include <gtest/gtest.h>

#include "freesig/numerics/symbolic.hpp"
#include "freesig/proofs_check/support/formulas.hpp"

namespace freesig::proofs {
namespace {

constexpr int expansion_level = 8;

/// For each level, the sum of the terms from time 0 to 1. Only their listed factors are used.
std::vector<Rational> summed(const Expansion& expansion, const PolynomialPath& path) {
  const Levels kernel = kernel_levels(standard_ingredients(), path, expansion_level);
  std::vector<Rational> sums(expansion_level + 1);
  for (const ExpansionTerm& term : expansion.terms) {
    const std::size_t times = term.word.size();
    if (times > expansion_level) {
      continue;
    }
    Levels integrand(kernel.size() - times / 2);
    integrand[0] = term.sign();
    for (const auto& [i, j] : term.pairs()) {
      integrand[0] *= path.velocity_product(simplex_time(i), simplex_time(j));
    }
    for (const auto& [i, j] : term.kernels()) {
      integrand = times_kernel(integrand, kernel, simplex_time(i), simplex_time(j));
    }
    for (std::size_t k = 0; k < integrand.size(); ++k) {
      Multivariate value = integrand[k].substituted(at_s, 0);
      for (std::size_t i = 1; i <= times; ++i) {
        value = integrated(value, simplex_time(i), 0, i == times ? at_t : simplex_time(i + 1));
      }
      sums[times + 2 * k] += value.substituted(at_t, 1).constant();
    }
  }
  return sums;
}

TEST(Expansion, SummedOnAPolynomialPathIsTheSeries) {
  for (const PolynomialPath& path : {parabola(), cubic_loop()}) {
    const std::vector<Rational> series =
        symbolic::series(parse_spline(path.name), std::nullopt, {}, expansion_level);
    for (std::size_t generation = 1; generation <= 4; ++generation) {
      EXPECT_EQ(summed(expand_kernel(generation), path), series) << generation;
    }
    EXPECT_EQ(summed(expand_kernel(30, expansion_level), path), series);

    Expansion spoilt = expand_kernel(3);
    spoilt.terms.back().is_remainder = false;
    EXPECT_NE(summed(spoilt, path), series);
  }
}

}  // namespace
}  // namespace freesig::proofs
