#include "freesig/proofs_check/support/kit.hpp"

namespace freesig::proofs::claims {
namespace {

// Only on fine partitions is the bound smaller than the kernel's distance from 1.
void expect_on_fine_partitions(Check& check) {
  const Ingredients& with = check.with();
  const Increments path = steps({{Rational(1, 40), 0}, {Rational(1, 50), Rational(3, 200)}});
  for (const std::size_t parts : {32, 128}) {
    const Increments x = refined(path, parts);
    const auto bound = [&] { return theorem_bound(sizes_of(x)); };
    check.decide([&] { return beyond(with.kernel(path), 1, bound()); },
                 "a bound that rules out the value 1");
    for (const Scheme scheme : {Scheme::explicit_left, Scheme::implicit_right}) {
      check.decide_bound(
          [&] { return with.kernel(path) - Ball(with.scheme_in_doubles(scheme, x)); }, bound,
          fmt::format("the schemes in doubles on {} steps", x.rows()));
    }
  }
}

void check_theorem_4_1(Check& check) {
  const Family family{check.size(100U, 1000U), 6, 3};
  check.covers(
      "{}, scaled to lengths 1/8, 1/20 and 1/100 so that every bound is below 1/2, as they are and "
      "with each step cut in 2 and in 4; and one path in 64 and 256 steps, where the bound is "
      "below |K - 1|",
      family.describe());
  const Ingredients& with = check.with();
  std::size_t turn = 0;
  for (const Sample& sample : family.paths()) {
    const Increments path = shrunk_until_bound_bites(sample, turn++ / family.max_steps);
    for (const std::size_t parts : {1, 2, 4}) {
      const Increments x = refined(path, parts);
      const auto bound = [&] { return theorem_bound(sizes_of(x)); };
      check.decide([&] { return less(2 * bound(), 1); }, "a bound below 1/2 on " + describe(x));
      const auto expect_bound = [&](const char* scheme, const auto& value) {
        check.decide_bound([&] { return with.kernel(path) - value(); }, bound,
                           fmt::format("the {} scheme on {}", scheme, describe(x)));
      };
      expect_bound("explicit", [&] { return Ball(with.scheme(Scheme::explicit_left, x)); });
      expect_bound("implicit", [&] { return Ball(with.scheme(Scheme::implicit_right, x)); });
      expect_bound("weak", [&] { return weak_scheme(x); });
    }
  }
  expect_on_fine_partitions(check);
}

}  // namespace

Claim theorem_4_1() {
  return {.id = "theorem-4.1",
          .source = "Theorem 4.1",
          .statement =
              "The error of the repaired explicit scheme is at most 16 L exp(4L) h. So is that of "
              "the repaired implicit scheme, and of W.",
          .method = Method::enclosure,
          .run = check_theorem_4_1};
}

}  // namespace freesig::proofs::claims
