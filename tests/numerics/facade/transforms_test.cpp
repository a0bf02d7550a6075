#include "freesig/core/error.hpp"
#include "freesig/numerics/fitting.hpp"
#include "freesig/numerics/gradient.hpp"
#include "freesig/tests/numerics/facade/ledger.hpp"
#include "freesig/tests/numerics/facade/samples.hpp"

namespace freesig::test {
namespace {

template <class Time>
Path with_own_times(const Path& path, Time time) {
  const Matrix<double> points = path.rounded_points();
  Matrix<double> timed(points.rows(), points.columns() + 1);
  for (std::size_t i = 0; i < points.rows(); ++i) {
    *std::ranges::copy(points.row(i), timed.row(i).begin()).out = time(i);
  }
  return Path(timed);
}

TEST(Transforms, ApplyInTheStatedOrder) {
  const Path path{{1, 5, 10}, {2, 7, 11}, {4, 8, 14}};
  const KernelSpec spec{.scale = 2,
                        .lead_lag = true,
                        .channel_scales = {1, 0},
                        .base_point = true,
                        .own_times = true,
                        .time_weight = 12};
  // The base point is a mean step early, at the time 8.
  const Path expected{{0, 0, 0, 0, 0}, {2, 0, 0, 0, 2}, {2, 0, 2, 0, 4}, {4, 0, 2, 0, 5},
                      {4, 0, 4, 0, 6}, {8, 0, 4, 0, 9}, {8, 0, 8, 0, 12}};
  EXPECT_EQ(transformed(path, spec).exact_points(), expected.exact_points());
  EXPECT_EQ(transformed(path, {.own_times = true, .time_unit = 2}).exact_points()(2, 2), 2);
}

TEST(Transforms, EvenTimesAreTheAddedTime) {
  for (const Path& path : {ragged_sample(1, 4, 2, 1)[0], Path{{1, 2}}}) {
    for (int variant = 0; variant < 8; ++variant) {
      KernelSpec spec{.add_time = true,
                      .lead_lag = (variant & 1) != 0,
                      .base_point = (variant & 2) != 0,
                      .time_unit = (variant & 4) != 0 ? std::optional<Rational>(3) : std::nullopt};
      const Matrix<Rational> equal = transformed(path, spec).exact_points();
      spec.own_times = true;
      const Path timed = with_own_times(path, [](std::size_t i) { return 7 + double(i); });
      EXPECT_EQ(transformed(timed, spec).exact_points(), equal) << variant;
    }
  }
}

TEST(Transforms, LeaveTheKernelOfOnePathWithoutAPartner) {
  const Path path{{1, 2}, {0, 1}};
  const KernelSpec spec{.add_time = true, .base_point = true};
  EXPECT_NEAR(kernel(path, spec).value, kernel(transformed(path, spec)).value, 1e-12);
  EXPECT_EQ(level_terms(path, spec, 4), level_terms(transformed(path, spec), {}, 4));
}

TEST(Transforms, KeepThePromiseForKernelsAndGradients) {
  for_each_setting<Ledger>(draws(60), [](Setting& setting, Ledger& ledger) {
    AwkwardMaker& make = setting.make;
    KernelSpec& spec = setting.spec;
    spec.method = Method::automatic;
    spec.lead_lag = setting.channels == 1 && make.below(2) == 0;
    spec.base_point = (spec.rbf_sigma || setting.family > 2) && make.below(2) == 0;
    spec.own_times = make.below(2) == 0;
    spec.time_weight = has_time(spec) ? Rational(1 + make.below(9), 3) : 1;
    double largest = 0;
    for (std::size_t c = 0; c < setting.channels; ++c) {
      spec.channel_scales.emplace_back(static_cast<int>(make.below(7)) - 2, 5);
      largest = std::max(largest, std::abs(spec.channel_scales.back().to_double()));
    }
    const auto draw = [&] {
      const Path path = setting.path(16);
      // Unix times, some of which repeat.
      const auto time = [&, now = 1.7e9](std::size_t i) mutable {
        return now += i > 1 && make.below(5) == 0 ? 0 : make.log_uniform(1e-3, 1e3);
      };
      return spec.own_times ? with_own_times(path, time) : path;
    };
    const Path x = draw();
    const Path y = draw();
    const KernelSpec plain{.kind = spec.kind, .rbf_sigma = spec.rbf_sigma, .method = Method::balls};
    const auto truth_at = [&](const Path& moved) {
      return certified_kernel(transformed(moved, spec), transformed(y, spec), plain, 33,
                              one_thread);
    };
    const Ball truth = truth_at(x);
    ledger.check(setting, kernel(x, y, spec, setting.tolerance), truth, abs(truth));
    const Gradient found = gradient(x, y, spec, setting.tolerance);
    const std::size_t point = make.below(x.points());
    const std::size_t channel = make.below(setting.channels);
    const double unit = largest / spec.rbf_sigma.value_or(1).to_double();
    ledger.check(
        setting, {found.x(point, channel), found.error, 0, found.kernel.route},
        slope_of(x, point, channel, truth_at),
        max(Ball(unit) * max(1, abs(truth)), Ball(std::max(steepest(found.x), steepest(found.y)))));
  });
}

TEST(Fitting, FindsTheMedians) {
  const std::vector<Path> lines{
      {{0, 0}, {3, 4}}, {{0, 0}, {0, 0}}, {{0, 0}, {0, 8}}, {{0, 0}, {90, 0}}};
  EXPECT_EQ(fitted({}, {.scale = true}, lines).scale, Rational(1, 8));
  EXPECT_EQ(fitted({.add_time = true, .time_weight = 99}, {.scale = true}, lines).scale,
            Rational(1, 8));
  EXPECT_EQ(fitted({.rbf_sigma = 3}, {.scale = true}, lines).scale, Rational::parse("0.312"));
  // The distances are 1, 3 and 4, and the repeated point adds 1, 4 and a 0 that does not count.
  const Path points{{0}, {0}, {1}, {4}};
  EXPECT_EQ(fitted({.scale = 10}, {.width = true}, {&points, 1}).rbf_sigma, 30);
  const Path still{{5}, {5}};
  const KernelSpec any = fitted({}, {true, true}, {}, {&still, 1});
  EXPECT_NEAR(kernel(still, still, any).value, 1, 1e-15);
  EXPECT_THROW((void)fitted({}, {true, true}, {}), InputError);
}

// Otherwise a permutation test would not be exact.
TEST(Fitting, DoesNotDependOnTheOrderOfThePaths) {
  std::vector<Path> paths = ragged_sample(60, 50, 2, 3);
  const KernelSpec found = fitted({.add_time = true}, {true, true}, paths);
  std::ranges::reverse(paths);
  const KernelSpec again =
      fitted({.add_time = true}, {true, true}, Paths(paths).subspan(9), Paths(paths).first(9));
  EXPECT_EQ(again.scale, found.scale);
  EXPECT_EQ(again.rbf_sigma, found.rbf_sigma);
}

// Of the 6 ways to choose 2 of the 4 blocks, only the observed one reaches the observed statistic:
// with the seventh path left in the first sample, the mirrored choice does not.
TEST(PermutedBlocks, AreRelabelledWholeAndLeaveTheRestInPlace) {
  std::vector<Path> paths;
  for (int k = 0; k < 13; ++k) {
    paths.push_back({{0}, {Rational(k < 7 ? k : 100 + k, 100)}});
  }
  const Paths xs = Paths(paths).first(7);
  const Paths ys = Paths(paths).subspan(7);
  EXPECT_NEAR(two_sample_test(xs, ys, {}, {}, {.count = 9999, .block = 3}).p_value, 1.0 / 6, 0.012);
  EXPECT_NEAR(two_sample_test(ys, xs, {}, {}, {.count = 9999, .block = 3}).p_value, 1.0 / 6, 0.012);
  EXPECT_LT(two_sample_test(xs, ys).p_value, 0.01);
  EXPECT_THROW((void)two_sample_test(xs, ys, {}, {}, {.block = 7}), InputError);
}

}  // namespace
}  // namespace freesig::test
