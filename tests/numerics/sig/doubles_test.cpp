#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <vector>

#include "freesig/core/error.hpp"
#include "freesig/numerics/sig/solver.hpp"
#include "freesig/tests/support/families.hpp"

namespace freesig::test {
namespace {

KernelSpec with_rbf(bool lifted) {
  KernelSpec spec;
  if (lifted) {
    spec.rbf_sigma = 1;
  }
  return spec;
}

GramDerivative differentiate(const Steps& x, const Steps& y, double tolerance,
                             const Control& control = {}) {
  return sig::differentiate({{&x, 1}, {&y, 1}, {1, 1, 1.0}}, tolerance, control);
}

/// Sizes on both sides of a tile and of a band, mild and not, and a single point.
std::vector<Steps> ragged_paths(std::size_t channels, const KernelSpec& spec = {}) {
  PathMaker make(7);
  std::vector<Steps> paths;
  for (const std::size_t steps : {17, 1, 129, 8, 16, 300, 9, 7, 128}) {
    paths.emplace_back(make.rough(steps, channels, steps % 3 == 0 ? 4 : 1), spec);
  }
  paths.emplace_back(Path(Matrix<double>(1, channels)), spec);
  return paths;
}

void expect_agreement(const Estimate& a, const Estimate& b) {
  EXPECT_LE(std::abs(a.value - b.value), a.error() + b.error());
}

bool are_identical(const Estimate& a, const Estimate& b) {
  return a.value == b.value && a.truncation == b.truncation && a.rounding == b.rounding;
}

TEST(SigGram, MatchesSinglePairs) {
  for (const auto& paths : {ragged_paths(3), ragged_paths(97), ragged_paths(2, with_rbf(true))}) {
    const Matrix<Estimate> square = sig::gram(paths, 1e-11);
    const Matrix<Estimate> row = sig::gram(std::span(paths).first(1), paths, 1e-11);
    const Matrix<Estimate> columns = sig::gram(paths, std::span(paths).subspan(1, 3), 1e-11);
    for (std::size_t i = 0; i < paths.size(); ++i) {
      expect_agreement(row(0, i), square(0, i));
      expect_agreement(columns(i, 1), square(i, 2));
      for (std::size_t j = 0; j <= i; ++j) {
        EXPECT_TRUE(are_identical(square(i, j), square(j, i)));
        expect_agreement(square(i, j), sig::kernel(paths[j], paths[i], 1e-13));
        EXPECT_LE(square(i, j).error(), 1e-10 * std::sqrt(square(i, i).value * square(j, j).value));
      }
    }
  }
}

TEST(SigGram, TakesEmptyCollections) {
  EXPECT_EQ(sig::gram({}, 1e-9).rows(), 0);
  EXPECT_EQ(sig::gram(ragged_paths(2), {}, 1e-9).rows(), 10);
}

// Cuts of one line have the same signature, so the true matrix is singular.
TEST(SigGram, IsPositiveSemidefiniteAtALooseTolerance) {
  std::vector<Steps> paths;
  for (int steps = 1; steps <= 24; ++steps) {
    paths.emplace_back(Path::from_increments(Matrix<Rational>(steps, 1, Rational(2, steps))));
  }
  const Matrix<Estimate> gram = sig::gram(paths, 0.05);
  EXPECT_GT(std::abs(gram(0, 0).value - gram(23, 23).value), 1e-6);
  Matrix<double> factor(24, 24);
  for (std::size_t i = 0; i < 24; ++i) {
    for (std::size_t j = 0; j <= i; ++j) {
      double rest = gram(i, j).value + (i == j ? 1e-12 : 0);
      for (std::size_t k = 0; k < j; ++k) {
        rest -= factor(i, k) * factor(j, k);
      }
      ASSERT_TRUE(i != j || rest > 0) << i;
      factor(i, j) = i == j ? std::sqrt(rest) : rest / factor(j, j);
    }
  }
}

TEST(SigDoubles, DoNotDependOnTheThreads) {
  PathMaker make(2);
  const auto paths = ragged_paths(3);
  EXPECT_TRUE(std::ranges::equal(sig::gram(paths, 1e-9, {.threads = 1}).entries(),
                                 sig::gram(paths, 1e-9, {.threads = 3}).entries(), are_identical));
  for (const int draw : {0, 1, 2, 3}) {
    const Steps x(make.rough(700, 2, draw % 2 == 0 ? 1 : 5), with_rbf(draw >= 2));
    const Steps y(make.rough(900, 2, draw % 2 == 0 ? 1 : 5), with_rbf(draw >= 2));
    const GramDerivative alone = differentiate(x, y, 1e-9, {.threads = 1});
    const GramDerivative shared = differentiate(x, y, 1e-9, {.threads = 4});
    EXPECT_TRUE(are_identical(alone.sum, shared.sum));
    EXPECT_TRUE(are_identical(sig::kernel(x, y, 1e-9, {.threads = 1}),
                              sig::kernel(x, y, 1e-9, {.threads = 3})));
    EXPECT_TRUE(alone.xs == shared.xs && alone.ys == shared.ys);
  }
}

TEST(SigDoubles, AgreeOnEveryInstructionSet) {
  PathMaker make(4);
  const Path x = make.rough(21, 3, 1.5);
  const Path y = make.rough(13, 3, 1.5);
  const Estimate truth{sig::enclose(ExactSteps(x), ExactSteps(y), 60).to_double()};
  const double slope = differentiate(Steps(x), Steps(y), 1e-14).xs[0](5, 1);
  for (const auto target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    for (int digits = 1; digits <= 15; ++digits) {
      const double tolerance = std::pow(10, -digits);
      const GramDerivative result = differentiate(Steps(x), Steps(y), tolerance);
      expect_agreement(result.sum, truth);
      EXPECT_NEAR(result.xs[0](5, 1), slope, 100 * result.sum.error());
    }
  }
  hwy::SetSupportedTargetsForTest(0);
}

TEST(SigDoubles, CanBeCancelled) {
  PathMaker make(5);
  const Steps x(make.rough(3000, 2, 1));
  const Control control{.threads = 4, .progress = [](double) { throw std::runtime_error("stop"); }};
  EXPECT_THROW(sig::kernel(x, x, 1e-6, control), std::runtime_error);
  EXPECT_THROW(sig::gram(ragged_paths(2), 1e-6, control), std::runtime_error);
}

TEST(SigDoubles, OverflowIsAnError) {
  for (const double length : {400.0, 3e38, 1e149}) {
    const Steps line(Path{{0}, {Rational::from_double(length)}});
    EXPECT_THROW(sig::kernel(line, line, 1e-12), LimitError);
  }
  // Small in diameter, but it winds up an area of 1600.
  Matrix<Rational> square(1600, 2);
  for (std::size_t k = 0; k < square.rows(); ++k) {
    square(k, k % 2) = k % 4 < 2 ? 2 : -2;
  }
  const Steps loops(Path::from_increments(square));
  EXPECT_THROW(sig::kernel(loops, loops, 1e-3, {.threads = 3}), LimitError);
}

TEST(SigDoubles, OnlyTheProductOfTheScalesMatters) {
  PathMaker make(6);
  const Path x = make.rough(10, 2, 1);
  const Path y = make.rough(10, 2, 1);
  const Rational scale = pow(Rational(10), 140);
  const Estimate scaled =
      sig::kernel(Steps(x, {.scale = scale}), Steps(y, {.scale = 1 / scale}), 1e-12);
  expect_agreement(scaled, sig::kernel(Steps(x), Steps(y), 1e-12));
  EXPECT_LT(scaled.error(), 1e-11);
  EXPECT_EQ(sig::kernel(Steps(x, {.scale = 1 / scale / scale}), Steps(y), 1e-12).value, 1);
}

TEST(SigDoubles, RefuseBadArguments) {
  const Steps line(Path{{0}, {1}});
  EXPECT_THROW(sig::kernel(line, Steps(Path{{0, 0}, {1, 1}}), 1e-9), InputError);
  EXPECT_THROW(sig::kernel(line, line, std::nan("")), InputError);
}

/// Moves step i of x along the first axis, and compares with a difference of certified values,
/// with x as either argument.
void expect_derivative(const Path& x, const Path& y, std::size_t i) {
  const Precision precision(200);
  const Rational shift = 1 / pow(Rational(2), 60);
  Matrix<Rational> moved = x.exact_increments();
  moved(i, 0) += shift;
  const Ball change = sig::enclose(ExactSteps(Path::from_increments(moved)), ExactSteps(y), 120) -
                      sig::enclose(ExactSteps(x), ExactSteps(y), 120);
  const double slope = (change / Ball(shift)).to_double();
  const Steps a(x, {}, ZeroSteps::keep);
  const Steps b(y, {}, ZeroSteps::keep);
  const double allowed = 1e-11 * std::max(1.0, std::abs(slope));
  EXPECT_NEAR(differentiate(a, b, 1e-13).xs[0](i, 0), slope, allowed) << i;
  EXPECT_NEAR(differentiate(b, a, 1e-13).ys[0](i, 0), slope, allowed) << i;
}

TEST(SigDerivative, MatchesDifferencesOfCertifiedValues) {
  PathMaker make(8);
  const Path tall = make.rough(140, 2, 1);
  const Path narrow = make.rough(11, 2, 1);
  for (const std::size_t i : {0, 71, 72, 139}) {
    expect_derivative(tall, narrow, i);
  }
  expect_derivative(narrow, tall, 4);
  expect_derivative(narrow, narrow, 10);
  expect_derivative(make.rough(3, 2, 8), make.rough(4, 2, 8), 1);
  expect_derivative(make.rough(3, 60, 8), make.rough(10, 60, 8), 1);
}

TEST(SigDerivative, IsRightAtZeroSteps) {
  const Path resting{{0, 0}, {1, 0}, {1, 0}, {1, 1}};
  const Path still{{2, 2}, {2, 2}};
  expect_derivative(resting, resting, 1);
  expect_derivative(still, resting, 0);
  expect_derivative(still, still, 0);
}

}  // namespace
}  // namespace freesig::test
