#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <iostream>
#include <vector>

#include "freesig/core/error.hpp"
#include "freesig/numerics/fock/plan.hpp"
#include "freesig/numerics/gradient.hpp"
#include "freesig/numerics/sd/solver.hpp"
#include "freesig/tests/support/families.hpp"

namespace freesig {
namespace {

/// The path, the same way back, and then some steps of rest, which move the turn off centre.
Path retraced(const Path& path, std::size_t rests) {
  const Matrix<double>& out = *path.double_points();
  Matrix<double> points(2 * out.rows() - 1 + rests, out.columns());
  for (std::size_t k = 0; k < points.rows(); ++k) {
    const std::size_t last = 2 * out.rows() - 2;
    std::ranges::copy(out.row(k >= last ? 0 : std::min(k, last - k)), points.row(k).begin());
  }
  return Path(points);
}

/// Mostly paths whose features are far smaller than their derivatives.
std::vector<Steps> awkward_paths(std::size_t channels, double size, unsigned seed) {
  test::PathMaker make(seed);
  std::vector<Steps> steps;
  for (const Path& path :
       {make.rough(30, channels, size), make.looping(24, channels, 2 * size),
        make.straight(1, channels, size), make.out_and_back(24, channels, size),
        retraced(make.straight(1, channels, size), 0),
        retraced(make.straight(9, channels, size), 11), retraced(make.rough(12, channels, size), 0),
        retraced(make.rough(9, channels, size), 13), make.rough(5, channels, 1e-7),
        make.rough(2, channels, 0), Path(Matrix<double>(1, channels))}) {
    steps.emplace_back(path, KernelSpec{}, Merging::none);
  }
  return steps;
}

fock::FeaturePlan plan_for(const PairSet& gram, double tolerance) {
  return fock::require_plan({Output::derivative, gram, tolerance}, {});
}

double largest_gap(const GramDerivative& a, const GramDerivative& b) {
  double gap = 0;
  for (const auto side : {&GramDerivative::xs, &GramDerivative::ys}) {
    for (std::size_t i = 0; i < (a.*side).size(); ++i) {
      for (std::size_t k = 0; k < (a.*side)[i].entries().size(); ++k) {
        const double difference = std::abs((a.*side)[i].data()[k] - (b.*side)[i].data()[k]);
        gap = std::max(gap, std::isnan(difference) ? HUGE_VAL : difference);
      }
    }
  }
  return gap;
}

/// The derivatives by points, which is what a call returns.
GramDerivative at_points(const PairSet& pair, GramDerivative found) {
  found.xs[0] = by_points(pair.xs[0], found.xs[0]);
  found.ys[0] = by_points(pair.ys[0], found.ys[0]);
  return found;
}

TEST(FockDerivative, IsWithinFiveTolerancesOfTheDiagrams) {
  const Matrix<double> one(1, 1, 1);
  double worst = 0;
  for (const auto& [channels, size] : {std::pair(1, 3.0), {2, 0.2}, {2, 0.8}, {3, 0.3}}) {
    const std::vector<Steps> paths = awkward_paths(channels, size, 1);
    for (std::size_t i = 0; i < paths.size(); ++i) {
      for (std::size_t j = 0; j <= i; ++j) {
        const PairSet pair{{&paths[i], 1}, {&paths[j], 1}, Shape::full, &one};
        const GramDerivative truth = sd::differentiate(pair, 1e-15);
        for (const double tolerance : {1e-4, 1e-8, 1e-12}) {
          const GramDerivative found = fock::differentiate(pair, plan_for(pair, tolerance), {1});
          EXPECT_NEAR(found.sum.value, truth.sum.value, found.sum.error() + truth.sum.error());
          EXPECT_LE(found.sum.truncation, 1.01 * tolerance);
          const double gap =
              largest_gap(at_points(pair, found), at_points(pair, truth)) / tolerance;
          EXPECT_LT(gap, 5) << channels << " channels, paths " << i << " and " << j;
          worst = std::max(worst, gap);
        }
      }
    }
  }
  std::cout << "the largest error is " << worst << " tolerances\n";
}

TEST(FockDerivative, IsTheSameWithLessMemory) {
  const std::vector<Steps> paths = awkward_paths(2, 0.4, 2);
  for (const std::size_t columns : {0, 7}) {
    Matrix<double> weights(paths.size(), columns == 0 ? paths.size() : columns);
    for (std::size_t k = 0; k < weights.entries().size(); ++k) {
      weights.data()[k] = std::cos(static_cast<double>(k));
    }
    const PairSet gram{paths, std::span(paths).first(weights.columns()),
                       columns == 0 ? Shape::symmetric : Shape::full, &weights};
    fock::FeaturePlan plan = plan_for(gram, 1e-12);
    ASSERT_TRUE(plan.keeps_parts);
    const GramDerivative whole = fock::differentiate(gram, plan, {});
    plan.keeps_parts = false;
    EXPECT_EQ(largest_gap(fock::differentiate(gram, plan, {}), whole), 0);
    plan.block_size = 4;
    plan.partner_block_size = 3;
    const GramDerivative blocked = fock::differentiate(gram, plan, {});
    EXPECT_LT(largest_gap(blocked, whole), 1e-13);
    EXPECT_NEAR(blocked.sum.value, whole.sum.value, 1e-13);
  }
}

TEST(FockDerivative, APlanTooLargeIsRefusedWhenItIsRun) {
  const std::vector<Steps> paths = awkward_paths(1, 0.4, 2);
  const Matrix<double> weights(paths.size(), paths.size(), 1);
  const PairSet gram{paths, paths, Shape::symmetric, &weights};
  fock::FeaturePlan plan = plan_for(gram, 1e-6);
  plan.cost.bytes = 1e18;
  EXPECT_THROW(fock::differentiate(gram, plan, {}), LimitError);
  EXPECT_THROW(fock::gram(plan, {}), LimitError);
  EXPECT_THROW(fock::mean_kernels(plan, {}), LimitError);
}

TEST(FockDerivative, IsTheDefaultWhereDiagramsWouldBeRefused) {
  test::PathMaker make(3);
  const Path walk = make.rough(60'000, 1, 1);
  Matrix<double> points(walk.points(), 2);
  for (std::size_t k = 0; k < points.rows(); ++k) {
    points(k, 0) = (*walk.double_points())(k, 0);
  }
  const Path x(points);
  const Path y{{0, 0}, {Rational(1, 2), 0}};
  // Along one line K = J_1(2 r) / r, for the difference r of the two increments.
  const double r = (*x.double_points())(60'000, 0) - (*x.double_points())(0, 0) - 0.5;
  const double slope = -2 * std::cyl_bessel_j(2, 2 * std::abs(r)) / r;
  const Gradient found = gradient(x, y, {}, 1e-9);
  EXPECT_STREQ(found.kernel.route, "fock");
  EXPECT_NEAR(found.x(60'000, 0), slope, 1e-8);
  EXPECT_NEAR(found.x(31'234, 0), 0, 1e-8);
  EXPECT_NEAR(found.y(0, 0), slope, 1e-8);
}

}  // namespace
}  // namespace freesig
