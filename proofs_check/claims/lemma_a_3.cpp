#include <cmath>

#include "freesig/proofs_check/support/kit.hpp"

namespace freesig::proofs::claims {
namespace {

void check_lemma_a_3(Check& check) {
  const Family family{check.size(300U, 1000U), 7, 3};
  const int level = check.size(5, 7);
  check.covers("levels 2..{} on {}", level, family.describe());
  for (const Sample& path : family.paths()) {
    const TensorSeries gap = signature_gap(check.with(), path.x, level);
    const Rational quadratic = sizes_of(path.x).quadratic;
    for (int m = 2; m <= level; ++m) {
      const Rational bound = quadratic * power_over_factorial(path.length, m - 2) / 2;
      check.measure(std::sqrt(squared_norm(gap.at_level(m)).to_double()), bound.to_double());
      check.expect(squared_norm(gap.at_level(m)) <= bound * bound, "level {} of {}", m,
                   describe(path.x));
    }
  }
}

}  // namespace

Claim lemma_a_3() {
  return {.id = "lemma-A.3",
          .source = "Lemma A.3",
          .statement =
              "At level m >= 2 the signature and the iterated sums differ in norm by at most Q "
              "L^(m-2)/(2 (m-2)!). Since Q <= L h, that is at most half of the printed bound.",
          .method = Method::exact,
          .run = check_lemma_a_3};
}

}  // namespace freesig::proofs::claims
