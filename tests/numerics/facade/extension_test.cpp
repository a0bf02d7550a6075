#include <gtest/gtest.h>

#include <cmath>
#include <memory>
#include <numeric>
#include <vector>

#include "freesig/core/error.hpp"
#include "freesig/numerics/api/chooser.hpp"
#include "freesig/numerics/api/sample.hpp"
#include "freesig/numerics/geometry/lift.hpp"
#include "freesig/numerics/gradient.hpp"
#include "freesig/numerics/kernel.hpp"
#include "freesig/tests/numerics/facade/samples.hpp"

// A lift and a route that the library does not know, as docs/architecture.md says to add them.
namespace freesig::test {
namespace {

/// 1 / (1 + r^2 / 2).
struct Cauchy final : Lift {
  [[nodiscard]] Ball value(const Ball& square) const override { return 2 / (2 + square); }
  [[nodiscard]] Ball slope(const Ball& square) const override { return pow(value(square), 2); }
};

TEST(Extension, ALiftNeedsOnlyItsFormulas) {
  const auto cauchy = std::make_shared<Cauchy>();
  // One step from 0 to 2 has the squared length 2 - 2 / 3 once lifted.
  const Path step{{0}, {2}};
  EXPECT_NEAR(kernel(step, step, {.kind = Kind::sig, .rbf_sigma = 1, .lift = cauchy}).value,
              std::cyl_bessel_i(0, 2 * std::sqrt(4.0 / 3)), 1e-12);

  const std::vector<Path> paths = ragged_sample(2, 4, 2, 1);
  const Rational shift = 1 / pow(Rational(2), 50);
  Matrix<Rational> moved = paths[0].exact_points();
  moved(2, 1) += shift;
  const Precision precision(200);
  for (const Kind kind : {Kind::sd, Kind::sig}) {
    const KernelSpec spec{.kind = kind, .rbf_sigma = Rational(1, 2), .lift = cauchy};
    const Ball truth = certified_kernel(paths[0], paths[1], spec, 30);
    const Estimate entry = gram(paths, spec)(0, 1);
    EXPECT_NEAR(entry.value, truth.to_double(), entry.error());
    const Ball slope = (certified_kernel(Path(moved), paths[1], spec, 30) - truth) / Ball(shift);
    const Gradient found = gradient(paths[0], paths[1], spec);
    EXPECT_NEAR(found.x(2, 1), slope.to_double(), found.error + 1e-14);
  }
}

/// Says that every kernel is 1 for next to nothing, with an error that grows with the paths.
Offer price_guess(const Problem& /*problem*/, double /*budget*/, const Control& /*control*/) {
  return {1e-9, [](const Problem& problem, const Control& /*control*/) {
            const PairSet& pairs = problem.pairs;
            Solution solution{pairs.table<Estimate>()};
            for (std::size_t k = 0; k < pairs.size(); ++k) {
              double length = 0;
              for (const Steps* path : {&pairs.xs[pairs[k].row], &pairs.ys[pairs[k].column]}) {
                length += std::reduce(path->lengths().begin(), path->lengths().end());
              }
              pairs.put(solution.values, pairs[k], {1, std::expm1(length * length)});
            }
            return solution;
          }};
}

TEST(Extension, ARouteIsChosenByPriceAndKeptOnlyWhereItIsAccurate) {
  const Route guess{"guess", price_guess};
  std::vector<const Route*> list{&guess};
  list.insert(list.end(), routes::all().begin(), routes::all().end());

  std::vector<Path> paths = ragged_sample(2, 4, 2, 1);
  paths.push_back(transformed(paths[0], {.scale = Rational(1, 10'000'000)}));
  const KernelSpec spec;
  const Sample sample(paths, "X", spec);
  const Problem problem = pose(sample, sample, spec, Accuracy::promised(default_tolerance));
  const Matrix<Estimate> found = Chooser(problem, {}, list).solve({}).values;
  EXPECT_STREQ(found(2, 2).route, "guess");
  EXPECT_STREQ(found(0, 1).route, "diagrams");
  EXPECT_NEAR(found(0, 1).value, kernel(paths[0], paths[1]).value, 2 * found(0, 1).error());

  list.resize(1);
  EXPECT_THROW((void)Chooser(problem, {}, list).solve({}), LimitError);
}

TEST(Extension, BothKernelsTakePairedPaths) {
  const std::vector<Path> xs = ragged_sample(20, 5, 2, 1);
  const std::vector<Path> ys = ragged_sample(20, 3, 2, 2);
  for (const Kind kind : {Kind::sd, Kind::sig}) {
    const KernelSpec spec{kind};
    const Sample rows(xs, "X", spec);
    const Sample columns(ys, "Y", spec);
    const Problem problem = pose(rows, columns, spec, Accuracy::promised(1e-12), Shape::paired);
    const Matrix<Estimate> found = Chooser(problem, {}).solve({}).values;
    ASSERT_EQ(found.columns(), 1U);
    for (std::size_t k = 0; k < xs.size(); ++k) {
      const Estimate alone = kernel(xs[k], ys[k], spec);
      EXPECT_NEAR(found(k, 0).value, alone.value, found(k, 0).error() + alone.error());
    }
  }
}

}  // namespace
}  // namespace freesig::test
