#include "freesig/proofs_check/support/kit.hpp"

namespace freesig::proofs::claims {
namespace {

void expect_pairing_bounds(Check& check, const Sample& path, std::size_t pairs) {
  const TensorSeries series = check.with().signature(path.x, static_cast<int>(2 * pairs));
  for (const Pairing& pairing : non_crossing_pairings(pairs)) {
    const Rational integral = contract_levels(series, [&](const Word& word) {
                                bool is_paired = word.size() == pairing.size();
                                for (std::size_t i = 0; is_paired && i < word.size(); ++i) {
                                  is_paired = word[i] == word[pairing[i]];
                                }
                                return Rational(is_paired ? 1 : 0);
                              }).back();
    check.expect(abs(integral) <= power_over_factorial(path.length, 2 * pairs), "S^pi for {} on {}",
                 describe_pairing(pairing), describe(path.x));
  }
}

void check_erratum_lemma_3_11(Check& check) {
  const Family family{check.size(12U, 60U), 5, 2};
  const std::size_t pairs = check.size(4, 5);
  check.covers(
      "on {} and the square loop: S^pi for every pi with up to {} pairs, I(pi) for pi = {{1,2}}, "
      "and the tail for n <= {}",
      family.describe(), pairs, pairs);
  const Ingredients& with = check.with();
  const Rational side(1, 4);
  const Increments loop = steps({{side, 0}, {0, side}, {-side, 0}, {0, -side}});
  const TensorSeries series = with.signature(loop, 2);
  const Ball printed(abs(series.coefficient(Word{0, 0})) + abs(series.coefficient(Word{1, 1})));
  // By eq 42, I({1,2}) = K - 1; and kappa = 1, because |K| <= 1.
  check.refute_by_balls([&] { return beyond(with.kernel(loop), 1, printed); },
                        fmt::format("on the square loop of side 1/4 the bound for pi = {{1,2}} is "
                                    "{}, but I(pi) = K - 1 and K = {}",
                                    printed.to_double(), with.kernel(loop).to_string(12)));
  std::vector<Sample> paths = family.paths();
  paths.push_back({loop, 4 * side});
  for (const Sample& path : paths) {
    check.decide(
        [&] { return within(with.kernel(path.x), 1, Ball(power_over_factorial(path.length, 2))); },
        "I({1,2}) on " + describe(path.x));
    for (std::size_t n = 1; n <= pairs; ++n) {
      expect_pairing_bounds(check, path, n);
      const Rational partial = total(with.kernel_terms(path.x, static_cast<int>(2 * n)));
      check.decide_bound([&] { return with.kernel(path.x) - Ball(partial); },
                         [&] { return series_tail(Ball(path.length), n); },
                         fmt::format("the tail at n = {} on {}", n, describe(path.x)));
    }
  }
}

}  // namespace

Claim erratum_lemma_3_11() {
  return {.id = "erratum-lemma-3.11",
          .source = "The tail estimate in Lemma 3.11",
          .statement =
              "Each I(pi) is at most kappa^|J| times the sum of |S^J| over the words J that pi "
              "pairs. This is the step behind the displayed estimate.",
          .repair =
              "For pi with k pairs, |I(pi)| and |S^pi| are at most (kappa L)^2k/(2k)!, so the tail "
              "is at most the sum over k > n of C_k (kappa L)^2k/(2k)!. Uniqueness among bounded "
              "solutions stands.",
          .method = Method::enclosure,
          .run = check_erratum_lemma_3_11};
}

}  // namespace freesig::proofs::claims
