#include <fmt/core.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <string>
#include <vector>

#include "freesig/core/error.hpp"
#include "freesig/io/read.hpp"
#include "freesig/numerics/gradient.hpp"
#include "freesig/numerics/kernel.hpp"
#include "freesig/numerics/statistics.hpp"
#include "freesig/tests/support/awkward.hpp"
#include "freesig/tests/support/files.hpp"

// One test for each kind of input on which plain doubles go wrong.
namespace freesig::test {
namespace {

using testing::HasSubstr;

const KernelSpec signature{.kind = Kind::sig};
const KernelSpec signature_with_time{.kind = Kind::sig, .add_time = true};

Path square_wave(std::size_t points, const char* height) {
  Matrix<Rational> values(points, 1);
  for (std::size_t k = 1; k < points; k += 2) {
    values(k, 0) = Rational::parse(height);
  }
  return Path(values);
}

void expect_value(const Estimate& found, double truth, double tolerance = default_tolerance) {
  const double scale = std::max(1.0, std::abs(truth));
  EXPECT_NEAR(found.value, truth, found.error() + 0x1p-52 * scale) << found.route;
  EXPECT_LE(found.error(), std::max(2 * tolerance, 1e-9) * scale) << found.route;
}

/// Thrown by a notice, so that the job it announces never runs.
struct Announced : std::runtime_error {
  using std::runtime_error::runtime_error;
};

template <class Call>
std::string first_notice(const Call& call) {
  try {
    call(Control{1, nullptr, [](const std::string& message) { throw Announced(message); }});
  } catch (const Announced& notice) {
    return notice.what();
  }
  return "";
}

TEST(Awkward, OneChannelHasAClosedForm) {
  for (const int height : {15, 400, 1000}) {
    const Path spike{{0}, {height}, {0}};
    expect_value(kernel(spike), 1);
    const Gradient found = gradient(spike, spike, signature);
    expect_value(found.kernel, 1);
    EXPECT_EQ(found.x, Matrix<double>(3, 1));
    EXPECT_STREQ(found.kernel.route, "closed form");
  }
  expect_value(kernel(io::read_path(source_file("tests/cases/counts100_0.csv")),
                      io::read_path(source_file("tests/cases/counts100_1.csv")), signature),
               11.30192195213633);
  expect_value(kernel(square_wave(20, "1.65"), square_wave(20, "1.65"), signature),
               6.2426304651830289638);
  expect_value(kernel(square_wave(600, "1.2")), 0.4334877234849425283);
  expect_value(kernel(square_wave(4, "2.82"), square_wave(4, "2.82"), signature, 1e-2),
               48.462420953029040615, 1e-2);

  const auto spikes = io::read_collection(source_file("tests/cases/zspikes.npy")).paths;
  const Matrix<double> truth =
      io::read_path(source_file("tests/cases/zspikes_true_gram.csv")).rounded_points();
  const Matrix<Estimate> found = gram(spikes, signature);
  for (std::size_t k = 0; k < truth.entries().size(); ++k) {
    expect_value(found.entries()[k], truth.entries()[k]);
  }
}

TEST(Awkward, RetracedStepsMergeInAnyChannelsAndUnderALift) {
  const Path detour{{0, 0}, {1, 0}, {401, 300}, {1, 0}, {2, 0}, {2, 1}};
  const Path direct{{0, 0}, {2, 0}, {2, 1}};
  EXPECT_EQ(Steps(detour).increments(), Steps(direct).increments());
  EXPECT_EQ(Steps(Path(detour.rounded_points())).increments(), Steps(direct).increments());
  // A lift bends a line, so only the exact return goes.
  EXPECT_EQ(Steps(detour, {.rbf_sigma = 1}).size(), 3U);
  // These doubles are on one line only as far as rounding can tell.
  Matrix<double> bent(3, 2);
  bent(1, 0) = 0.1;
  bent(1, 1) = 0.3;
  bent(2, 0) = 1;
  bent(2, 1) = 3;
  EXPECT_EQ(Steps(Path(bent)).size(), 2U);
}

TEST(Awkward, CancellationClimbsToHigherPrecision) {
  const Path wave = square_wave(100, "0.7");
  expect_value(kernel(wave, wave, signature_with_time), 3.177889322130051);
  for (const auto& [height, route] :
       {std::pair(8, "sweep in pairs of doubles"), std::pair(40, "sweep in balls")}) {
    const Path spike{{0, 0}, {height, 0}, {0, 1 / pow(Rational(10), height)}};
    const Estimate found = kernel(spike, spike, signature);
    expect_value(found, certified_kernel(spike, spike, signature, 18).to_double());
    EXPECT_STREQ(found.route, route);
    // Moving the tip of a spike that returns exactly changes nothing.
    const Path closed{{0, 0}, {height, 1}, {0, 0}, {1, 1}};
    const Gradient slope = gradient(closed, closed, signature);
    EXPECT_NEAR(slope.x(1, 0), 0, slope.error);
    EXPECT_NEAR(slope.x(1, 1), 0, slope.error);
  }
}

TEST(Awkward, ANormalizedKernelDoesNotOverflow) {
  const std::vector<Path> lines{{{0}, {400}}, {{0}, {399}}};
  EXPECT_THROW((void)gram(lines, signature), LimitError);
  EXPECT_NEAR(normalized_gram(lines, signature)(0, 1).value, 0.9993744131654, 1e-13);
  EXPECT_NEAR(normalized_gram(Paths(lines).first(1), lines, signature)(0, 1).value, 0.9993744131654,
              1e-13);
  const Path far{{0}, {1'000'000'000}};
  expect_value(normalized_gram({&far, 1}, {&far, 1}, signature)(0, 0), 1);

  const std::vector<Path> bent{{{0, 0}, {200, 0}, {400, 1}}, {{0, 0}, {399, 1}}};
  const auto truth = [&](std::size_t i, std::size_t j) {
    return certified_kernel(bent[i], bent[j], signature, 18);
  };
  expect_value(normalized_gram(bent, signature)(0, 1),
               (truth(0, 1) / sqrt(truth(0, 0) * truth(1, 1))).to_double());

  Matrix<double> weights(2, 2);
  weights(0, 1) = 1;
  const GramGradient slope = normalized_gram_gradient(lines, weights, signature);
  // The derivative of log I0(2 sqrt(a b)) - log I0(2 a) / 2 by a, at a = 400 and b = 399.
  const Ball root = sqrt(Ball(400 * 399));
  const Ball by_log = bessel_i(1, 2 * root) / bessel_i(0, 2 * root) * 399 / root -
                      bessel_i(1, Ball(800)) / bessel_i(0, Ball(800));
  EXPECT_NEAR(slope.xs[0](1, 0), slope.value * by_log.to_double(), slope.error);
  EXPECT_LT(slope.error, 1e-9);
}

TEST(Awkward, AFiniteKernelOfHugePathsIsNotRefused) {
  const Path right{{0, 0}, {500, 0}, {1000, 1}};
  const Path up{{0, 0}, {0, 500}, {-1, 1000}};
  expect_value(kernel(right, up, signature),
               certified_kernel(right, up, signature, 18).to_double());
  // The unbiased statistic has no use for the diagonal, which overflows.
  const std::vector<Path> xs{{{0}, {400}}, {{0}, {1}}};
  const std::vector<Path> ys{{{0}, {-1}}, {{0}, {-2}}};
  EXPECT_GT(mmd2(xs, ys, signature).value, 1e15);
}

TEST(Awkward, AnOutlierLeavesTheOtherEntriesAlone) {
  AwkwardMaker make(1);
  std::vector<Path> paths;
  while (paths.size() < 9) {
    paths.push_back(make.rough(20, 2, 1));
  }
  const Matrix<Estimate> calm = gram(paths, signature, 1e-6);
  paths.insert(paths.begin() + 4, Path{{0, 0}, {60, 0}, {0, 1}, {1, 1}});
  const Matrix<Estimate> mixed = gram(paths, signature, 1e-6);
  // At this tolerance, such close values mean the same cutting.
  EXPECT_NEAR(mixed(0, 9).value, calm(0, 8).value, 1e-14);
  EXPECT_NEAR(mixed(4, 0).value, certified_kernel(paths[4], paths[0], signature, 18).to_double(),
              mixed(4, 0).error());
}

std::vector<Path> walks(std::size_t count, double size, unsigned seed) {
  AwkwardMaker make(seed);
  std::vector<Path> paths;
  while (paths.size() < count) {
    paths.push_back(make.rough(4, 2, size));
  }
  return paths;
}

TEST(Awkward, APValueDoesNotDependOnTheTolerance) {
  const std::vector<Path> xs = walks(12, 0.2, 1);
  std::vector<Path> ys = walks(12, 0.3, 2);
  for (const Kind kind : {Kind::sd, Kind::sig}) {
    const double truth = two_sample_test(xs, ys, {kind}).p_value;
    EXPECT_GT(truth, 0.01);
    EXPECT_LT(truth, 0.99);
    EXPECT_EQ(two_sample_test(xs, ys, {kind}, {.tolerance = 0.1}).p_value, truth);
    // As the paths shrink, only their endpoints count, and the order of the statistics settles.
    const auto at_scale = [&](int digits) {
      return two_sample_test(xs, ys, {kind, 1 / pow(Rational(10), digits)}).p_value;
    };
    EXPECT_LT(at_scale(3), 0.99);
    EXPECT_EQ(at_scale(12), at_scale(3));
  }
  EXPECT_EQ(two_sample_test(std::vector(3, xs[0]), std::vector(3, xs[0])).p_value, 1);
  // K(x, x) of an outlier is the same in every relabelling, and must not hide the rest.
  ys[0] = Path{{0, 0}, {0, 40}, {1, 40}};
  EXPECT_LT(two_sample_test(xs, ys, signature, {Estimator::biased}).p_value, 0.9);
}

TEST(Awkward, ABiasedMmdIsNeverNegative) {
  const std::vector<Path> xs = walks(6, 1, 3);
  std::vector<Path> ys = xs;
  for (int turn = 0; turn < 6; ++turn) {
    std::rotate(ys.begin(), ys.begin() + 1, ys.end());
    for (const Kind kind : {Kind::sd, Kind::sig}) {
      EXPECT_GE(mmd2(xs, ys, {kind}, {Estimator::biased}).value, 0);
      EXPECT_GE(mmd2_gradient(xs, ys, {kind}, {Estimator::biased}).value, 0);
    }
  }
}

TEST(Awkward, AJobThatMustOverflowFailsBeforeItsProgressBegins) {
  AwkwardMaker make(2);
  std::vector<Path> paths;
  while (paths.size() < 60) {
    paths.push_back(make.noise(100, 6, 30));
  }
  double furthest = 0;
  const Control watched{.progress = [&](double done) { furthest = std::max(furthest, done); }};
  EXPECT_THROW((void)gram(paths, signature, default_tolerance, watched), LimitError);
  EXPECT_THROW((void)gram(paths, paths, signature, default_tolerance, watched), LimitError);
  EXPECT_LT(furthest, 0.05);
}

TEST(Notices, ALongJobIsAnnouncedWithWhatWouldShortenIt) {
  AwkwardMaker make(3);
  const std::vector<Path> paths(300, make.rough(400, 3, 6));
  for (const Kind kind : {Kind::sd, Kind::sig}) {
    const std::string notice =
        first_notice([&](const Control& c) { (void)gram(paths, {kind}, default_tolerance, c); });
    EXPECT_THAT(notice, HasSubstr("predicted to take"));
    EXPECT_THAT(notice, HasSubstr("with a scale of"));
    EXPECT_THAT(notice, HasSubstr("with a tolerance of"));
  }
  EXPECT_THAT(first_notice([&](const Control& c) { (void)certified_kernel(paths[0], {}, 100, c); }),
              HasSubstr("fewer digits"));
  EXPECT_EQ(
      first_notice([&](const Control& c) { (void)kernel(paths[0], paths[0], signature, 1e-6, c); }),
      "");
}

TEST(Notices, ACollectionInOneChannelIsToldThatOnlyItsEndsCount) {
  const std::vector<Path> paths(2, square_wave(5, "1"));
  const auto notice = [&](const KernelSpec& spec) {
    return first_notice([&](const Control& c) { (void)mmd2(paths, paths, spec, {}, c); });
  };
  EXPECT_THAT(notice({}), HasSubstr("one channel"));
  EXPECT_EQ(notice({.add_time = true}) + notice({.lead_lag = true}) + notice({.rbf_sigma = 1}), "");
}

}  // namespace
}  // namespace freesig::test
