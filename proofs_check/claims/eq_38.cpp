#include "freesig/proofs_check/support/kit.hpp"

namespace freesig::proofs::claims {
namespace {

void check_eq_38(Check& check) {
  const Family family{check.size(60U, 200U), 5, 3};
  const int level = check.size(6, 8);
  const int far_level = check.size(16, 24);
  check.covers(
      "on {}: tensor signatures to level {}; the certified value against the levels to {} and the "
      "tail",
      family.describe(), level, far_level);
  const Ingredients& with = check.with();
  for (const Sample& path : family.paths()) {
    const std::string name = describe(path.x);
    const std::vector<Rational> terms = with.kernel_terms(path.x, far_level);
    const std::vector<Rational> expected = contracted(with, with.signature(path.x, level));
    for (std::size_t m = 0; m < expected.size(); ++m) {
      check.expect(terms[m] == expected[m], "level {} of {}", m, name);
    }
    check.decide_bound([&] { return with.kernel(path.x) - Ball(total(terms)); },
                       [&] { return series_tail(Ball(path.length), far_level / 2); },
                       "the sum for " + name);
  }
}

}  // namespace

Claim eq_38() {
  return {.id = "eq-38",
          .source = "Eq 38",
          .statement =
              "The diagram recurrence gives the terms i^|I| phi(I) S^I of eq 38, and its certified "
              "value is their sum: past level 2M the rest is at most the sum over k > M of C_k "
              "L^2k/(2k)!.",
          .method = Method::enclosure,
          .run = check_eq_38};
}

}  // namespace freesig::proofs::claims
