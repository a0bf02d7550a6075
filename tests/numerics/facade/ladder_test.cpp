#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <string>
#include <vector>

#include "freesig/numerics/api/sample.hpp"
#include "freesig/numerics/certified.hpp"
#include "freesig/numerics/routes/list.hpp"
#include "freesig/tests/numerics/facade/samples.hpp"
#include "freesig/tests/numerics/facade/settings.hpp"
#include "freesig/tests/numerics/reference_cases.hpp"

// Holds every rung that certifies to Arb alone, and to the reference values.
namespace freesig::test {
namespace {

/// Runs every rung that offers, not only the cheapest, and prints how near each came to a miss.
class Rungs {
 public:
  Rungs() = default;
  Rungs(const Rungs&) = delete;
  Rungs& operator=(const Rungs&) = delete;
  ~Rungs() {
    fmt::print("| route | balls | largest error / radius |\n|---|--:|--:|\n");
    for (const auto& [route, ratios] : ratios_) {
      fmt::print("| {} | {} | {:.2g} |\n", route, ratios.size(), std::ranges::max(ratios));
    }
  }

  void check(const Path& x, const Path& y, const KernelSpec& spec, long bits, const Ball& truth) {
    const Sample rows({&x, 1}, "", spec);
    const Sample columns({&y, 1}, "", spec);
    const Problem problem = pose(rows, columns, spec, Accuracy::certified(bits));
    for (const auto* route : routes::all()) {
      if (route->rung != Rung::proved_doubles && route->rung != Rung::words) {
        continue;
      }
      const Offer offer = route->price(problem, HUGE_VAL, one_thread);
      const Solution found =
          offer.seconds < 0.3 * draws(1) ? offer.solve(problem, one_thread) : Solution();
      if (found.balls.rows() == 1 && found.balls(0, 0).is_finite()) {
        const Ball& ball = found.balls(0, 0);
        EXPECT_TRUE(ball.overlaps(truth)) << route->name << " at " << bits << " bits";
        ratios_[route->name].push_back(
            ((ball.midpoint() - truth).lower_abs() / ball.radius()).to_double());
      }
    }
  }
  [[nodiscard]] std::size_t count() const { return ratios_.size(); }

 private:
  std::map<std::string, std::vector<double>> ratios_;
};

TEST(Ladder, EveryRungAgreesWithArbOnAwkwardPaths) {
  for_each_setting<Rungs>(draws(100), [](Setting& setting, Rungs& rungs) {
    setting.spec.method = Method::automatic;
    const double most_steps = setting.spec.kind == Kind::sd ? 28 : 50;
    const Path x = setting.path(most_steps);
    const Path y = setting.make.below(4) == 0 ? x : setting.path(most_steps);
    const auto digits =
        static_cast<int>(setting.make.log_uniform(2, setting.spec.kind == Kind::sd ? 36 : 50));
    const Ball truth = setting.truth(x, y, digits + 4);
    rungs.check(x, y, setting.spec, std::lround(3.33 * digits), truth);

    const Ball chosen = certified_kernel(x, y, setting.spec, digits, one_thread);
    EXPECT_TRUE(chosen.overlaps(truth));
    EXPECT_TRUE(certainly_less(chosen.radius() * pow(Ball(10), digits), max(1, abs(truth))));
  });
}

TEST(Ladder, EverySweepHoldsTheReferenceValues) {
  const Precision precision(400);
  Rungs rungs;
  for (const ReferenceCase& item : reference_cases("sig")) {
    SCOPED_TRACE(item.name);
    for (const long bits : {8, 24, 70, 130}) {
      rungs.check(item.x, item.y, {Kind::sig}, bits, item.value);
    }
  }
  EXPECT_EQ(rungs.count(), 4U);
}

TEST(Ladder, MatricesAndStatisticsAgreeWithSinglePairsInArb) {
  const std::vector<Path> xs = ragged_sample(9, 4, 2, 1);
  const std::vector<Path> ys = ragged_sample(3, 3, 2, 2);
  const Precision precision(256);
  for (const Kind kind : {Kind::sig, Kind::sd}) {
    const auto truth = [&](const Path& x, const Path& y) {
      return certified_kernel(x, y, {.kind = kind, .method = Method::balls}, 24);
    };
    const auto mean = [&](Paths rows, Paths columns) {
      Ball sum;
      for (const Path& x : rows) {
        for (const Path& y : columns) {
          sum += truth(x, y);
        }
      }
      return sum / (rows.size() * columns.size());
    };
    const Ball statistic = mean(xs, xs) - 2 * mean(xs, ys) + mean(ys, ys);
    for (const int digits : {7, 20}) {
      const auto expect_near = [&](const Ball& found, const Ball& expected) {
        EXPECT_TRUE(found.overlaps(expected));
        EXPECT_TRUE(certainly_less(found.radius() * pow(Ball(10), digits), max(1, abs(expected))));
      };
      const Matrix<Ball> own = certified_gram(xs, {}, {kind}, digits).entries;
      const Matrix<Ball> cosines = certified_gram(xs, ys, {kind}, digits, true).entries;
      for (std::size_t i = 0; i < xs.size(); ++i) {
        expect_near(own(i, 4), truth(xs[i], xs[4]));
        const Path& y = ys[i % 3];
        expect_near(cosines(i, i % 3), truth(xs[i], y) / sqrt(truth(xs[i], xs[i]) * truth(y, y)));
      }
      expect_near(
          certified_mmd2(xs, ys, {kind}, digits, {.estimator = Estimator::biased}).entries(0, 0),
          statistic);
    }
  }
}

}  // namespace
}  // namespace freesig::test
