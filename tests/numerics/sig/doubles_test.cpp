#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <vector>

#include "freesig/core/error.hpp"
#include "freesig/numerics/gradient.hpp"
#include "freesig/numerics/kernel.hpp"
#include "freesig/numerics/sig/solver.hpp"
#include "freesig/tests/support/families.hpp"

namespace freesig::test {
namespace {

KernelSpec with_rbf(bool lifted) {
  return {.kind = Kind::sig, .rbf_sigma = lifted ? std::optional<Rational>(1) : std::nullopt};
}

const KernelSpec plain = with_rbf(false);

/// Sizes on both sides of a tile and of a band, small and not, and a single point.
std::vector<Path> ragged_paths(std::size_t channels) {
  PathMaker make(7);
  std::vector<Path> paths;
  for (const std::size_t steps : {17, 1, 129, 8, 16, 300, 9, 7, 128}) {
    paths.emplace_back(make.rough(steps, channels, steps % 3 == 0 ? 3 : 1));
  }
  paths.emplace_back(Matrix<double>(1, channels));
  return paths;
}

void expect_agreement(const Estimate& a, const Estimate& b) {
  EXPECT_LE(std::abs(a.value - b.value), a.error() + b.error());
}

bool are_identical(const Estimate& a, const Estimate& b) {
  return a.value == b.value && a.truncation == b.truncation && a.rounding == b.rounding;
}

TEST(SigGram, MatchesSinglePairs) {
  for (const std::size_t channels : {3, 97, 2}) {
    const std::vector<Path> paths = ragged_paths(channels);
    const KernelSpec spec = with_rbf(channels == 2);
    const Matrix<Estimate> square = gram(paths, spec, 1e-11);
    const Matrix<Estimate> row = gram(Paths(paths).first(1), paths, spec, 1e-11);
    const Matrix<Estimate> columns = gram(paths, Paths(paths).subspan(1, 3), spec, 1e-11);
    for (std::size_t i = 0; i < paths.size(); ++i) {
      expect_agreement(row(0, i), square(0, i));
      expect_agreement(columns(i, 1), square(i, 2));
      for (std::size_t j = 0; j <= i; ++j) {
        EXPECT_TRUE(are_identical(square(i, j), square(j, i)));
        expect_agreement(square(i, j), kernel(paths[j], paths[i], spec, 1e-13));
        EXPECT_LE(square(i, j).error(), 1e-10 * std::sqrt(square(i, i).value * square(j, j).value));
      }
    }
  }
}

// Cuts of one corner have nearly the same signature, so the true matrix is all but singular.
TEST(SigGram, IsPositiveSemidefiniteAtALooseTolerance) {
  std::vector<Path> paths;
  for (int steps = 1; steps <= 24; ++steps) {
    Matrix<Rational> increments(steps + 1, 2, Rational(1, steps));
    for (int k = 0; k <= steps; ++k) {
      increments(k, 1) = k == steps ? 1 : Rational(k % 2, 1'000'000'000);
    }
    increments(steps, 0) = 0;
    paths.push_back(Path::from_increments(increments));
  }
  const Matrix<Estimate> gram = freesig::gram(paths, plain, 0.05);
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
  EXPECT_TRUE(std::ranges::equal(gram(paths, plain, 1e-9, {.threads = 1}).entries(),
                                 gram(paths, plain, 1e-9, {.threads = 3}).entries(),
                                 are_identical));
  for (const int draw : {0, 1, 2, 3}) {
    const KernelSpec spec = with_rbf(draw >= 2);
    const Path x = make.rough(700, 2, draw % 2 == 0 ? 1 : 3);
    const Path y = make.rough(900, 2, draw % 2 == 0 ? 1 : 3);
    const Gradient alone = gradient(x, y, spec, 1e-9, {.threads = 1});
    const Gradient shared = gradient(x, y, spec, 1e-9, {.threads = 4});
    EXPECT_TRUE(are_identical(alone.kernel, shared.kernel));
    EXPECT_TRUE(are_identical(kernel(x, y, spec, 1e-9, {.threads = 1}),
                              kernel(x, y, spec, 1e-9, {.threads = 3})));
    EXPECT_TRUE(alone.x == shared.x && alone.y == shared.y);
  }
}

TEST(SigDoubles, AgreeOnEveryInstructionSet) {
  PathMaker make(4);
  const Path x = make.rough(21, 3, 1.5);
  const Path y = make.rough(13, 3, 1.5);
  const Path spike{{0, 0}, {9, 1}, {0, 1}};
  const Path other{{0, 0}, {8, 0}, {0, Rational(1, 1'000'000)}};
  const Estimate truth{certified_kernel(x, y, plain, 18).to_double()};
  const Estimate cancelled{certified_kernel(spike, other, plain, 18).to_double()};
  const Gradient slope = gradient(x, y, plain, 1e-14);
  for (const auto target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    for (int digits = 1; digits <= 15; ++digits) {
      const Gradient result = gradient(x, y, plain, std::pow(10, -digits));
      expect_agreement(result.kernel, truth);
      EXPECT_NEAR(result.x(5, 1), slope.x(5, 1), result.error + slope.error);
    }
    expect_agreement(kernel(spike, other, plain), cancelled);
  }
  hwy::SetSupportedTargetsForTest(0);
}

TEST(SigDoubles, CanBeCancelled) {
  PathMaker make(5);
  const Path x = make.rough(3000, 2, 1);
  const Control control{.threads = 4, .progress = [](double) { throw std::runtime_error("stop"); }};
  EXPECT_THROW((void)kernel(x, x, plain, 1e-6, control), std::runtime_error);
  EXPECT_THROW((void)gram(ragged_paths(2), plain, 1e-6, control), std::runtime_error);
}

TEST(SigDoubles, OverflowIsAnError) {
  for (const double length : {400.0, 3e38, 1e149}) {
    const Path line{{0}, {Rational::from_double(length)}};
    EXPECT_THROW((void)kernel(line, line, plain), LimitError);
  }
  // Small in diameter, but it winds up an area of 1600.
  Matrix<Rational> square(1600, 2);
  for (std::size_t k = 0; k < square.rows(); ++k) {
    square(k, k % 2) = k % 4 < 2 ? 2 : -2;
  }
  const Path loops = Path::from_increments(square);
  EXPECT_THROW((void)kernel(loops, loops, plain, 1e-3, {.threads = 3}), LimitError);
}

TEST(SigDoubles, OnlyTheProductOfTheScalesMatters) {
  PathMaker make(6);
  const Path x = make.rough(10, 2, 1);
  const Path y = make.rough(10, 2, 1);
  const Rational scale = pow(Rational(10), 140);
  const auto times = [](const Path& path, const Rational& factor) {
    return transformed(path, {.scale = factor});
  };
  const Estimate scaled = kernel(times(x, scale), times(y, 1 / scale), plain);
  expect_agreement(scaled, kernel(x, y, plain));
  EXPECT_LT(scaled.error(), 1e-11);
  EXPECT_EQ(kernel(times(x, 1 / scale / scale), y, plain).value, 1);
}

TEST(SigDoubles, RefuseBadArguments) {
  const Path line{{0}, {1}};
  EXPECT_THROW((void)kernel(line, Path{{0, 0}, {1, 1}}, plain), InputError);
  EXPECT_THROW((void)kernel(line, line, plain, std::nan("")), InputError);
}

/// Moves step i of x along the first axis, and compares with a difference of certified values,
/// with x as either argument.
void expect_derivative(const Path& x, const Path& y, std::size_t i) {
  const Precision precision(200);
  const Rational shift = 1 / pow(Rational(2), 60);
  Matrix<Rational> moved = x.exact_increments();
  moved(i, 0) += shift;
  const Ball change = sig::enclose(ExactSteps(Path::from_increments(moved)), ExactSteps(y), {120}) -
                      sig::enclose(ExactSteps(x), ExactSteps(y), {120});
  const double slope = (change / Ball(shift)).to_double();
  // Lengthening a step moves every later point.
  const auto by_step = [i](const Matrix<double>& by_points) {
    double sum = 0;
    for (std::size_t k = i + 1; k < by_points.rows(); ++k) {
      sum += by_points(k, 0);
    }
    return sum;
  };
  const double allowed = 1e-11 * std::max(1.0, std::abs(slope));
  EXPECT_NEAR(by_step(gradient(x, y, plain, 1e-13).x), slope, allowed) << i;
  EXPECT_NEAR(by_step(gradient(y, x, plain, 1e-13).y), slope, allowed) << i;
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
