#include <algorithm>
#include <cmath>

#include "freesig/proofs_check/support/kit.hpp"

namespace freesig::proofs::claims {
namespace {

TensorSeries cut_signature(const Ingredients& with, const Increments& x, int degree, int level) {
  TensorSeries result(x.columns(), level);
  for (std::size_t k = 0; k < x.rows(); ++k) {
    TensorSeries factor = with.signature(section(x, k, k + 1), level);
    for (int m = degree + 1; m <= level; ++m) {
      std::fill(factor.at_level(m).begin(), factor.at_level(m).end(), 0);
    }
    result = result * factor;
  }
  return result;
}

/// From the magnitudes of the inner products. Leaving out each tail's far end only lowers it.
Ball stated_bound(const Increments& x, const Increments& y, int degree) {
  Matrix<Rational> sizes(x.rows(), y.rows());
  std::vector<Rational> rows(x.rows());
  std::vector<Rational> columns(y.rows());
  for (std::size_t i = 0; i < x.rows(); ++i) {
    for (std::size_t j = 0; j < y.rows(); ++j) {
      add_dot(sizes(i, j), x.row(i).data(), 1, y.row(j).data(), 1, x.columns());
      sizes(i, j) = abs(sizes(i, j));
      rows[i] += sizes(i, j);
      columns[j] += sizes(i, j);
    }
  }
  Rational shares;
  for (std::size_t i = 0; i < x.rows(); ++i) {
    Rational largest;
    for (std::size_t j = 0; j < y.rows(); ++j) {
      largest = std::max(largest, columns[j].is_zero() ? 0 : sizes(i, j) / columns[j]);
    }
    shares += largest;
  }
  Rational tails;
  for (int m = degree + 1; m <= degree + 8; ++m) {
    for (const std::vector<Rational>* sums : {&rows, &columns}) {
      for (const Rational& r : *sums) {
        tails += power_over_factorial(r, m) / factorial(m);
      }
    }
  }
  const Rational sum = total(rows);
  return exp(min(Ball(sum), 2 * sqrt(Ball(shares * sum)))) * Ball(tails);
}

void check_sig_truncation(Check& check) {
  const Family family{check.size(60U, 600U), 3, 2};
  const int highest = check.size(3, 4);
  check.covers(
      "the stated bound at degrees 0..{}, multiplied out as tensors, and the radius that the "
      "library gives at 2, 6 and 12 bits, on {}",
      highest, family.describe("pairs"));
  const Ingredients& with = check.with();
  double closest = 0;
  for (const auto& pair : family.pairs()) {
    const Increments& x = pair.first.x;
    const Increments& y = pair.second.x;
    const std::string name = describe(x) + " and " + describe(y);
    for (int degree = 0; degree <= highest; ++degree) {
      const int level = degree * static_cast<int>(std::min(x.rows(), y.rows()));
      const Rational cut = total(level_inner_products(cut_signature(with, x, degree, level),
                                                      cut_signature(with, y, degree, level)));
      check.decide_bound([&] { return with.enclosure(Kind::sig, x, y) - Ball(cut); },
                         [&] { return stated_bound(x, y, degree); },
                         fmt::format("degree {} on {}", degree, name));
    }
    for (const long bits : {2, 6, 12}) {
      const Ball found = with.sig_cut(x, y, bits);
      const auto error = [&] { return abs(with.enclosure(Kind::sig, x, y) - found.midpoint()); };
      check.decide([&] { return less_equal(error(), found.radius()); },
                   fmt::format("the library at {} bits on {}", bits, name));
      // Where the cut drops next to nothing, the radius is rounding.
      if (found.radius().to_double() > std::ldexp(1.0, static_cast<int>(-bits - 10))) {
        closest = std::max(closest, (error() / found.radius()).to_double());
      }
    }
  }
  check.note(fmt::format("The library's largest error was {:.3g} of its radius.", closest));
}

}  // namespace

Claim sig_truncation() {
  return {.id = "sig-truncation",
          .source = "freesig",
          .statement =
              "Cutting each step's tensor exponential at degree p moves the signature kernel by at "
              "most M times the sum, over the steps of both paths, of the terms r^m/m!^2 with m > "
              "p. A step's r sums the sizes of its inner products, and M = exp(min(s, 2 sqrt z)) "
              "bounds the kernel with those sizes. The library's ball holds the kernel.",
          .method = Method::enclosure,
          .run = check_sig_truncation};
}

}  // namespace freesig::proofs::claims
