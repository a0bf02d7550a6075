#include "freesig/numerics/gradient.hpp"

#include <cmath>
#include <numeric>

#include "freesig/numerics/geometry/derivative.hpp"
#include "freesig/numerics/kernel.hpp"
#include "freesig/tests/numerics/facade/samples.hpp"
#include "freesig/tests/support/families.hpp"
#include "freesig/tests/support/generators.hpp"

namespace freesig {
namespace {

/// A central difference of 30-digit certified values, right to about 1e-18.
double certified_derivative(const Path& x, const Path& y, const KernelSpec& spec,
                            std::size_t entry) {
  const Rational step(1, 1L << 32);
  const auto moved = [&](const Rational& by) {
    Matrix<Rational> points = x.exact_points();
    points.data()[entry] += by;
    return certified_kernel(Path(points), y, spec, 30);
  };
  return ((moved(step) - moved(-step)) / Ball(2 * step)).to_double();
}

/// The largest error of the gradient, relative to max(1, |K|, |derivative|).
double worst_gradient_error(const Path& x, const Path& y, KernelSpec spec) {
  const Gradient found = gradient(x, y, spec);
  spec.method = Method::automatic;
  const double value = certified_kernel(x, y, spec, 20).to_double();
  EXPECT_NEAR(found.kernel.value, value, found.kernel.error() + 2e-16 * std::abs(value));
  double worst = 0;
  const auto compare = [&](const Matrix<double>& by, const Path& moving, const Path& fixed) {
    EXPECT_EQ(by.entries().size(), moving.points() * moving.channels());
    for (std::size_t k = 0; k < by.entries().size(); ++k) {
      const double truth = certified_derivative(moving, fixed, spec, k);
      worst = std::max(worst, std::abs(by.data()[k] - truth) /
                                  std::max({1.0, std::abs(value), std::abs(truth)}));
    }
  };
  compare(found.x, x, y);
  compare(found.y, y, x);
  return worst;
}

constexpr double gradient_tolerance = 1e-10;

class GradientOf : public testing::TestWithParam<std::tuple<Kind, bool>> {
 protected:
  KernelSpec spec_{
      .kind = std::get<0>(GetParam()),
      .rbf_sigma = std::get<1>(GetParam()) ? std::optional(Rational(3, 4)) : std::nullopt};
};
INSTANTIATE_TEST_SUITE_P(Kernels, GradientOf,
                         testing::Combine(testing::Values(Kind::sd, Kind::sig), testing::Bool()),
                         [](const auto& info) {
                           return std::string(to_string(std::get<0>(info.param))) +
                                  (std::get<1>(info.param) ? "_rbf" : "_linear");
                         });

TEST_P(GradientOf, GeneralPaths) {
  const std::vector<Path> paths = test::ragged_sample(2, 2, 2, 1);
  EXPECT_LT(worst_gradient_error(paths[0], paths[1], spec_), gradient_tolerance);
}

TEST_P(GradientOf, ZeroAndTinySteps) {
  const Rational tiny = Rational::parse("1e-170");
  const Path x{{0, 0}, {0, 0}, {1, Rational(1, 2)}, {1, Rational(1, 2)}};
  const Path y{
      {0, 0}, {tiny, tiny}, {Rational(1, 3), -1}, {Rational(1, 3) + Rational(1, 1L << 30), -1}};
  EXPECT_LT(worst_gradient_error(x, y, spec_), gradient_tolerance);
  EXPECT_LT(worst_gradient_error(Path{{1, 1}, {1, 1}}, x, spec_), gradient_tolerance);
}

TEST_P(GradientOf, EqualPathsAndSinglePoints) {
  const Path x{{0, 0}, {1, 0}, {1, 1}};
  EXPECT_LT(worst_gradient_error(x, x, spec_), gradient_tolerance);
  EXPECT_LT(worst_gradient_error(x, Path{{2, 3}}, spec_), gradient_tolerance);
  EXPECT_LT(worst_gradient_error(Path{{0, 1}}, Path{{2, 3}}, spec_), gradient_tolerance);
}

TEST_P(GradientOf, EveryTransformFarFromTheOrigin) {
  spec_.scale = Rational(-2, 3);
  spec_.add_time = spec_.lead_lag = true;
  const Rational far(300'000'001, 3);
  EXPECT_LT(worst_gradient_error(Path{{far}, {far + 1}, {far - Rational(1, 2)}},
                                 Path{{far + 1}, {far}}, spec_),
            gradient_tolerance);
}

TEST_P(GradientOf, LongPathsOnSeveralThreads) {
  test::PathMaker make(1);
  const Path x = make.rough(410, 50, 1);
  const Path y = make.rough(200, 50, 1);
  const Gradient found = gradient(x, y, spec_, 1e-13, {3});
  EXPECT_EQ(found.y, gradient(x, y, spec_, 1e-13, {1}).y);
  // Along a random direction of both paths, against a difference of the fourth order.
  const Matrix<double> u = *make.rough(410, 50, 1).double_points();
  const Matrix<double> v = *make.rough(200, 50, 1).double_points();
  const auto at = [&](double t) {
    Matrix<double> a = *x.double_points();
    Matrix<double> b = *y.double_points();
    add_weighted(a, t, u);
    add_weighted(b, t, v);
    return kernel(Path(a), Path(b), spec_, 1e-14).value;
  };
  const auto dot = [](const Matrix<double>& a, const Matrix<double>& b) {
    return std::inner_product(a.entries().begin(), a.entries().end(), b.data(), 0.0);
  };
  constexpr double h = 1e-3;
  EXPECT_NEAR(dot(found.x, u) + dot(found.y, v),
              (8 * (at(h) - at(-h)) - (at(2 * h) - at(-2 * h))) / (12 * h), 1e-9);
}

TEST(Gradient, ByFockFeatures) {
  const std::vector<Path> paths = test::ragged_sample(2, 2, 2, 1);
  const KernelSpec spec{.scale = Rational(1, 2), .method = Method::fock};
  EXPECT_LT(worst_gradient_error(paths[0], paths[1], spec), gradient_tolerance);
}

}  // namespace
}  // namespace freesig
