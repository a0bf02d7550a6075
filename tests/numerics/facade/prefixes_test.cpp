#include "freesig/numerics/prefixes.hpp"

#include <gmock/gmock.h>

#include <numeric>

#include "freesig/core/error.hpp"
#include "freesig/numerics/lifts.hpp"
#include "freesig/tests/numerics/facade/ledger.hpp"
#include "freesig/tests/numerics/facade/samples.hpp"

namespace freesig::test {
namespace {

Path first_points(const Path& path, std::size_t count) {
  Matrix<Rational> points(count, path.channels());
  std::copy_n(path.exact_points().data(), count * path.channels(), points.data());
  return Path(points);
}

TEST(Prefixes, KeepThePromise) {
  for_each_setting<Ledger>(draws(70), [](Setting& setting, Ledger& ledger) {
    AwkwardMaker& make = setting.make;
    KernelSpec& spec = setting.spec;
    spec.method = Method::automatic;
    spec.lead_lag = setting.channels <= 2 && make.below(5) == 0;
    spec.base_point = spec.rbf_sigma && make.below(3) == 0;
    spec.lift = spec.rbf_sigma && make.below(2) == 0 ? matern(Rational(1, 2)) : nullptr;
    const Path x = setting.path(spec.lead_lag ? 24 : 60);
    const Path y = make.below(4) == 0 ? x : setting.path(spec.lead_lag ? 24 : 60);
    PrefixKernels found;
    try {
      found = prefix_kernels(x, y, spec, setting.tolerance, one_thread);
    } catch (const LimitError& error) {
      // Only paths this long may lose more digits than two words have.
      const auto length = [&](const Path& path) {
        const Steps steps(path, spec, Merging::none);
        return std::reduce(steps.lengths().begin(), steps.lengths().end());
      };
      EXPECT_GT(length(x) * length(y), 500) << error.what();
      return;
    }
    ASSERT_EQ(found.values.rows(), x.points());
    ASSERT_EQ(found.values.columns(), y.points());
    const KernelSpec lift_only{.kind = spec.kind, .rbf_sigma = spec.rbf_sigma, .lift = spec.lift};
    const auto prefix = [&](const Path& path, std::size_t point) {
      const std::size_t steps = (point + (spec.base_point ? 1 : 0)) * (spec.lead_lag ? 2 : 1);
      return first_points(transformed(path, spec), steps + 1);
    };
    for (int k = 0; k < 3; ++k) {
      const std::size_t i = k == 0 ? x.points() - 1 : make.below(x.points());
      const std::size_t j = k == 0 ? y.points() - 1 : make.below(y.points());
      const Ball truth = certified_kernel(prefix(x, i), prefix(y, j), lift_only, 18, one_thread);
      ledger.check(setting, {found.values(i, j), found.errors(i, j), 0, found.route}, truth,
                   abs(truth));
    }
  });
}

TEST(Prefixes, FillEveryEntryOnAnyNumberOfThreads) {
  const std::vector<Path> paths = ragged_sample(2, 400, 2, 5);
  for (const Rational& scale : {Rational(1, 2), Rational(3)}) {
    const KernelSpec spec{.kind = Kind::sig, .scale = scale};
    const PrefixKernels found = prefix_kernels(paths[0], paths[1], spec, 1e-12, {3});
    EXPECT_EQ(found.values, prefix_kernels(paths[0], paths[1], spec, 1e-12, one_thread).values);
    for (std::size_t i = 0; i < paths[0].points(); ++i) {
      const std::size_t j = i * 37 % paths[1].points();
      const Estimate alone =
          kernel(first_points(paths[0], i + 1), first_points(paths[1], j + 1), spec);
      ASSERT_NEAR(found.values(i, j), alone.value, found.errors(i, j) + alone.error());
    }
  }
}

TEST(Prefixes, OfASinglePointAreKernelsOfOnePath) {
  const Path point{{1, 2}};
  const Path corner{{0, 0}, {1, 0}, {1, 0}, {1, 2}};
  EXPECT_EQ(prefix_kernels(point, corner, {Kind::sig}).values, Matrix<double>(1, 4, 1.0));
  const Matrix<double> found = prefix_kernels(corner, point).values;
  EXPECT_EQ(found(0, 0), 1);
  EXPECT_NEAR(found(2, 0), std::cyl_bessel_j(1, 2), 1e-12);
  EXPECT_NEAR(found(3, 0), std::cyl_bessel_j(1, 2) * std::cyl_bessel_j(1, 4) / 2, 1e-12);
}

TEST(Prefixes, NameWhatTheyRefuse) {
  using testing::HasSubstr;
  using testing::ThrowsMessage;
  const Path line{{0, 0}, {500, 0}};
  EXPECT_THAT([&] { (void)prefix_kernels(line, line, {.level = 2}); },
              ThrowsMessage<InputError>(HasSubstr("level")));
  EXPECT_THAT([&] { (void)prefix_kernels(line, line, {.method = Method::fock}); },
              ThrowsMessage<InputError>(HasSubstr("fock")));
  EXPECT_THAT([&] { (void)prefix_kernels(line, line, {Kind::sig}); },
              ThrowsMessage<LimitError>(HasSubstr("overflows")));
}

}  // namespace
}  // namespace freesig::test
