#include <algorithm>
#include <utility>

#include "freesig/proofs_check/support/kit.hpp"

namespace freesig::proofs::claims {
namespace {

using PathPair = std::pair<Increments, Increments>;

Increments laps_of(const Increments& lap, std::size_t laps, const Rational& scale) {
  Increments x(lap.rows() * laps, lap.columns());
  for (std::size_t k = 0; k < x.rows(); ++k) {
    for (std::size_t c = 0; c < x.columns(); ++c) {
      x(k, c) = lap(k % lap.rows(), c) * scale;
    }
  }
  return x;
}

/// Repeated steps repeat their errors. Paths that stay near their start keep every entry large.
std::vector<PathPair> periodic_pairs(std::size_t most_laps) {
  const Increments zigzag =
      steps({{1, 0}, {-1, Rational(1, 50)}});  // a retraced step would be merged
  const Increments square = steps({{1, 0}, {0, 1}, {-1, 0}, {0, -1}});
  std::vector<PathPair> pairs;
  for (const Rational& scale : {Rational(1, 100), Rational(1, 7), Rational(6, 5), Rational(3)}) {
    for (std::size_t laps = 1; laps <= (scale < 1 ? most_laps : 1); laps *= 3) {
      pairs.emplace_back(laps_of(zigzag, laps, scale), Increments(0, 2));
      pairs.emplace_back(laps_of(zigzag, laps, scale), laps_of(square, (laps + 1) / 2, scale));
      pairs.emplace_back(laps_of(example_path(), 1, scale), laps_of(zigzag, laps, scale));
    }
  }
  // Here the sums over the vertices in between give most of the error.
  pairs.emplace_back(laps_of(zigzag, most_laps * most_laps / 9, Rational(1, 3)), Increments(0, 2));
  return pairs;
}

std::vector<CoarseDiagrams> coarse_diagram_rings() {
  using enum CoarseDiagrams::Rounding;
  std::vector<CoarseDiagrams> rings;
  for (const auto rounding : {up, down, far_up, far_down, far_outwards}) {
    // In the finer rings the square in the bound is small, and cannot hide a fault in the rest.
    for (const int bits : {10, 14, 19, 24, 36}) {
      rings.push_back({bits, rounding, bits});
    }
    rings.push_back({24, rounding, 14});
    rings.push_back({.bits = 40, .rounding = rounding, .truncation_bits = 40, .is_absolute = true});
    rings.push_back(
        {.bits = 46, .rounding = rounding, .truncation_bits = 46, .division_error = 0.5});
  }
  return rings;
}

void check_sd_rounding(Check& check) {
  const Family family{check.size(10U, 100U), 4, 3};
  std::vector<PathPair> pairs = periodic_pairs(check.size(9U, 27U));
  check.covers(
      "{} pairs of periodic paths and {}, in rings of 10 to 46 bits that round up, down or as far "
      "as they may, with absolute errors, and with poor division; the latter pairs at 8, 20, 30, "
      "42 "
      "and 55 digits",
      pairs.size(), family.describe("pairs"));
  const Ingredients& with = check.with();
  for (const auto& [x, y] : family.pairs()) {
    pairs.emplace_back(x.x, y.x);
    const Precision precision(300);
    const Ball kernel = with.enclosure(Kind::sd, x.x, y.x);
    for (const int digits : {8, 20, 30, 42, 55}) {
      check.expect(with.sd_proved(x.x, y.x, digits).overlaps(kernel), "{} digits on {} and {}",
                   digits, describe(x.x), describe(y.x));
    }
  }
  double closest = 0;
  std::size_t bounded = 0;
  for (const auto& [x, y] : pairs) {
    const Precision precision(80);
    const Ball kernel = with.enclosure(Kind::sd, x, y);
    for (const CoarseDiagrams& ring : coarse_diagram_rings()) {
      const Ball found = with.sd_coarse(x, y, ring);
      // The coarsest rings prove nothing about the longer paths, and must say so.
      if (found.is_finite() || (ring.bits == 24 && x.rows() <= 2)) {
        check.expect(found.is_finite() && found.overlaps(kernel),
                     "{} bits, rounding {}, on {} and {}", ring.bits,
                     static_cast<int>(ring.rounding), describe(x), describe(y));
        closest = std::max(closest, (abs(found.midpoint() - kernel) / found.radius()).to_double());
        ++bounded;
      }
    }
  }
  check.note(fmt::format("{} of {} coarse results had a bound, and the worst used {:.0f}% of it",
                         bounded, pairs.size() * coarse_diagram_rings().size(), 100 * closest));
}

}  // namespace

Claim sd_rounding() {
  return {.id = "sd-rounding",
          .source = "freesig",
          .statement =
              "The diagram recurrence on midpoints errs by at most G (eps + eps'^2) more than its "
              "truncation, where eps sums each rounding times the norms of the two partly used "
              "vertices at its cell, and G is the product of all the vertices' norms.",
          .method = Method::enclosure,
          .run = check_sd_rounding};
}

}  // namespace freesig::proofs::claims
