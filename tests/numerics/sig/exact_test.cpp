#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "freesig/core/error.hpp"
#include "freesig/numerics/gram.hpp"
#include "freesig/numerics/kernel.hpp"
#include "freesig/numerics/sig/solver.hpp"
#include "freesig/numerics/signature.hpp"
#include "freesig/tests/numerics/reference_cases.hpp"
#include "freesig/tests/numerics/sig/swept.hpp"
#include "freesig/tests/support/families.hpp"
#include "freesig/tests/support/files.hpp"
#include "freesig/tests/support/generators.hpp"

namespace freesig::test {
namespace {

Ball enclosure(const Path& x, const Path& y, long bits = 100, const Control& control = {}) {
  return sig::enclose(ExactSteps(x), ExactSteps(y), {bits}, control);
}

bool is_tight(const Ball& ball, long bits) {
  return certainly_less_equal(ldexp(ball.radius(), bits), max(1, ball.lower_abs()));
}

/// Both solvers must give the same kernel for the two pairs.
void require_same_kernel(const Path& x, const Path& y, const Path& other_x, const Path& other_y) {
  const Ball ball = enclosure(x, y);
  const Ball other = enclosure(other_x, other_y);
  RC_ASSERT(is_tight(ball, 100) && is_tight(other, 100));
  RC_ASSERT(ball.overlaps(other));
  const Estimate estimate = swept(other_x, other_y, 1e-12);
  RC_ASSERT(std::abs(estimate.value - ball.to_double()) <= estimate.error());
}

TEST(SigReference, EveryCaseIsEnclosedAndCovered) {
  const Precision precision(1000);
  const std::vector<ReferenceCase> cases = reference_cases("sig");
  for (const auto& [name, x, y, digits, reference] : cases) {
    SCOPED_TRACE(name);
    const long bits = digits * 4 + 20;
    const Ball ball = enclosure(x, y, bits);
    EXPECT_TRUE(reference.contains(ball)) << ball;
    EXPECT_TRUE(is_tight(ball, bits));
    for (const double tolerance : {1e-3, 1e-8, 1e-12, 1e-15}) {
      const Estimate estimate = swept(x, y, tolerance);
      const double scale = std::max(1.0, std::abs(reference.to_double()));
      EXPECT_LE(abs(Ball(estimate.value) - ball).midpoint().to_double(), estimate.error());
      EXPECT_LE(estimate.truncation, std::max(tolerance * scale, estimate.rounding));
      EXPECT_LE(estimate.rounding, 1e-9 * scale);
    }
  }
}

RC_GTEST_PROP(SigLevels, MatchTheTensorSignatures, ()) {
  const auto channels = static_cast<std::size_t>(*integer_in(1, 3));
  const int level = *integer_in(0, 5);
  const Path x = *dyadic_path(channels, 4);
  const Path y = *dyadic_path(channels, 4);
  RC_ASSERT(sig::level_terms(ExactSteps(x), ExactSteps(y), level) ==
            level_inner_products(signature(x.exact_increments(), level),
                                 signature(y.exact_increments(), level)));
}

RC_GTEST_PROP(SigBalls, HoldTheKernelEvenWhenCoarse, ()) {
  const Path x = *dyadic_path(2, 4);
  const Path y = *dyadic_path(2, 4);
  const long bits = *integer_in(1, 40);
  const Ball coarse = enclosure(x, y, bits);
  RC_ASSERT(is_tight(coarse, bits));
  RC_ASSERT(coarse.contains(enclosure(x, y, 120).exact_midpoint()));
}

RC_GTEST_PROP(SigBalls, MatchBesselFunctionsOnLines, ()) {
  const Precision precision(300);
  const Rational a = *dyadic(12);
  const Rational b = *dyadic(12);
  const Ball argument = 2 * sqrt(Ball(abs(a * b)));
  const Ball bessel = a * b < 0 ? bessel_j(0, argument) : bessel_i(0, argument);
  const Path x{{0}, {a}};
  const Path y{{0}, {b}};
  RC_ASSERT(enclosure(x, y).overlaps(bessel));
  require_same_kernel(x, y, x, y);
}

RC_GTEST_PROP(SigInvariance, SwappingAndReversingBoth, ()) {
  const Path x = *dyadic_path(3, 4);
  const Path y = *dyadic_path(3, 4);
  require_same_kernel(x, y, y.reversed(), x.reversed());
}

RC_GTEST_PROP(SigInvariance, RotationAndTranslation, ()) {
  const Rational shift = *dyadic(100'000);
  const auto moved = [&](const Path& path) {
    Matrix<Rational> points = path.exact_points();
    for (std::size_t k = 0; k < points.rows(); ++k) {
      const Rational first = points(k, 0);
      points(k, 0) = (3 * first - 4 * points(k, 1)) / 5 + shift;
      points(k, 1) = (4 * first + 3 * points(k, 1)) / 5;
    }
    return Path(points);
  };
  const Path x = *dyadic_path(2, 4);
  const Path y = *dyadic_path(2, 4);
  require_same_kernel(x, y, moved(x), moved(y));
}

RC_GTEST_PROP(SigInvariance, CuttingAStepAndRetracing, ()) {
  const Path head = *dyadic_path(2, 2);
  const Path detour = *dyadic_path(2, 2);
  const Path y = *dyadic_path(2, 3);
  const Rational a = *dyadic();
  const Rational b = *dyadic();
  const Path whole{{0, 0}, {a, b}};
  const Path cut{{0, 0}, {a / 3, b / 3}, {a, b}};
  const Path retraced = concatenate(detour, detour.reversed());
  require_same_kernel(concatenate(head, whole), y, concatenate(concatenate(head, retraced), cut),
                      y);
}

TEST(SigBalls, ReachPastTheRangeOfDoubles) {
  const Precision precision(200);
  EXPECT_TRUE(enclosure(Path{{0}, {400}}, Path{{0}, {400}}, 40).overlaps(bessel_i(0, 800)));
  EXPECT_TRUE(enclosure(Path{{0, 0}, {1'000'000, 0}}, Path{{0, 0}, {0, 1'000'000}}).contains(1));
}

// Doubles would divide these steps into hundreds of pieces.
TEST(SigBalls, StandInForDoublesOnVeryLongSteps) {
  const KernelSpec spec{.kind = Kind::sig};
  const std::vector<Path> paths{Path{{0, 0}, {Rational(3499, 10), 0}, {350, 1}},
                                Path{{0, 0}, {Rational(-3499, 10), 0}}};
  const Precision precision(200);
  for (const Estimate& estimate :
       {kernel(paths[0], paths[1], spec), gram(paths, paths, spec)(0, 1)}) {
    EXPECT_THAT(estimate.route, testing::EndsWith("in balls"));
    // The second path sees only the first channel, where the first is a line.
    const Ball truth = bessel_j(0, 2 * sqrt(Ball(Rational(3499 * 35))));
    EXPECT_LE((Ball(estimate.value) - truth).upper_abs().to_double(), estimate.error());
  }
}

TEST(SigBalls, DoNotDependOnTheThreads) {
  PathMaker make(1);
  const Path x = make.rough(20, 3, 1);
  const Path y = make.rough(20, 3, 1);
  EXPECT_EQ(enclosure(x, y, 100, {.threads = 1}).to_string(60),
            enclosure(x, y, 100, {.threads = 5}).to_string(60));
}

TEST(SigBalls, RefuseHopelessRequests) {
  const Path huge{{0}, {1'000'000'000}};
  EXPECT_THROW(enclosure(huge, huge), LimitError);
  EXPECT_THROW((void)sig::level_terms(ExactSteps(huge), ExactSteps(huge), -1), InputError);
}

}  // namespace
}  // namespace freesig::test
