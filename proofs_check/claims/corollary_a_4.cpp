#include "freesig/proofs_check/support/kit.hpp"

namespace freesig::proofs::claims {
namespace {

void expect_level_gaps(Check& check, const Sample& path, int level) {
  const std::vector<Rational> gaps =
      contracted(check.with(), signature_gap(check.with(), path.x, level));
  const Rational quadratic = sizes_of(path.x).quadratic;
  for (std::size_t m = 2; m < gaps.size(); m += 2) {
    const Rational bound =
        catalan(m / 2) * quadratic * power_over_factorial(path.length, m - 2) / 2;
    check.expect(abs(gaps[m]) <= bound, "level {} of {}", m, describe(path.x));
    check.measure(abs(gaps[m]).to_double(), bound.to_double());
  }
  check.decide(
      [&] { return less(32 * sharp_bound(sizes_of(path.x)), theorem_bound(sizes_of(path.x))); },
      "the sum for " + describe(path.x));
}

void check_corollary_a_4(Check& check) {
  const Family narrow{check.size(30U, 200U), 7, 2};
  const Family wide{check.size(12U, 100U), 7, 6};
  const int level = check.size(8, 10);
  const std::size_t pairs = check.size(100, 1000);
  check.covers(
      "levels to {} on {}, and to 4 on {}; C_k <= 4^(k-1), which sums the bounds to (Q/2) cosh 2L, "
      "for k <= {}",
      level, narrow.describe(), wide.describe(), pairs);
  for (const Sample& path : narrow.paths()) {
    expect_level_gaps(check, path, level);
  }
  for (const Sample& path : wide.paths()) {
    expect_level_gaps(check, path, 4);
  }
  for (std::size_t k = 1; k <= pairs; ++k) {
    check.expect(catalan(k) <= pow(Integer(4), k - 1), "C_{}", k);
  }
}

}  // namespace

Claim corollary_a_4() {
  return {.id = "corollary-A.4",
          .source = "Corollary A.4",
          .statement =
              "At level m = 2k the terms of the kernel and of the explicit scheme differ by at "
              "most C_k Q L^(m-2)/(2 (m-2)!), in every dimension. These bounds add up to less than "
              "1/32 of 16 L exp(4L) h.",
          .method = Method::enclosure,
          .run = check_corollary_a_4};
}

}  // namespace freesig::proofs::claims
