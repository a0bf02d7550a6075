#include "freesig/numerics/paired.hpp"

#include "freesig/core/error.hpp"
#include "freesig/numerics/lifts.hpp"
#include "freesig/tests/numerics/facade/ledger.hpp"
#include "freesig/tests/numerics/facade/samples.hpp"

namespace freesig::test {
namespace {

Ball pair_truth(const Setting& setting, const Path& x, const Path& y, bool normalize, int digits) {
  const Ball kernel = setting.truth(x, y, digits);
  return normalize && setting.spec.kind == Kind::sig
             ? kernel / sqrt(setting.truth(x, x, digits) * setting.truth(y, y, digits))
             : kernel;
}

/// The steepest term of the quotient rule, for the kernel of x and y once normalised.
double steepest_term(const Path& x, const Path& y, const KernelSpec& spec) {
  const Gradient of_x = gradient(x, x, spec);
  const Gradient of_y = gradient(y, y, spec);
  const Gradient across = gradient(x, y, spec);
  const double norms = std::sqrt(of_x.kernel.value * of_y.kernel.value);
  return std::max({steepest(of_x.x) / of_x.kernel.value, steepest(of_y.x) / of_y.kernel.value,
                   steepest(across.x) / norms, steepest(across.y) / norms});
}

TEST(Paired, KeepsThePromise) {
  for_each_setting<Ledger>(draws(24), [](Setting& setting, Ledger& ledger) {
    setting.spec.method = Method::automatic;
    const bool normalize = setting.make.below(2) == 0;
    const std::size_t count = 1 + setting.make.below(12);
    const std::vector<Path> xs = setting.sample(count, 20);
    const std::vector<Path> ys = setting.sample(count, 20);
    const Matrix<Estimate> found = paired(xs, ys, setting.spec, setting.tolerance, normalize);
    const Matrix<Ball> balls = certified_paired(xs, ys, setting.spec, 14, normalize).entries;
    ASSERT_EQ(found.entries().size(), count);
    for (std::size_t k = 0; k < count; ++k) {
      const Ball truth = pair_truth(setting, xs[k], ys[k], normalize, 18);
      ledger.check(setting, found(k, 0), truth, abs(truth));
      EXPECT_TRUE(balls(k, 0).overlaps(truth));
      EXPECT_GE(balls(k, 0).accuracy_bits(), 46);
    }
  });
}

TEST(Paired, GradientsKeepThePromise) {
  for_each_setting<Ledger>(draws(24), [](Setting& setting, Ledger& ledger) {
    AwkwardMaker& make = setting.make;
    setting.spec.method = Method::automatic;
    const bool normalize = make.below(2) == 0;
    const std::size_t count = 1 + make.below(12);
    const std::vector<Path> xs = setting.sample(count, 12);
    const std::vector<Path> ys = setting.sample(count, 12);
    std::vector<double> weights(count);
    std::ranges::generate(weights, [&] { return make.below(5) == 0 ? 0 : make.uniform(-1, 1); });
    const GramGradient found =
        paired_gradient(xs, ys, weights, setting.spec, setting.tolerance, normalize);
    const Matrix<Estimate> kernels = paired(xs, ys, setting.spec, 1e-12, normalize);
    const double unit = 1 / setting.spec.rbf_sigma.value_or(1).to_double();
    double least = 0;
    for (std::size_t k = 0; k < count && normalize && setting.spec.kind == Kind::sig; ++k) {
      least = std::max(least, 1e-4 * steepest_term(xs[k], ys[k], setting.spec));
    }
    double scale = 0;
    for (std::size_t k = 0; k < count; ++k) {
      scale +=
          std::max({std::abs(weights[k]) * unit * std::max(1.0, std::abs(kernels(k, 0).value)),
                    std::abs(weights[k]) * least, steepest(found.xs[k]), steepest(found.ys[k])});
    }
    const std::size_t k = make.below(count);
    const bool of_y = make.below(2) == 0;
    const Ball truth = slope_of((of_y ? ys : xs)[k], 1, 0, [&](const Path& moved) {
      return pair_truth(setting, moved, (of_y ? xs : ys)[k], normalize, 33);
    });
    ledger.check(setting, {(of_y ? found.ys : found.xs)[k](1, 0), found.error, 0, found.sum.route},
                 truth * Ball(weights[k]), Ball(scale));
  });
}

// Enough for the sweep to choose its degree from a sample, and for diagrams to fill their lanes.
TEST(Paired, ManyPairsAgreeWithEachAloneOnAnyNumberOfThreads) {
  const std::vector<Path> xs = ragged_sample(301, 5, 2, 1);
  const std::vector<Path> ys = ragged_sample(301, 3, 2, 2);
  const std::vector<double> weights(xs.size(), 1);
  for (const Kind kind : {Kind::sd, Kind::sig}) {
    const KernelSpec spec{kind};
    const Matrix<Estimate> found = paired(xs, ys, spec, 1e-12, false, {3});
    const GramGradient slopes = paired_gradient(xs, ys, weights, spec, 1e-12, false, {3});
    EXPECT_EQ(values(found), values(paired(xs, ys, spec, 1e-12, false, one_thread)));
    EXPECT_EQ(slopes.ys, paired_gradient(xs, ys, weights, spec, 1e-12, false, one_thread).ys);
    for (std::size_t k = 0; k < xs.size(); ++k) {
      const Gradient alone = gradient(xs[k], ys[k], spec);
      ASSERT_NEAR(found(k, 0).value, alone.kernel.value,
                  found(k, 0).error() + alone.kernel.error());
      ASSERT_NEAR(slopes.xs[k](2, 1), alone.x(2, 1), slopes.error + alone.error);
      ASSERT_NEAR(slopes.ys[k](3, 0), alone.y(3, 0), slopes.error + alone.error);
    }
    EXPECT_THROW((void)paired(xs, Paths(ys).first(2), spec), InputError);
  }
}

TEST(SpecGradient, IsWithinItsErrorOfCertifiedDifferences) {
  const std::vector<Path> xs = ragged_sample(2, 3, 2, 1);
  const std::vector<Path> ys = ragged_sample(2, 2, 2, 2);
  const std::vector<double> weights{1, -0.5};
  const Precision precision(200);
  for (int variant = 0; variant < 8; ++variant) {
    KernelSpec spec{.kind = variant % 2 == 0 ? Kind::sd : Kind::sig,
                    .scale = Rational(1, 2),
                    .add_time = true,
                    .lead_lag = variant / 2 == 1,
                    .channel_scales = {3, variant / 2 == 2 ? 0 : -1},
                    .base_point = variant / 2 == 3,
                    .time_weight = Rational(3, 2)};
    if (variant >= 2) {
      spec.rbf_sigma = Rational(4, 3);
      spec.lift = variant >= 6 ? matern(Rational(3, 2)) : nullptr;
    }
    const SpecGradient found = kernel_scores_gradient(xs, ys, weights, spec).spec;
    const auto loss = [&](const KernelSpec& at) {
      const Matrix<Ball> across = certified_gram(xs, ys, at, 32).entries;
      return certified_kernel(xs[0], xs[1], at, 32) / 2 - (across(0, 0) + across(1, 0)) +
             (across(0, 1) + across(1, 1)) / 2;
    };
    const Ball centre = loss(spec);
    const Rational step = 1 / pow(Rational(2), 52);
    const auto check = [&](double slope, double size, const auto& change) {
      KernelSpec moved = spec;
      change(moved);
      EXPECT_NEAR(slope, ((loss(moved) - centre) / Ball(step)).to_double(),
                  found.error / size + 1e-14)
          << variant;
    };
    EXPECT_LT(found.error, 1e-8);
    check(found.scales[0], 1.5, [&](KernelSpec& s) { s.channel_scales[0] += 2 * step; });
    check(found.scales[1], 0.5, [&](KernelSpec& s) { s.channel_scales[1] += 2 * step; });
    check(found.time_weight, 1.5, [&](KernelSpec& s) { s.time_weight += step; });
    if (spec.rbf_sigma) {
      check(found.rbf_sigma, 4.0 / 3, [&](KernelSpec& s) { *s.rbf_sigma += step; });
    }
  }
}

}  // namespace
}  // namespace freesig::test
