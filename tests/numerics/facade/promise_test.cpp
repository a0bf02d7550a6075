#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "freesig/numerics/gradient.hpp"
#include "freesig/numerics/gram.hpp"
#include "freesig/numerics/kernel.hpp"
#include "freesig/numerics/statistics.hpp"
#include "freesig/tests/numerics/facade/ledger.hpp"

// Holds every kind of call to the promise of docs/accuracy.md, against certified values.
namespace freesig::test {
namespace {

TEST(Promise, HoldsForKernels) {
  for_each_setting<Ledger>(draws(250), [](Setting& setting, Ledger& ledger) {
    const Path x = setting.path(80);
    const Path y = setting.make.below(4) == 0 ? x : setting.path(80);
    const Ball truth = setting.truth(x, y);
    ledger.check(setting, kernel(x, y, setting.spec, setting.tolerance, one_thread), truth,
                 abs(truth));
  });
}

// Rounding adds up most on long periodic paths, where balls are too slow. But K(x, x) is 1.
TEST(Promise, HoldsOnLongPeriodicPaths) {
  for_each_setting<Ledger>(draws(12), [](Setting& setting, Ledger& ledger) {
    AwkwardMaker& make = setting.make;
    setting.tolerance = 1e-15;
    setting.spec.kind = Kind::sd;
    setting.spec.method = Method::diagrams;
    setting.spec.add_time = setting.spec.add_time || setting.channels == 1;
    const Path x = make.draw(3 + make.below(2), static_cast<std::size_t>(make.log_uniform(30, 160)),
                             setting.channels, 150);
    ledger.check(setting, kernel(x, x, setting.spec, setting.tolerance, one_thread), 1, 1);
  });
}

double unit_of(const KernelSpec& spec) { return 1 / spec.rbf_sigma.value_or(1).to_double(); }

TEST(Promise, HoldsForGradients) {
  for_each_setting<Ledger>(draws(60), [](Setting& setting, Ledger& ledger) {
    setting.spec.lead_lag =
        setting.channels == 1 && setting.spec.method != Method::fock && setting.make.below(4) == 0;
    const Path x = setting.path(24);
    const Path y = setting.make.below(4) == 0 ? x : setting.path(24);
    const Gradient found = gradient(x, y, setting.spec, setting.tolerance, one_thread);
    const std::size_t point = setting.make.below(x.points());
    const std::size_t channel = setting.make.below(x.channels());
    const Ball truth =
        slope_of(x, point, channel, [&](const Path& moved) { return setting.truth(moved, y, 33); });
    // A slope by the input is one by the transformed path times this unit, which lead-lag spreads.
    const double size = std::max(steepest(found.x), steepest(found.y));
    const double scale =
        std::max(size, unit_of(setting.spec) * std::max(1.0, std::abs(found.kernel.value)));
    ledger.check(setting, {found.x(point, channel), found.error, 0, found.kernel.route}, truth,
                 Ball(scale));
  });
}

TEST(Promise, HoldsForMatricesAndStatistics) {
  for_each_setting<Ledger>(draws(18), [](Setting& setting, Ledger& ledger) {
    constexpr std::size_t m = 2;
    const std::vector<Path> pool = setting.sample(5, 28);
    const Paths xs = Paths(pool).first(m);
    const Paths ys = Paths(pool).subspan(m);
    const auto& [make, family, spec, channels, tolerance] = setting;
    Matrix<Ball> plain(5, 5);
    for (std::size_t k = 0; k < 25; ++k) {
      const std::size_t i = k / 5;
      const std::size_t j = k % 5;
      plain(i, j) = j < i ? plain(j, i) : setting.truth(pool[i], pool[j]);
    }
    for (const bool normalize : {false, true}) {
      const auto norms = [&](std::size_t i, std::size_t j) {
        return sqrt(plain(i, i) * plain(j, j));
      };
      const auto truth = [&](std::size_t i, std::size_t j) {
        return normalize ? plain(i, j) / norms(i, j) : plain(i, j);
      };
      const auto square = normalize ? normalized_gram(pool, spec, tolerance, one_thread)
                                    : gram(pool, spec, tolerance, one_thread);
      const auto across = normalize ? normalized_gram(xs, ys, spec, tolerance, one_thread)
                                    : gram(xs, ys, spec, tolerance, one_thread);
      // Indexed by how many of the two paths are in Y.
      std::array<Ball, 3> means;
      std::array<Ball, 3> sizes;
      for (std::size_t i = 0; i < 5; ++i) {
        for (std::size_t j = i; j < 5; ++j) {
          const Ball scale = normalize ? 1 : norms(i, j);
          ledger.check(setting, square(j, i), truth(i, j), scale);
          if (i < m && j >= m) {
            ledger.check(setting, across(i, j - m), truth(i, j), scale);
          }
          const std::size_t block = (i < m ? 0 : 1) + (j < m ? 0 : 1);
          const Ball term = i == j ? 0 : truth(i, j) / std::array{1, 6, 3}[block];
          means[block] += term;
          sizes[block] += abs(term);
        }
      }
      ledger.check(setting, mmd2(xs, ys, spec, {Estimator::unbiased, normalize, tolerance}),
                   means[0] + means[2] - 2 * means[1], max(sizes[0], max(sizes[1], sizes[2])));
    }
  });
}

TEST(Promise, HoldsForNormalizedGradients) {
  for_each_setting<Ledger>(draws(18), [](Setting& setting, Ledger& ledger) {
    setting.spec.kind = Kind::sig;
    setting.spec.method = Method::automatic;
    const std::vector<Path> paths = setting.sample(2, 16);
    const Path& y = paths[1];
    const std::size_t point = setting.make.below(paths[0].points());
    const Ball truth = slope_of(paths[0], point, 0, [&](const Path& x) {
      return setting.truth(x, y, 33) / sqrt(setting.truth(x, x, 33) * setting.truth(y, y, 33));
    });
    Matrix<double> weights(2, 2, 0.25);
    for (const GramGradient& found :
         {normalized_gram_gradient({paths.data(), 1}, {&y, 1}, {1, 1, 0.5}, setting.spec,
                                   setting.tolerance),
          normalized_gram_gradient(paths, weights, setting.spec, setting.tolerance)}) {
      ledger.check(setting, {found.xs[0](point, 0), found.error, 0, found.sum.route}, truth / 2,
                   Ball(std::max({unit_of(setting.spec), steepest(found.xs[0]),
                                  steepest(found.ys.empty() ? found.xs[1] : found.ys[0])})));
    }
  });
}

}  // namespace
}  // namespace freesig::test
