#include "freesig/numerics/kernel.hpp"

#include <hwy/targets.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "freesig/core/error.hpp"
#include "freesig/numerics/random/fractional_brownian.hpp"
#include "freesig/numerics/sd/plan.hpp"
#include "freesig/numerics/sd/solver.hpp"
#include "freesig/tests/numerics/reference_cases.hpp"
#include "freesig/tests/support/generators.hpp"

namespace freesig {
namespace {

using test::dyadic_path;

Ball ball_of(const Path& x, const Path& y, long bits = 64) {
  return sd::enclose(ExactSteps(x), ExactSteps(y), bits);
}

Estimate double_of(const Path& x, const Path& y, double tolerance = 1e-12) {
  return sd::kernel(Steps(x, {}, Merging::none), Steps(y, {}, Merging::none), tolerance);
}

Steps brownian_steps(std::size_t steps, std::size_t channels, std::uint64_t seed,
                     const Rational& scale = 1) {
  return Steps(Path(FractionalBrownian(steps, channels).sample(seed)), {.scale = scale},
               Merging::none);
}

bool covers(const Estimate& estimate, const Ball& truth) {
  return certainly_less_equal(abs(Ball(estimate.value) - truth), Ball(estimate.error()));
}

/// Both routes, on the changed pair, agree with a ball for the original one.
void expect_same_kernel(const Path& x, const Path& y, const Path& new_x, const Path& new_y) {
  const Ball truth = ball_of(x, y);
  RC_ASSERT(ball_of(new_x, new_y).overlaps(truth));
  RC_ASSERT(covers(double_of(new_x, new_y), truth));
}

template <class Map>
Path mapped(const Path& path, const Map& map) {
  Matrix<Rational> points = path.exact_points();
  for (std::size_t i = 0; i < points.rows(); ++i) {
    map(points.row(i));
  }
  return Path(points);
}

const Path& origin_in_plane() {
  static const Path origin{{0, 0}};
  return origin;
}

TEST(SdReference, EveryCaseIsEnclosedAndCovered) {
  const auto cases = test::reference_cases("sd");
  for (const test::ReferenceCase& item : cases) {
    SCOPED_TRACE(item.name);
    const Ball ball = certified_kernel(item.x, item.y, {}, item.digits);
    const Precision precision(1000);
    EXPECT_TRUE(item.value.contains(ball)) << ball;
    // The reference is itself rounded, three digits past those it states.
    const Decimal printed = ball.to_decimal(item.digits + 1);
    EXPECT_LE(abs(Rational::parse(printed.value) - item.value.exact_midpoint()),
              Rational::parse(printed.error) + pow(Rational(10), -item.digits - 3));
    EXPECT_TRUE(certainly_less(ball.radius(), pow(Ball(10), -item.digits)));
    for (const double tolerance : {1e-3, 1e-8, 1e-12, 1e-15}) {
      const Estimate estimate = double_of(item.x, item.y, tolerance);
      EXPECT_TRUE(covers(estimate, ball)) << tolerance;
      EXPECT_LE(estimate.truncation, tolerance);
    }
  }
}

RC_GTEST_PROP(SdKernel, OfAPathWithItselfIsOne, ()) {
  const Path x = *dyadic_path(3, 4);
  RC_ASSERT(ball_of(x, x).contains(1));
  RC_ASSERT(covers(double_of(x, x), 1));
}

RC_GTEST_PROP(SdKernel, IsSymmetric, ()) {
  const Path x = *dyadic_path(2, 3);
  const Path y = *dyadic_path(2, 3);
  expect_same_kernel(x, y, y, x);
}

RC_GTEST_PROP(SdKernel, IgnoresTranslationAndRotation, ()) {
  const Path x = *dyadic_path(2, 3);
  const Path y = *dyadic_path(2, 3);
  const Rational slope = *test::dyadic(4);
  const Rational cosine = (1 - slope * slope) / (1 + slope * slope);
  const Rational sine = 2 * slope / (1 + slope * slope);
  const auto move = [&](const Path& path) {
    const Rational shift = *test::dyadic() * 1'000'000'000;
    return mapped(path, [&](std::span<Rational> point) {
      const Rational first = point[0];
      point[0] = cosine * first - sine * point[1] + shift;
      point[1] = sine * first + cosine * point[1] - shift;
    });
  };
  expect_same_kernel(x, y, move(x), move(y));
}

RC_GTEST_PROP(SdKernel, IgnoresCuttingASegment, ()) {
  const Path before = *dyadic_path(2, 2);
  const Path y = *dyadic_path(2, 2);
  const Rational u = *test::dyadic(2);
  const Rational v = *test::dyadic(2);
  const Rational part = Rational(*test::integer_in(0, 7), 7);
  const Path whole{{0, 0}, {u, v}};
  expect_same_kernel(concatenate(before, whole), y,
                     concatenate(before, Path{{0, 0}, {part * u, part * v}, {u, v}}), y);
  // Exact steps merge within a path, so this cut falls between the two paths.
  expect_same_kernel(concatenate(before, whole), origin_in_plane(),
                     concatenate(before, Path{{0, 0}, {part * u, part * v}}),
                     Path{{u, v}, {part * u, part * v}});
}

RC_GTEST_PROP(SdKernel, IgnoresRetracing, ()) {
  const Path x = *dyadic_path(2, 2);
  const Path y = *dyadic_path(2, 2);
  const Path excursion = *dyadic_path(2, 2);
  expect_same_kernel(x, y, concatenate(concatenate(excursion, excursion.reversed()), x), y);
  expect_same_kernel(x, y, concatenate(x, excursion), concatenate(y, excursion));
}

RC_GTEST_PROP(SdKernel, OfALineIsABesselFunction, ()) {
  const Rational length = Rational(*test::integer_in(1, 400), 16);
  const Rational split = *test::dyadic(3);
  const Path x{{0, 0}, {(length + split) * Rational(3, 5), (length + split) * Rational(4, 5)}};
  const Path y{{0, 0}, {split * Rational(3, 5), split * Rational(4, 5)}};
  const Precision precision(300);
  const Ball truth = bessel_j(1, Ball(2 * length)) / Ball(length);
  RC_ASSERT(ball_of(x, y, 100).contains(truth));
  RC_ASSERT(covers(double_of(x, y), truth));
}

RC_GTEST_PROP(SdKernel, BallsAreTightAndRight, ()) {
  const Path x = *dyadic_path(3, 3);
  const Path y = *dyadic_path(3, 2);
  const int bits = *test::integer_in(1, 70);
  const Ball coarse = ball_of(x, y, bits);
  RC_ASSERT(certainly_less_equal(coarse.radius(), ldexp(Ball(1), -bits)));
  RC_ASSERT(coarse.contains(ball_of(x, y, bits + 50).midpoint()));
}

RC_GTEST_PROP(SdKernel, TruncationBoundHoldsAtEveryTolerance, ()) {
  const Path x = *dyadic_path(2, 3);
  const Path y = *dyadic_path(2, 3);
  const Ball truth = ball_of(x, y);
  for (int digits = 0; digits <= 15; ++digits) {
    const double tolerance = 1 / std::pow(10.0, digits);
    const Estimate estimate = double_of(x, y, tolerance);
    RC_ASSERT(estimate.truncation <= tolerance);
    RC_ASSERT(covers(estimate, truth));
  }
}

// Real errors lie far below the bound, so it is also checked against its definition.
TEST(SdPlan, BoundMatchesTheWeightsUsed) {
  const Precision precision(200);
  for (const double length : {0.01, 0.3, 1.2}) {
    const sd::FittedChain<double> plan = sd::plan(std::vector{length}, 1e-7);
    const sd::Vertex<double>& vertex = plan.chain[1];
    std::vector<Ball> fitted{Ball(vertex.constant)};
    for (const double weight : vertex.weights) {
      fitted.emplace_back(weight);
    }
    Ball squares;
    for (long m = static_cast<long>(fitted.size()); m < 80; ++m) {
      Ball next;
      for (std::size_t b = 0; b < vertex.feedback.size(); ++b) {
        next += Ball(vertex.feedback[b]) * fitted[m - vertex.feedback.size() + b];
      }
      fitted.push_back(next);
      squares += pow(next - (m + 1) * bessel_j(m + 1, Ball(2 * length)) / Ball(length), 2);
    }
    EXPECT_NEAR(plan.error / sqrt(squares).to_double(), 1.005, 0.0051) << length;
  }
}

TEST(SdKernel, HandlesStepsOfEverySize) {
  const Path y{{0, 0}, {Rational(1, 3), 1}};
  const Path plain{{0, 0}, {1, 0}, {1, 1}};
  const Ball truth = ball_of(plain, y, 100);
  for (const char* text : {"1e-20", "1e-40", "1e-170", "1e-320", "1e-3000"}) {
    const Rational tiny = Rational::parse(text);
    const Path x{{0, 0}, {tiny, -tiny}, {1, 0}, {1, 0}, {1, 1}};
    EXPECT_TRUE(covers(double_of(x, y), truth)) << text;
    EXPECT_TRUE(ball_of(x, y).overlaps(truth)) << text;
  }
  const Path long_steps{{0, 0}, {9, 0}, {9, 7}, {Rational(1, 100), 0}};
  EXPECT_TRUE(covers(double_of(long_steps, y, 1e-15), ball_of(long_steps, y)));
  EXPECT_EQ(double_of(origin_in_plane(), origin_in_plane()).value, 1);
  EXPECT_TRUE(ball_of(origin_in_plane(), origin_in_plane()).contains(1));
}

TEST(SdKernel, RefusesHugeSteps) {
  for (const char* text : {"1e9", "1e140"}) {
    const Path x{{0, 0}, {Rational::parse(text), 0}};
    EXPECT_THROW((void)double_of(x, origin_in_plane()), LimitError) << text;
    EXPECT_THROW((void)ball_of(x, origin_in_plane()), LimitError) << text;
  }
  EXPECT_THROW((void)ball_of(Path{{0, 0}, {Rational::parse("1e4000"), 0}}, origin_in_plane()),
               LimitError);
}

TEST(SdKernel, RoundingEstimateCoversLongLoops) {
  for (const int scale : {1, 4, 12}) {
    for (const std::size_t channels : {1, 3, 200}) {
      const Steps x = brownian_steps(60, channels, scale, Rational(scale, channels > 3 ? 8 : 1));
      const Estimate loop = sd::kernel(x, x, 1e-15);
      EXPECT_LE(std::abs(loop.value - 1), loop.error()) << scale << ' ' << channels;
    }
  }
}

TEST(SdKernel, AgreesOnEveryInstructionSetAndThreadCount) {
  const Path x(FractionalBrownian(14, 3).sample(1));
  const Path y(FractionalBrownian(11, 3).sample(2));
  const Ball truth = ball_of(x, y);
  const Steps long_x = brownian_steps(150, 3, 3);
  const Steps long_y = brownian_steps(90, 3, 4);
  for (const auto target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    EXPECT_TRUE(covers(double_of(x, y), truth)) << hwy::TargetName(target);
    EXPECT_EQ(sd::kernel(long_x, long_y, 1e-12, {1}).value,
              sd::kernel(long_x, long_y, 1e-12, {3}).value);
  }
  hwy::SetSupportedTargetsForTest(0);
}

TEST(SdKernel, ReportsProgressAndCanBeCancelled) {
  const Steps x = brownian_steps(150, 3, 5);
  std::vector<double> seen;
  (void)sd::kernel(x, x, 1e-12, {1, [&](double fraction) { seen.push_back(fraction); }});
  EXPECT_TRUE(std::ranges::is_sorted(seen));
  EXPECT_NEAR(seen.back(), 1, 1e-9);
  const Control cancel{3, [](double fraction) {
                         if (fraction > 0.01) {
                           throw std::range_error("stop");
                         }
                       }};
  EXPECT_THROW((void)sd::kernel(x, x, 1e-12, cancel), std::range_error);
}

TEST(SdGram, MatchesSinglePairs) {
  std::vector<Steps> paths;
  for (const std::size_t steps : {1, 2, 30, 7, 7, 12, 3, 9, 8, 8, 5, 70, 6, 4, 10, 11, 2, 6, 7}) {
    paths.push_back(brownian_steps(steps, 3, paths.size(), steps == 9 ? 4 : 1));
  }
  paths.emplace_back(Path{{1, 2, 3}});
  for (const auto target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    const Matrix<Estimate> square = sd::gram({paths, paths, Shape::symmetric}, 1e-6, {3});
    const Matrix<Estimate> rows = sd::gram({std::span(paths).first(3), paths}, 1e-6, {1});
    const Matrix<Estimate> serial = sd::gram({paths, paths, Shape::symmetric}, 1e-6, {1});
    for (std::size_t i = 0; i < paths.size(); ++i) {
      for (std::size_t j = 0; j < paths.size(); ++j) {
        // The same truncation is used throughout, so only rounding differs.
        const Estimate single = sd::kernel(paths[i], paths[j], 1e-6);
        EXPECT_NEAR(square(i, j).value, single.value, single.rounding) << i << ' ' << j;
        EXPECT_DOUBLE_EQ(square(i, j).error(), single.error());
        EXPECT_EQ(square(i, j).value, square(j, i).value);
        EXPECT_EQ(square(i, j).value, serial(i, j).value);
        if (i < rows.rows()) {
          EXPECT_NEAR(rows(i, j).value, single.value, single.rounding);
        }
      }
    }
  }
  hwy::SetSupportedTargetsForTest(0);
}

TEST(SdGram, CrossesBatches) {
  std::vector<Steps> lines;
  for (int k = 0; k < 530; ++k) {
    lines.emplace_back(Path{{0}, {Rational(k, 500)}});
  }
  for (const auto target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    const Matrix<Estimate> gram = sd::gram({lines, lines, Shape::symmetric}, 1e-9);
    for (std::size_t i = 0; i < lines.size(); i += 23) {
      for (std::size_t j = 0; j < i; ++j) {
        const double length = static_cast<double>(i - j) / 500;
        EXPECT_NEAR(gram(i, j).value, std::cyl_bessel_j(1, 2 * length) / length, 1e-9);
      }
    }
  }
  hwy::SetSupportedTargetsForTest(0);
}

}  // namespace
}  // namespace freesig
