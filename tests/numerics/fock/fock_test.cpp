#include <algorithm>
#include <cmath>
#include <numbers>
#include <set>
#include <stdexcept>

#include "freesig/core/error.hpp"
#include "freesig/numerics/fock/plan.hpp"
#include "freesig/numerics/fock/solver.hpp"
#include "freesig/numerics/fock/thin_product.hpp"
#include "freesig/numerics/random/fractional_brownian.hpp"
#include "freesig/numerics/sd/solver.hpp"
#include "freesig/tests/support/generators.hpp"

namespace freesig {
namespace {

Steps rough(std::size_t steps, std::size_t channels, Rational scale, std::uint64_t index,
            double hurst = 0.5) {
  return Steps(Path(FractionalBrownian(steps, channels, hurst).sample(7, index)),
               {.scale = std::move(scale)}, Merging::none);
}

Steps circle(std::size_t steps, double radius, double turns) {
  Matrix<double> points(steps + 1, 2);
  for (std::size_t k = 0; k <= steps; ++k) {
    const double angle = 2 * std::numbers::pi * turns * static_cast<double>(k) / steps;
    points(k, 0) = radius * std::cos(angle);
    points(k, 1) = radius * std::sin(angle);
  }
  return Steps(Path(points));
}

void expect_honest(const Steps& x, const Steps& y, double tolerance) {
  const Estimate found = fock::kernel(x, y, tolerance);
  const Estimate truth = sd::kernel(x, y, 1e-14, {});
  EXPECT_NEAR(found.value, truth.value, found.error() + truth.error()) << "at " << tolerance;
  EXPECT_LE(found.truncation, 1.01 * tolerance);
}

TEST(Fock, LinesGiveBesselFunctions) {
  for (const double length : {1e-9, 0.1, 1.0, 1.5, 4.0, 12.0}) {
    Matrix<double> ends(2, 1);
    ends(1, 0) = length;
    const Estimate found = fock::kernel(Steps(Path(ends)), Steps(Path{{0}}), 1e-14);
    EXPECT_NEAR(found.value, std::cyl_bessel_j(1, 2 * length) / length, found.error()) << length;
    EXPECT_LT(found.error(), 1e-13);
  }
}

TEST(Fock, DeclinesLongPathsInManyChannels) {
  const std::vector<Steps> paths{rough(100'000, 12, Rational(1, 4), 0)};
  EXPECT_FALSE(fock::predict_cost(paths, {}, 1e-12));
}

TEST(Fock, ConstantPathsGiveOne) {
  const Steps point(Path{{1, 2}, {1, 2}});
  EXPECT_EQ(fock::kernel(point, point, 1e-12).value, 1);
}

TEST(Fock, ErrorCoversRoughSmoothAndWindingPaths) {
  for (const double tolerance : {1e-1, 1e-3, 1e-6, 1e-9, 1e-12}) {
    for (const double hurst : {0.3, 0.5, 0.8}) {
      expect_honest(rough(40, 2, Rational(1, 2), 0, hurst), rough(57, 2, Rational(1, 2), 1, hurst),
                    tolerance);
    }
    expect_honest(rough(30, 3, Rational(1, 3), 2), rough(30, 3, Rational(1, 3), 3), tolerance);
    expect_honest(circle(40, 0.7, 1), circle(33, 0.5, -1), tolerance);
    expect_honest(circle(60, 0.2, 9), circle(1, 0, 0), tolerance);
    expect_honest(rough(50, 1, 3, 4), rough(50, 1, 3, 5), tolerance);
  }
  expect_honest(rough(6, 12, Rational(1, 50), 0), rough(6, 12, Rational(1, 50), 1), 1e-6);
}

// Against itself a path's dropped levels overlap in full, which is the estimate's worst case.
TEST(Fock, APathAgainstItselfShowsTheEstimateIsHonestAndNotIdle) {
  const Steps x = rough(3000, 2, Rational(7, 10), 0);
  for (const double tolerance : {1e-4, 1e-6, 1e-8}) {
    const Estimate found = fock::kernel(x, x, tolerance);
    EXPECT_LE(std::abs(found.value - 1), found.error());
    EXPECT_GE(std::abs(found.value - 1), 1e-4 * found.error());
  }
}

// The true feature is the vacuum, so only the two sides' errors meet each other above level 0.
TEST(Fock, RetracedPathsGiveOne) {
  for (const Rational& side : {Rational(1, 4), Rational(1), Rational(2)}) {
    const Path out{{0, 0}, {side, 0}, {side, Rational(1, 2)}};
    const Steps there_and_back(concatenate(out, out.reversed()));
    for (const double tolerance : {1.0, 1e-3, 1e-5, 1e-8}) {
      const Estimate found = fock::kernel(there_and_back, there_and_back, tolerance);
      EXPECT_NEAR(found.value, 1, found.error()) << side << " at " << tolerance;
    }
  }
}

RC_GTEST_PROP(Fock, AgreesWithTheDiagramRecurrence, ()) {
  const auto channels = static_cast<std::size_t>(*test::integer_in(1, 3));
  const KernelSpec spec{.scale = Rational(1, 2 * channels)};
  const Steps x(*test::dyadic_path(channels, 6), spec, Merging::none);
  const Steps y(*test::dyadic_path(channels, 6), spec);
  const Estimate found = fock::kernel(x, y, std::pow(10, -*test::integer_in(1, 11)));
  const Estimate truth = sd::kernel(x, y, 1e-14, {});
  RC_ASSERT(std::abs(found.value - truth.value) <= found.error() + truth.error());
}

TEST(Fock, GramMatricesAreRightSymmetricAndTheSameOnAnyThreads) {
  std::vector<Steps> paths;
  for (std::size_t k = 0; k < 101; ++k) paths.push_back(rough(1 + k % 9, 2, Rational(k, 300), k));
  const std::span<const Steps> last_few = std::span(paths).last(3);
  const Matrix<Estimate> square = fock::gram(paths, 1e-9, {.threads = 1});
  const Matrix<Estimate> threaded = fock::gram(paths, 1e-9, {.threads = 3});
  const Matrix<Estimate> tall = fock::gram(paths, last_few, 1e-9);
  const Matrix<Estimate> truth = sd::gram({paths, paths, Shape::symmetric}, 1e-14, {});
  for (std::size_t i = 0; i < paths.size(); ++i) {
    for (std::size_t j = 0; j < paths.size(); ++j) {
      ASSERT_EQ(square(i, j).value, square(j, i).value);
      ASSERT_EQ(square(i, j).value, threaded(i, j).value);
      ASSERT_NEAR(square(i, j).value, truth(i, j).value, square(i, j).error());
    }
    ASSERT_NEAR(tall(i, 1).value, truth(i, 99).value, tall(i, 1).error());
  }
}

TEST(Fock, HoldingFewerFeaturesAtOnceChangesNothing) {
  std::vector<Steps> paths;
  for (std::size_t k = 0; k < 8; ++k) paths.push_back(rough(4, 2, Rational(k, 12), k));
  for (const std::size_t columns : {0, 2, 7}) {
    const fock::Request request{Output::values,
                                columns == 0 ? PairSet{paths, paths, Shape::symmetric}
                                             : PairSet{paths, std::span(paths).last(columns)},
                                1e-8};
    fock::FeaturePlan plan = fock::make_plan(request, {}).value();
    const Matrix<Estimate> whole = fock::gram(plan, {});
    plan.block_size = 3;
    EXPECT_TRUE(std::ranges::equal(whole.entries(), fock::gram(plan, {}).entries(), {},
                                   &Estimate::value, &Estimate::value));
  }
}

TEST(Fock, MeanKernelsAreTheMeansOfTheGramMatrices) {
  std::vector<Steps> xs;
  for (std::size_t k = 0; k < 140; ++k) xs.push_back(rough(3, 2, Rational(k, 1000), k));
  const std::vector ys{rough(5, 2, Rational(1, 2), 200), rough(9, 2, Rational(2, 3), 201)};
  const auto expect_mean = [](const Estimate& found, const Matrix<Estimate>& gram) {
    long double sum = 0;
    for (const Estimate& entry : gram.entries()) sum += entry.value;
    EXPECT_NEAR(found.value, sum / gram.entries().size(), found.error());
    EXPECT_LE(found.truncation, 1e-9);
  };
  const fock::MeanKernels means = fock::mean_kernels(xs, ys, 1e-9, {.threads = 3});
  expect_mean(means.xx, sd::gram({xs, xs, Shape::symmetric}, 1e-14, {}));
  expect_mean(means.xy, sd::gram({xs, ys}, 1e-14, {}));
  expect_mean(means.yy, sd::gram({ys, ys, Shape::symmetric}, 1e-14, {}));
  EXPECT_EQ(means.xy.value, fock::mean_kernels(xs, ys, 1e-9, {.threads = 1}).xy.value);
  EXPECT_THROW(fock::mean_kernels(xs, {}, 1e-9), InputError);
}

TEST(Fock, PredictsLinearCostAndRisingLevels) {
  const auto cost = [](std::size_t steps, double tolerance) {
    const std::vector paths{rough(steps, 2, Rational(7, 10), 0)};
    return fock::predict_cost(paths, {}, tolerance).value_or(fock::Cost{});
  };
  EXPECT_GT(cost(2000, 1e-12).level, cost(2000, 1e-4).level);
  EXPECT_NEAR(cost(20000, 1e-4).flops / cost(2000, 1e-4).flops, 10, 2);
}

TEST(Fock, DeclinesWhatItCannotDo) {
  const std::vector wide{rough(20, 12, 1, 0)};
  const std::vector huge{Steps(Path{{0, 0}, {1'000'000'000, 0}})};
  const std::vector large{rough(500, 2, 30, 0)};
  const std::vector lifted{Steps(Path{{0}, {1}}, {.rbf_sigma = 1})};
  for (const auto& paths : {wide, huge, large, lifted}) {
    EXPECT_FALSE(fock::predict_cost(paths, {}, 1e-12));
    EXPECT_THROW(fock::gram(paths, 1e-12), LimitError);
  }
  const std::vector easy{rough(20, 2, Rational(1, 2), 0)};
  EXPECT_TRUE(fock::predict_cost(easy, {}, 1e-8, 1e12));
  EXPECT_FALSE(fock::predict_cost(easy, {}, 1e-8, 1e6));
  EXPECT_THROW(fock::kernel(easy[0], wide[0], 1e-8), InputError);
  EXPECT_THROW(fock::kernel(easy[0], easy[0], std::nan("")), InputError);
}

TEST(Fock, ProgressRisesToOneAndCanCancel) {
  const Steps x = rough(2000, 2, Rational(1, 2), 0);
  std::vector<double> seen;
  fock::kernel(x, x, 1e-6, {.threads = 1, .progress = [&](double at) { seen.push_back(at); }});
  EXPECT_TRUE(std::ranges::is_sorted(seen));
  EXPECT_GT(std::set(seen.begin(), seen.end()).size(), 3);
  EXPECT_DOUBLE_EQ(seen.back(), 1);
  const Control cancelling{.threads = 2, .progress = [](double) { throw std::range_error(""); }};
  EXPECT_THROW(fock::kernel(x, x, 1e-6, cancelling), std::range_error);
}

RC_GTEST_PROP(Fock, PackedProductsAreExactOnIntegers, ()) {
  const auto rows = static_cast<std::size_t>(*test::integer_in(1, 45));
  const auto columns = static_cast<std::size_t>(*test::integer_in(1, 70));
  const auto depth = static_cast<std::size_t>(*test::integer_in(1, 24));
  Matrix<double> a(rows, depth);
  Matrix<double> b(depth, columns);
  for (std::size_t k = 0; k < rows * depth; ++k) a.data()[k] = static_cast<double>(k * k % 11);
  for (std::size_t k = 0; k < depth * columns; ++k) b.data()[k] = static_cast<double>(k % 13);
  Matrix<double> found(rows, columns, 1);
  Matrix<double> expected = found;
  fock::add_packed_product(rows, columns, depth, a.data(), b.data(), found.data());
  for (std::size_t n = 0; n < rows * columns; ++n) {
    for (std::size_t k = 0; k < depth; ++k) {
      expected.data()[n] += a(n / columns, k) * b(k, n % columns);
    }
  }
  RC_ASSERT(found == expected);
}

}  // namespace
}  // namespace freesig
