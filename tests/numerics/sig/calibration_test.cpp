#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "freesig/numerics/sig/solver.hpp"
#include "freesig/tests/numerics/sig/swept.hpp"
#include "freesig/tests/support/awkward.hpp"

// Holds the doubles' error estimate against certified values, and prints how tight it is.
// --gtest_random_seed=N draws other paths, and twenty times as many.
namespace freesig::test {
namespace {

using Maker = Path (PathMaker::*)(std::size_t, std::size_t, double);

struct Family {
  const char* name;
  Maker maker;
};

constexpr std::array<Family, 8> families{{{"rough", &PathMaker::rough},
                                          {"jumpy", &PathMaker::jumpy},
                                          {"noise", &PathMaker::noise},
                                          {"smooth", &PathMaker::smooth},
                                          {"wandering", &PathMaker::wandering},
                                          {"looping", &PathMaker::looping},
                                          {"straight", &PathMaker::straight},
                                          {"out and back", &PathMaker::out_and_back}}};

/// The least and the median of reported error over real error.
struct Ratios {
  std::vector<double> values;

  double quantile(double share) {
    std::ranges::sort(values);
    return values.at(static_cast<std::size_t>(share * static_cast<double>(values.size())));
  }
};

TEST(SigCalibration, TheReportedErrorCoversTheRealOne) {
  const auto seed = static_cast<unsigned>(GTEST_FLAG_GET(random_seed));
  const int draws = seed == 0 ? 16 : 320;
  PathMaker make(seed);
  const auto spread_over = [&](double low, double high) {
    return std::exp(make.uniform(std::log(low), std::log(high)));
  };
  fmt::print(
      "| paths | truncation: least | median | rounding: least | median |\n|---|--:|--:|--:|--:|\n");
  for (const Family& family : families) {
    Ratios truncation;
    Ratios rounding;
    for (int draw = 0; draw < draws; ++draw) {
      const auto channels = static_cast<std::size_t>(spread_over(1.5, 9));
      const auto path_of = [&](Maker maker) {
        const auto steps = static_cast<std::size_t>(spread_over(1, 80));
        return (make.*maker)(steps, channels, spread_over(0.3, 7));
      };
      const Path x = path_of(family.maker);
      const Maker other =
          draw % 2 == 0 ? family.maker : families.at(draw / 2 % families.size()).maker;
      const Path y = draw % 8 == 2 ? x : path_of(other);
      KernelSpec spec;
      if (draw % 5 == 4) {
        spec.rbf_sigma = Rational(1, 2);
      }
      const Ball truth =
          sig::enclose(ExactSteps(x, spec), ExactSteps(y, spec), {64}, {.threads = 1});
      for (const double tolerance : {1e-1, 1e-3, 1e-6, 1e-9, 1e-12, 1e-15}) {
        const Estimate estimate = swept(x, y, tolerance, spec);
        const double real = (Ball(estimate.value) - truth).lower_abs().to_double();
        EXPECT_LE(real, estimate.error()) << family.name << " " << draw << " " << tolerance;
        EXPECT_LE(estimate.truncation,
                  std::max(tolerance * std::max(1.0, std::abs(estimate.value)), estimate.rounding));
        if (real > 0) {
          (estimate.truncation > estimate.rounding ? truncation : rounding)
              .values.push_back(estimate.error() / real);
        }
      }
    }
    fmt::print("| {} | {:.1f} | {:.0f} | {:.1f} | {:.0f} |\n", family.name, truncation.quantile(0),
               truncation.quantile(0.5), rounding.quantile(0), rounding.quantile(0.5));
    EXPECT_LT(truncation.quantile(0.5), 1e5) << family.name;
    EXPECT_LT(rounding.quantile(0.5), 1e3) << family.name;
  }
}

// Against themselves these have kernels far above those of lines with the same diameter.
TEST(SigCalibration, CoversCurvesOfModestExtent) {
  PathMaker make(9);
  for (int draw = 0; draw < 600; ++draw) {
    const double size = make.uniform(0.8, 2.5);
    const Path x(draw % 2 == 0 ? make.smooth(150, 24, size / 1.5) : make.wandering(40, 2, size));
    const Estimate coarse = swept(x, x, 0.1);
    const Estimate fine = swept(x, x, 1e-12);
    EXPECT_LE(std::abs(coarse.value - fine.value), coarse.error()) << draw;
  }
}

// A path that comes back the way it went has the kernel 1 with any other, however long both are.
TEST(SigCalibration, CoversLongPeriodicPaths) {
  const auto seed = static_cast<unsigned>(GTEST_FLAG_GET(random_seed));
  AwkwardMaker make(seed);
  double closest = 0;
  for (int draw = 0; draw < (seed == 0 ? 60 : 3000); ++draw) {
    const std::size_t channels = 1 + make.below(3);
    const auto periodic = [&] {
      return make.draw(3 + make.below(2), static_cast<std::size_t>(make.log_uniform(4, 400)),
                       channels, make.log_uniform(1, 400));
    };
    const Path half = periodic();
    const Path x = concatenate(half, half.reversed());
    const double tolerance = draw % 2 == 0 ? 1e-15 : make.log_uniform(1e-8, 0.1);
    const Estimate found = swept(x, draw % 4 < 2 ? x : periodic(), tolerance);
    if (std::isfinite(found.value)) {
      EXPECT_LE(std::abs(found.value - 1), found.error()) << draw << " " << found.truncation;
      closest = std::max(closest, std::abs(found.value - 1) / found.error());
    }
  }
  fmt::print("the largest real error is {:.2g} of the reported one\n", closest);
  EXPECT_GT(closest, 0.01);
}

// Equal steps repeat the same rounding error, which then grows linearly.
TEST(SigCalibration, CoversLongStraightPaths) {
  PathMaker make(3);
  for (const double size : {1e-4, 0.03, 1.0, 3.0, 20.0, 60.0}) {
    for (const std::size_t steps : {3, 3000}) {
      const Path x = make.straight(steps, 1, size);
      const Path y = make.straight(2049, 1, size);
      const Estimate estimate = swept(x, y, 1e-15);
      const Ball truth = sig::enclose(ExactSteps(x), ExactSteps(y), {64});
      EXPECT_LE((Ball(estimate.value) - truth).lower_abs().to_double(), estimate.error());
      EXPECT_LE(estimate.error(), 1e-9 * std::max(1.0, std::abs(estimate.value)));
    }
  }
}

}  // namespace
}  // namespace freesig::test
