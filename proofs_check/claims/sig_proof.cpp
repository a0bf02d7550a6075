#include <algorithm>
#include <cmath>
#include <utility>

#include "freesig/numerics/sig/cell.hpp"
#include "freesig/proofs_check/support/coarse.hpp"
#include "freesig/proofs_check/support/kit.hpp"

namespace freesig::proofs::claims {
namespace {

/// The shipped cell, read from the top edge.
Coarse coarse_sweep(const Matrix<double>& products, std::size_t degree) {
  const std::size_t width = degree + 1;
  std::vector<Coarse> inverse_factorial;
  for (std::size_t k = 0; k <= degree; ++k) {
    inverse_factorial.push_back(Coarse::rounded(1 / std::tgamma(static_cast<double>(k + 1))));
  }
  Matrix<Coarse> below(products.columns(), width);
  Matrix<Coarse> scratch(4, width);
  for (std::size_t i = 0; i < products.rows(); ++i) {
    std::vector<Coarse> left(width);
    left[0] = {1};
    for (std::size_t j = 0; j < products.columns(); ++j) {
      sig::cross_cell<sig::VectorAlgebra, Coarse>(
          Coarse::rounded(products(i, j)), degree, degree, left.data(), &below(j, 0),
          inverse_factorial.data(),
          {&scratch(0, 0), &scratch(1, 0), &scratch(2, 0), &scratch(3, 0)});
    }
  }
  Coarse kernel{1};
  for (std::size_t j = 0; j < products.columns(); ++j) {
    Coarse column;
    sig::VectorAlgebra::dot(column, &below(j, 1), 1, &inverse_factorial[1], 1, degree);
    kernel += column;
  }
  return kernel;
}

Increments repeated(const Increments& period, std::size_t times, const Rational& scale) {
  Increments path(period.rows() * times, period.columns());
  for (std::size_t k = 0; k < path.entries().size(); ++k) {
    path.data()[k] = period.entries()[k % period.entries().size()] * scale;
  }
  return path;
}

std::vector<std::pair<Increments, Increments>> pairs_for(const Family& family) {
  std::vector<std::pair<Increments, Increments>> pairs;
  for (const auto& [x, y] : family.pairs()) {
    pairs.emplace_back(x.x, y.x);
  }
  const std::vector<Increments> periods{steps({{1, 0}}), steps({{1, 0}, {-1, 0}}),
                                        steps({{1, 0}, {0, 1}, {-1, 0}, {0, -1}})};
  for (const Increments& x : periods) {
    for (const Increments& y : periods) {
      pairs.emplace_back(repeated(x, 1, Rational(1, 8)),
                         repeated(y, 16 / y.rows(), Rational(1, 30)));
      for (const int parts : {8, 40}) {
        pairs.emplace_back(repeated(x, 24 / x.rows(), Rational(1, parts)),
                           repeated(y, 32 / y.rows(), Rational(1, parts)));
      }
    }
  }
  return pairs;
}

void check_sig_proof(Check& check) {
  const Family family{check.size(40U, 600U), 6, 3};
  check.covers(
      "degrees 2 and 7, in 10, 17 and 24 bits with five ways to round, on 27 periodic pairs and {}",
      family.describe("pairs"));
  double closest = 0;
  for (const auto& pair : pairs_for(family)) {
    const Increments& x = pair.first;
    const Increments& y = pair.second;
    const Matrix<Rational> both = gram_of(there_and_back(x, y));
    Matrix<double> products(x.rows(), y.rows());
    for (std::size_t i = 0; i < x.rows(); ++i) {
      for (std::size_t j = 0; j < y.rows(); ++j) {
        products(i, j) = -both(i, both.rows() - 1 - j).to_double();
      }
    }
    const Precision precision(first_precision);
    const Ball truth = check.with().enclosure(Kind::sig, x, y);
    for (const std::size_t degree : {2, 7}) {
      for (const int bits : {10, 17, 24}) {
        const double roundoff = std::ldexp(1.0, -bits);
        const double bound = check.with().sig_proved_errors(x, y, degree, roundoff).error();
        for (int way = 0; way < 5 && std::isfinite(bound); ++way) {
          const double value = compute_coarsely(roundoff, static_cast<Rounding>(way),
                                                [&] { return coarse_sweep(products, degree); });
          closest = std::max(closest, std::abs(value - truth.to_double()) / bound);
          check.expect(certainly_less_equal(abs(truth - Ball(value)), Ball(bound)),
                       "degree {} in {} bits, on {} and {}", degree, bits, describe(x),
                       describe(y));
        }
      }
    }
  }
  check.note(fmt::format("The largest error was {:.2f} of its bound.", closest));
}

}  // namespace

Claim sig_proof() {
  return {.id = "sig-proof",
          .source = "freesig",
          .statement =
              "A sweep on midpoints is within its proved bounds on truncation and rounding, "
              "however each operation rounds.",
          .method = Method::enclosure,
          .run = check_sig_proof};
}

}  // namespace freesig::proofs::claims
