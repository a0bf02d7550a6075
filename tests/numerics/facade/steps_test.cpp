#include "freesig/numerics/geometry/steps.hpp"

#include <hwy/targets.h>

#include <cmath>

#include "freesig/core/error.hpp"
#include "freesig/numerics/random/fractional_brownian.hpp"
#include "freesig/tests/support/generators.hpp"

namespace freesig {
namespace {

/// The largest error of the inner products in doubles, relative to the two steps' lengths.
double worst_product_error(const Path& x, const Path& y, const KernelSpec& spec) {
  const Steps u(x, spec);
  const Steps v(y, spec);
  const Matrix<double> rounded = inner_products(u, v);
  const Matrix<Ball> exact = ball_inner_products(ExactSteps(x, spec), ExactSteps(y, spec));
  EXPECT_EQ(rounded.entries().size(), exact.entries().size());
  double worst = 0;
  for (std::size_t i = 0; i < exact.rows(); ++i) {
    for (std::size_t j = 0; j < exact.columns(); ++j) {
      const double error = abs(exact(i, j) - Ball(rounded(i, j))).upper_double();
      worst = std::max(std::isnan(error) ? 1 : error / u.lengths()[i] / v.lengths()[j], worst);
    }
  }
  return worst;
}

/// Steps whose lengths range from 1e-12 to 30, a long way from the origin.
Path mixed_steps(std::uint64_t seed, const Rational& offset) {
  const Matrix<Rational> steps = Path(FractionalBrownian(19, 2).sample(seed)).exact_increments();
  Matrix<Rational> points(20, 2, offset);
  for (std::size_t i = 0; i < 19; ++i) {
    const Rational size = i == 17 ? 100 : 5 * pow(Rational(1, 1000), long((i + seed) % 5));
    for (std::size_t c = 0; c < 2; ++c) {
      points(i + 1, c) = points(i, c) + size * steps(i, c);
    }
  }
  return Path(points);
}

TEST(Transforms, ScaleThenLeadLagThenTime) {
  const Path path{{1}, {2}, {1}};
  const Path expected{
      {3, 3, 0}, {6, 3, Rational(1, 4)}, {6, 6, Rational(1, 2)}, {3, 6, Rational(3, 4)}, {3, 3, 1}};
  EXPECT_EQ(transformed(path, {.scale = 3, .add_time = true, .lead_lag = true}).exact_points(),
            expected.exact_points());
  EXPECT_EQ(transformed(Path{{5}}, {.add_time = true}).exact_points(),
            (Path{{5, 0}}).exact_points());
}

TEST(StepProducts, KeepTheirDigitsOnEveryInstructionSet) {
  for (const auto target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    for (const Rational& offset : {Rational(0), Rational(100'000'001, 3)}) {
      const Path x = mixed_steps(1, offset);
      const Path y = mixed_steps(2, offset);
      const KernelSpec lifted{.rbf_sigma = Rational(7, 10)};
      EXPECT_LT(worst_product_error(x, y, {}), 1e-15) << hwy::TargetName(target);
      EXPECT_LT(worst_product_error(x, y, lifted), 2e-15) << hwy::TargetName(target);
      EXPECT_LT(worst_product_error(x, x, lifted), 2e-15) << hwy::TargetName(target);
    }
  }
  hwy::SetSupportedTargetsForTest(0);
}

TEST(StepProducts, DoublesGoThroughEveryTransform) {
  Matrix<double> far = FractionalBrownian(40, 5).sample(3);
  std::for_each_n(far.data(), far.entries().size(), [](double& entry) { entry += 1e8; });
  KernelSpec spec{.scale = Rational(1, 3), .add_time = true, .lead_lag = true};
  EXPECT_LT(worst_product_error(Path(far), Path(far).reversed(), spec), 2e-15);
  spec.rbf_sigma = Rational(3, 10);
  EXPECT_LT(worst_product_error(Path(far), Path(far).reversed(), spec), 2e-15);
}

TEST(StepProducts, RbfHasTheStatedWidth) {
  const Path line{{0, 0}, {3, 4}};
  const Steps steps(line, {.rbf_sigma = 5});
  EXPECT_NEAR(inner_products(steps, steps)(0, 0), 2 - 2 * std::exp(-0.5), 1e-15);
  EXPECT_NEAR(steps.lengths()[0], std::sqrt(2 - 2 * std::exp(-0.5)), 1e-15);
}

RC_GTEST_PROP(StepProducts, ReversingTheStepsIsReversingThePath, (bool lifted)) {
  const Path x = *test::dyadic_path(2, 11);
  const KernelSpec spec{.rbf_sigma = lifted ? std::optional<Rational>(1) : std::nullopt};
  const Steps other(*test::dyadic_path(2, 5), spec);
  RC_ASSERT(inner_products(other, Steps(x, spec).reversed()) ==
            inner_products(other, Steps(x.reversed(), spec)));
  const ExactSteps backwards(x.reversed(), spec);
  RC_ASSERT(ExactSteps(x, spec).reversed().increments() == backwards.increments());
  RC_ASSERT(ExactSteps(x, spec).reversed().points() == backwards.points());
}

RC_GTEST_PROP(ExactStepsTest, ARetracedPathCancelsEntirely, ()) {
  const Path x = *test::dyadic_path(2, 8);
  RC_ASSERT(ExactSteps(concatenate(x, x.reversed())).size() == 0U);
}

TEST(StepsTest, ExtremeSizesAreRightOrRefused) {
  const Rational tiny = Rational::parse("1e-200");
  const Path path{{0, 0}, {0, 0}, {3 * tiny, 4 * tiny}};
  ASSERT_EQ(Steps(path).size(), 1U);
  EXPECT_DOUBLE_EQ(Steps(path).lengths()[0], 5e-200);
  EXPECT_EQ(Steps(path, {}, Merging::none).size(), 2U);
  const Path huge{{0}, {Rational::parse("1e400")}};
  EXPECT_THROW(Steps{huge}, LimitError);
  EXPECT_EQ(Steps(huge, {.scale = Rational::parse("1e-400")}).lengths()[0], 1);
  EXPECT_THROW(Steps(path, {.rbf_sigma = 0}), InputError);
}

}  // namespace
}  // namespace freesig
