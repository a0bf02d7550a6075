#include "freesig/proofs_check/support/kit.hpp"

namespace freesig::proofs::claims {
namespace {

void check_sig_doubles(Check& check) {
  const Family family{check.size(60U, 600U), 6, 3};
  check.covers("tolerances 1e-3, 1e-8 and 1e-14, on {}", family.describe("pairs"));
  for (const auto& pair : family.pairs()) {
    const Increments& x = pair.first.x;
    const Increments& y = pair.second.x;
    for (const double tolerance : {1e-3, 1e-8, 1e-14}) {
      const Estimate found = check.with().sig_estimate(x, y, tolerance);
      check.decide_bound(
          [&] { return check.with().enclosure(Kind::sig, x, y) - Ball(found.value); },
          [&] { return Ball(found.error()); },
          fmt::format("tolerance {} on {} and {}", tolerance, describe(x), describe(y)));
    }
  }
}

}  // namespace

Claim sig_doubles() {
  return {
      .id = "sig-doubles",
      .source = "freesig",
      .statement =
          "The signature kernel in doubles is within its reported error of the certified value.",
      .method = Method::enclosure,
      .run = check_sig_doubles};
}

}  // namespace freesig::proofs::claims
