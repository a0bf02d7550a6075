#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include "freesig/core/error.hpp"
#include "freesig/numerics/gradient.hpp"
#include "freesig/numerics/schemes.hpp"
#include "freesig/numerics/statistics.hpp"
#include "freesig/tests/numerics/facade/ledger.hpp"

// Kernels cut at a level. Balls are held to the exact series, and doubles to the balls.
namespace freesig::test {
namespace {

void cut_signature(Setting& setting) {
  setting.spec.kind = Kind::sig;
  setting.spec.level = static_cast<int>(setting.make.below(7));
  const bool has_features = !setting.spec.rbf_sigma && setting.make.below(3) == 0;
  setting.spec.method = has_features ? Method::automatic : Method::sweep;
}

TEST(Level, IsTheSumOfTheSeries) {
  for_each_setting<Ledger>(draws(24), [](Setting& setting, Ledger& ledger) {
    setting.spec = {.kind = setting.make.below(2) == 0 ? Kind::sd : Kind::sig,
                    .add_time = setting.spec.add_time,
                    .level = static_cast<int>(setting.make.below(7))};
    const std::vector<Path> paths = setting.sample(2, 9);
    const std::vector<Rational> terms =
        level_terms(paths[0], paths[1], setting.spec, *setting.spec.level);
    const Rational sum = std::accumulate(terms.begin(), terms.end(), Rational());
    EXPECT_TRUE(certified_kernel(paths[0], paths[1], setting.spec, 30).contains(sum));
    ledger.check(setting, kernel(paths[0], paths[1], setting.spec, setting.tolerance), Ball(sum),
                 abs(Ball(sum)));
  });
}

TEST(Level, TendsToTheKernelUnderALift) {
  const Path x{{0, 0}, {Rational(1, 4), 0}, {0, Rational(1, 3)}};
  const Path y{{Rational(1, 5), 0}, {0, Rational(1, 4)}};
  for (const Kind kind : {Kind::sd, Kind::sig}) {
    const double whole = kernel(x, y, {.kind = kind, .rbf_sigma = 1}).value;
    EXPECT_NEAR(kernel(x, y, {.kind = kind, .rbf_sigma = 1, .level = 14}).value, whole, 2e-11);
    EXPECT_GT(std::abs(kernel(x, y, {.kind = kind, .rbf_sigma = 1, .level = 2}).value - whole),
              1e-6);
  }
  EXPECT_NEAR(kernel(x, y, {.kind = Kind::sig, .level = 1000}).value,
              kernel(x, y, {.kind = Kind::sig}).value, 2e-12);
}

TEST(Level, KeepsThePromiseOnKernels) {
  for_each_setting<Ledger>(draws(120), [](Setting& setting, Ledger& ledger) {
    cut_signature(setting);
    const Path x = setting.path(60);
    const Path y = setting.make.below(4) == 0 ? x : setting.path(60);
    const Ball truth = setting.truth(x, y);
    ledger.check(setting, kernel(x, y, setting.spec, setting.tolerance), truth, abs(truth));
  });
}

TEST(Level, KeepsThePromiseOnGradients) {
  for_each_setting<Ledger>(draws(40), [](Setting& setting, Ledger& ledger) {
    cut_signature(setting);
    setting.spec.method = setting.make.below(5) == 0 ? Method::balls : setting.spec.method;
    const std::vector<Path> paths = setting.sample(2, 20);
    const Gradient found = gradient(paths[0], paths[1], setting.spec, setting.tolerance);
    const std::size_t point = setting.make.below(paths[0].points());
    const double unit = 1 / setting.spec.rbf_sigma.value_or(1).to_double();
    ledger.check(
        setting, {found.x(point, 0), found.error, 0, found.kernel.route},
        slope_of(paths[0], point, 0, [&](const Path& x) { return setting.truth(x, paths[1], 40); }),
        Ball(std::max({steepest(found.x), steepest(found.y),
                       unit * std::max(1.0, std::abs(found.kernel.value))})));
  });
}

TEST(Level, IsTheSameByEitherMethodOnMatricesAndStatistics) {
  AwkwardMaker make(5);
  std::vector<Path> pool;
  while (pool.size() < 30) pool.push_back(make.draw(make.below(6), 1 + make.below(90), 2, 6));
  const auto spec = [](Method method) {
    return KernelSpec{.kind = Kind::sig, .add_time = true, .method = method, .level = 4};
  };
  const Matrix<Estimate> swept = normalized_gram(pool, spec(Method::sweep));
  const Matrix<Estimate> multiplied = normalized_gram(pool, spec(Method::features));
  EXPECT_STREQ(swept(1, 0).route, "sweep by levels");
  EXPECT_STREQ(multiplied(1, 0).route, "features");
  for (std::size_t k = 0; k < swept.entries().size(); ++k) {
    ASSERT_NEAR(swept.entries()[k].value, multiplied.entries()[k].value,
                swept.entries()[k].error() + multiplied.entries()[k].error());
  }
  const auto statistic = [&](Method method) {
    return mmd2(Paths(pool).first(12), Paths(pool).subspan(12), spec(method));
  };
  EXPECT_NEAR(statistic(Method::sweep).value, statistic(Method::features).value,
              statistic(Method::sweep).error() + statistic(Method::features).error());
}

TEST(Level, IsNeverIgnored) {
  const Path x{{0, 0}, {1, 0}, {1, 1}};
  EXPECT_THROW((void)kernel(x, x, {.level = -1}), InputError);
  EXPECT_THROW((void)kernel(x, x, {.method = Method::diagrams, .level = 2}), InputError);
  EXPECT_THROW((void)gradient(x, x, {.level = 2}), LimitError);
  EXPECT_THROW((void)scheme_value(Scheme::trapezoid, x, x, {.level = 2}), InputError);
  // Too long for doubles to hold even a step.
  const Path line{{0}, {pow(Rational(10), 200)}};
  EXPECT_TRUE(certified_kernel(line, line, {.kind = Kind::sig, .level = 1}, 10)
                  .contains(1 + pow(Rational(10), 400)));
}

}  // namespace
}  // namespace freesig::test
