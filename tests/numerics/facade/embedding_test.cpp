#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <string>
#include <vector>

#include "freesig/core/error.hpp"
#include "freesig/io/read.hpp"
#include "freesig/numerics/certified.hpp"
#include "freesig/numerics/features.hpp"
#include "freesig/numerics/gradient.hpp"
#include "freesig/numerics/statistics.hpp"
#include "freesig/tests/numerics/facade/ledger.hpp"
#include "freesig/tests/support/files.hpp"
#include "freesig/tests/support/instruction_sets.hpp"

// The routes whose time is linear in the steps: automata, and signatures as features.
namespace freesig::test {
namespace {

/// Forces the kind's route, and draws paths within its reach.
std::vector<Path> embeddable(Setting& setting, Kind kind, std::size_t count, double most_steps) {
  AwkwardMaker& make = setting.make;
  setting.spec = {.kind = kind,
                  .add_time = setting.spec.add_time,
                  .method = kind == Kind::sd ? Method::automata : Method::features};
  const std::size_t time = setting.spec.add_time ? 1 : 0;
  const std::size_t channels = std::min<std::size_t>(setting.channels, 3 - time);
  const bool is_wide = channels + time == 3;
  setting.tolerance = std::max(setting.tolerance, is_wide ? 1e-9 : 0);
  std::vector<Path> paths;
  while (paths.size() < count) {
    const double longest = (kind == Kind::sd ? 14 : 5) / (is_wide ? 2.5 : 1);
    paths.push_back(make.draw(make.below(4) == 0 ? make.below(6) : setting.family,
                              static_cast<std::size_t>(make.log_uniform(1, most_steps)), channels,
                              longest));
  }
  return paths;
}

Kind either_kind(Setting& setting) { return setting.make.below(2) == 0 ? Kind::sd : Kind::sig; }

TEST(Embeddings, KeepThePromiseOnKernels) {
  for_each_setting<Ledger>(draws(90), [](Setting& setting, Ledger& ledger) {
    const Kind kind = either_kind(setting);
    const std::vector<Path> paths = embeddable(setting, kind, 2, kind == Kind::sd ? 24 : 150);
    const Path& x = paths[0];
    const Path& y = paths[setting.make.below(4) == 0 ? 0 : 1];
    const Estimate found = kernel(x, y, setting.spec, setting.tolerance, one_thread);
    const Ball truth = setting.truth(x, y);
    ledger.check(setting, found, truth, abs(truth));
    EXPECT_EQ(found.route, to_string(setting.spec.method));
    EXPECT_LE(found.truncation, setting.tolerance);
  });
}

// Against the rungs that prove, since Arb alone is too slow here.
TEST(Embeddings, KeepThePromiseOnLongPeriodicPaths) {
  for_each_setting<Ledger>(draws(8), [](Setting& setting, Ledger& ledger) {
    AwkwardMaker& make = setting.make;
    setting.tolerance = std::max(setting.tolerance, 1e-9);
    const Path x = make.draw(3 + make.below(2), 100 + make.below(100), 1, 40);
    const Path y = make.below(2) == 0 ? x : make.draw(make.below(6), 30, 1, 8);
    const Estimate found =
        kernel(x, y, {.add_time = true, .method = Method::automata}, setting.tolerance, one_thread);
    const int digits = 1 - static_cast<int>(std::log10(found.error()));
    ledger.check(setting, found, certified_kernel(x, y, {.add_time = true}, digits + 1), 1);
  });
}

TEST(Embeddings, KeepThePromiseOnMatricesStatisticsAndFeatures) {
  for_each_setting<Ledger>(draws(16), [](Setting& setting, Ledger& ledger) {
    const Kind kind = either_kind(setting);
    const std::vector<Path> pool = embeddable(setting, kind, 5, 9);
    const Paths xs = Paths(pool).first(2);
    const Paths ys = Paths(pool).subspan(2);
    const KernelSpec& spec = setting.spec;
    const auto square = gram(pool, spec, setting.tolerance);
    const auto across = gram(xs, ys, spec, setting.tolerance);
    const GramValues bare = gram_values(pool, {}, spec, setting.tolerance);
    EXPECT_EQ(bare.values, values(square));
    EXPECT_GE(bare.largest_error * (1 + 1e-9), largest_error(square));
    const Matrix<double> rows =
        kind == Kind::sig ? features(pool, spec, setting.tolerance) : Matrix<double>();
    std::array<Ball, 3> means;
    for (std::size_t i = 0; i < 5; ++i) {
      for (std::size_t j = i; j < 5; ++j) {
        const Ball truth = setting.truth(pool[i], pool[j]);
        const double norms = std::sqrt(square(i, i).value * square(j, j).value);
        ledger.check(setting, square(j, i), truth, Ball(norms));
        if (i < 2 && j >= 2) ledger.check(setting, across(i, j - 2), truth, abs(truth));
        if (kind == Kind::sig) {
          EXPECT_NEAR(std::inner_product(rows.row(i).begin(), rows.row(i).end(), &rows(j, 0), 0.0),
                      truth.to_double(), std::max(setting.tolerance, 1e-11) * norms);
        }
        const std::size_t block = (i < 2 ? 0 : 1) + (j < 2 ? 0 : 1);
        means[block] += i == j ? 0 : truth / std::array{1, 6, 3}[block];
      }
    }
    ledger.check(setting, mmd2(xs, ys, spec, {.tolerance = setting.tolerance}),
                 means[0] + means[2] - 2 * means[1], 1);
  });
}

TEST(Embeddings, KeepThePromiseOnGradients) {
  for_each_setting<Ledger>(draws(24), [](Setting& setting, Ledger& ledger) {
    setting.tolerance = std::max(setting.tolerance, setting.channels > 1 ? 1e-6 : 1e-10);
    const std::vector<Path> paths = embeddable(setting, Kind::sig, 3, 20);
    const bool is_normalized = setting.make.below(3) == 0;
    // With the diagonal, a symmetric pair of weights and a path that has none.
    Matrix<double> weights(3, 3);
    weights(0, 0) = 0.25;
    weights(0, 1) = 0.5;
    weights(1, 0) = -0.125;
    const GramGradient found =
        is_normalized ? normalized_gram_gradient(paths, weights, setting.spec, setting.tolerance)
                      : gram_gradient(paths, weights, setting.spec, setting.tolerance);
    const auto sum = [&](const Path& x) {
      const Ball own = setting.truth(x, x, 33);
      const Ball across = Ball(0.375) * setting.truth(x, paths[1], 33);
      return is_normalized ? Ball(0.25) + across / sqrt(own * setting.truth(paths[1], paths[1], 33))
                           : own / 4 + across;
    };
    const std::size_t point = setting.make.below(paths[0].points());
    const Ball scale(std::max({steepest(found.xs[0]), steepest(found.xs[1]), 1.0}));
    ledger.check(setting, {found.xs[0](point, 0), found.error, 0, found.sum.route},
                 slope_of(paths[0], point, 0, sum), scale);
    ledger.check(setting, found.sum, sum(paths[0]), abs(sum(paths[0])));
    EXPECT_EQ(steepest(found.xs[2]), 0);
  });
}

std::vector<Path> mixed_walks(std::size_t count, std::size_t steps, std::size_t channels) {
  PathMaker make(count);
  std::vector<Path> paths;
  while (paths.size() < count) {
    Matrix<double> points(steps + 1, channels);
    const double size = make.uniform(0.2, 1) / std::sqrt(steps * channels);
    for (std::size_t k = channels; k < points.entries().size(); ++k) {
      points.data()[k] = points.data()[k - channels] + size * make.normal();
    }
    paths.emplace_back(points);
  }
  return paths;
}

TEST(Embeddings, AreChosenAndMatchTheOtherMethodsOnManyTiles) {
  const std::vector<Path> paths = mixed_walks(130, 40, 2);
  for (const Paths ys : {Paths(), Paths(paths).subspan(70)}) {
    const auto solve = [&](Method method, double tolerance, unsigned threads) {
      const KernelSpec spec{.kind = Kind::sig, .method = method};
      return ys.empty() ? gram(paths, spec, tolerance, {threads})
                        : gram(paths, ys, spec, tolerance, {threads});
    };
    const Matrix<Estimate> found = solve(Method::automatic, 1e-6, 1);
    const Matrix<Estimate> swept = solve(Method::sweep, 1e-13, 0);
    EXPECT_EQ(routes_of(found), std::vector<std::string>{"features"});
    EXPECT_EQ(values(found), values(solve(Method::automatic, 1e-6, 3)));
    for (std::size_t k = 0; k < found.entries().size(); ++k) {
      const Estimate& entry = found.entries()[k];
      ASSERT_NEAR(entry.value, swept.entries()[k].value,
                  entry.error() + swept.entries()[k].error());
      ASSERT_LE(entry.truncation, 1e-6);
    }
  }
}

TEST(Embeddings, GiveAnMmdBatchByBatch) {
  const std::vector<Path> pool = mixed_walks(400, 20, 2);
  for (const Estimator estimator : {Estimator::unbiased, Estimator::biased}) {
    const auto solve = [&](Method method, double tolerance) {
      return mmd2(Paths(pool).first(150), Paths(pool).subspan(150),
                  {.kind = Kind::sig, .method = method},
                  {.estimator = estimator, .tolerance = tolerance});
    };
    const Estimate found = solve(Method::automatic, 1e-5);
    EXPECT_STREQ(found.route, "features");
    EXPECT_NEAR(found.value, solve(Method::sweep, 1e-12).value, found.error());
    EXPECT_LE(found.error(), 2e-5);
  }
}

TEST(Embeddings, HoldOnEveryInstructionSet) {
  std::vector<Path> paths = mixed_walks(9, 20, 3);
  paths.push_back(mixed_walks(1, 70, 3)[0]);
  paths.emplace_back(Matrix<double>(1, 3));
  for (const KernelSpec& spec : {KernelSpec{.method = Method::automata},
                                 {.kind = Kind::sig, .method = Method::features},
                                 {.kind = Kind::sig, .method = Method::features, .level = 4},
                                 {.kind = Kind::sig, .method = Method::sweep, .level = 4}}) {
    const Matrix<Ball> truth =
        certified_gram(paths, {}, {.kind = spec.kind, .level = spec.level}, spec.level ? 16 : 9)
            .entries;
    on_each_instruction_set([&] {
      const Matrix<Estimate> found = gram(paths, spec, 1e-5);
      for (std::size_t k = 0; k < found.entries().size(); ++k) {
        const Estimate& entry = found.entries()[k];
        ASSERT_LE((truth.entries()[k] - Ball(entry.value)).lower_abs().to_double(), entry.error());
      }
    });
  }
}

TEST(Embeddings, GiveFockFeaturesWhoseProductsAreTheKernel) {
  const std::vector<Path> paths = mixed_walks(4, 12, 2);
  const Matrix<double> rows = features(paths, {}, 1e-7);
  for (std::size_t k = 0; k < 16; ++k) {
    EXPECT_NEAR(
        std::inner_product(rows.row(k / 4).begin(), rows.row(k / 4).end(), &rows(k % 4, 0), 0.0),
        certified_kernel(paths[k / 4], paths[k % 4], {}, 10).to_double(), 1e-7);
  }
  for (const std::size_t width : {std::size_t{5}, rows.columns() + 5}) {
    const Matrix<double> fixed = features(paths, {}, 1e-7, width);
    ASSERT_EQ(fixed.columns(), width);
    EXPECT_EQ(fixed(3, 4), rows(3, 4));
  }
}

TEST(Embeddings, DoNotDependOnTheThreadsOrOnHowAPathIsShared) {
  for (const std::size_t steps : {1, 2, 7, 600}) {
    const std::vector<Path> paths = mixed_walks(2, steps, 2);
    const KernelSpec spec{.add_time = steps == 1, .method = Method::automata};
    const Estimate found = kernel(paths[0], paths[1], spec, 1e-9, {1});
    EXPECT_EQ(found.value, kernel(paths[0], paths[1], spec, 1e-9, {3}).value);
    const KernelSpec other{.add_time = spec.add_time, .method = Method::fock};
    EXPECT_NEAR(found.value, kernel(paths[0], paths[1], other, 1e-11).value, found.error() + 1e-11);
  }
}

TEST(Embeddings, AreRefusedWhereTheyCannotServe) {
  const std::vector<Path> paths = mixed_walks(2, 5, 2);
  EXPECT_THROW((void)kernel(paths[0], paths[1], {.rbf_sigma = 1, .method = Method::automata}),
               InputError);
  EXPECT_THROW((void)kernel(paths[0], paths[1], {.method = Method::features}), InputError);
  EXPECT_THROW((void)gradient(paths[0], paths[1], {.method = Method::automata}), LimitError);
  EXPECT_THROW((void)kernel(paths[0], paths[1],
                            {.kind = Kind::sig, .scale = 300, .method = Method::features}),
               LimitError);
}

TEST(Embeddings, AgreeWithCertifiedValuesOnRealSeries) {
  SKIP_WITHOUT_SHARED();
  const std::vector<Path> series =
      io::read_collection(shared_file("data/GunPoint_TRAIN.ts").string()).paths;
  const Precision precision(128);
  for (const Kind kind : {Kind::sd, Kind::sig}) {
    const KernelSpec spec{
        .kind = kind, .scale = kind == Kind::sd ? 1 : Rational(1, 2), .add_time = true};
    const Matrix<Estimate> found = gram(series, spec, 1e-7);
    EXPECT_EQ(routes_of(found),
              std::vector<std::string>{kind == Kind::sd ? "automata" : "features"});
    for (const std::size_t k : {1, 17, 32}) {
      const Ball truth = certified_kernel(series[k], series[k + 9], spec, 9);
      EXPECT_LE((truth - Ball(found(k, k + 9).value)).lower_abs().to_double(),
                found(k, k + 9).error());
    }
  }
}

}  // namespace
}  // namespace freesig::test
