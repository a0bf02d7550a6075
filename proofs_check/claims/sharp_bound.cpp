#include "freesig/proofs_check/support/kit.hpp"

namespace freesig::proofs::claims {
namespace {

void check_sharp_bound(Check& check) {
  const Family family{check.size(300U, 5000U), 7, 5};
  const std::size_t channels = check.size(9, 16);
  check.covers(
      "{}, and one step of 1/100 along each of d <= {} axes; sharpness to 1 part in 10^5 on one "
      "step of 1/1000",
      family.describe(), channels);
  const auto share_of_bound = [&](const Increments& x) {
    const Ball error = check.with().kernel(x) - Ball(check.with().scheme(Scheme::explicit_left, x));
    return abs(error) / sharp_bound(sizes_of(x));
  };
  const auto expect_bound = [&](const Increments& x) {
    check.decide_bound([&] { return share_of_bound(x); }, [] { return 1; }, describe(x));
  };
  for (const Sample& path : family.paths()) {
    expect_bound(path.x);
  }
  for (std::size_t d = 1; d <= channels; ++d) {
    expect_bound(staircase(d, Rational(1, 100)));
  }
  check.decide(
      [&] {
        return within(share_of_bound(steps({{Rational(1, 1000)}})), 1, Ball(Rational(1, 100'000)));
      },
      "sharpness");
  const Sizes sizes = sizes_of(example_path());
  check.note(fmt::format("on the example path this bound is {:.4g} and Theorem 4.1's is {:.6g}",
                         sharp_bound(sizes).to_double(), theorem_bound(sizes).to_double()));
}

}  // namespace

Claim sharp_bound() {
  return {.id = "sharp-bound",
          .source = "freesig",
          .statement =
              "In every dimension the error of the explicit scheme is at most (Q/2) cosh 2L, where "
              "Q is the sum of the squared step lengths. No constant below 1/2 will do.",
          .method = Method::enclosure,
          .run = check_sharp_bound};
}

}  // namespace freesig::proofs::claims
