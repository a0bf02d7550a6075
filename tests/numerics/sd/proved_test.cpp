#include "freesig/numerics/sd/proved.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>
#include <hwy/targets.h>

#include <cstdlib>
#include <string>
#include <vector>

#include "freesig/numerics/api/sample.hpp"
#include "freesig/numerics/certified.hpp"
#include "freesig/numerics/kernel.hpp"
#include "freesig/numerics/sd/wide.hpp"
#include "freesig/tests/numerics/reference_cases.hpp"
#include "freesig/tests/support/awkward.hpp"

// FREESIG_DRAWS=N multiplies the number of awkward cases.
namespace freesig::test {
namespace {

/// 0 stands for fixed point.
struct SdRung {
  std::size_t words;
  /// Near the most that it proves on short paths, where rounding is a good part of the radius.
  long bits;

  [[nodiscard]] Matrix<Ball> solve(Paths xs, Paths ys, const KernelSpec& spec, unsigned threads = 1,
                                   Shape shape = Shape::full) const {
    const Sample rows(xs, "", spec);
    const Sample columns(ys, "", spec);
    const Problem problem =
        pose(rows, ys.empty() ? rows : columns, spec, Accuracy::certified(bits), shape);
    return (words == 0   ? sd::prove_in_fixed_point(bits + 32, problem, {threads})
            : words == 1 ? sd::prove_in_doubles(problem, {threads})
                         : sd::prove_in_words(words, problem, {threads}))
        .balls;
  }
  [[nodiscard]] Ball solve(const Path& x, const Path& y, const KernelSpec& spec = {}) const {
    return solve(Paths(&x, 1), Paths(&y, 1), spec)(0, 0);
  }
};

std::vector<SdRung> sd_rungs() {
  std::vector<SdRung> rungs{{1, 40}, {0, 60}};
  if (sd::words_available()) {
    rungs.insert(rungs.end(), {{2, 86}, {3, 128}, {4, 169}});
  }
  return rungs;
}

Ball in_arb_alone(const Path& x, const Path& y, KernelSpec spec, int digits) {
  spec.method = Method::balls;
  return certified_kernel(x, y, spec, digits, {1});
}

TEST(ProvedDiagrams, EveryRungMeetsArbOnAwkwardPaths) {
  const char* const factor = std::getenv("FREESIG_DRAWS");
  AwkwardMaker make(14);
  for (int draw = 0; draw < 50 * (factor == nullptr ? 1 : std::stoi(factor)); ++draw) {
    KernelSpec spec{.add_time = make.below(3) == 0, .lead_lag = make.below(12) == 0};
    if (make.below(4) == 0) {
      spec.rbf_sigma = Rational(1 + make.below(8), 2);
    }
    const std::size_t channels = 1 + make.below(4);
    const auto path = [&](std::size_t family) {
      return make.draw(family % AwkwardMaker::families.size(), 1 + make.below(5), channels,
                       spec.lead_lag ? 2 : 5);
    };
    const Path x = path(draw);
    const Path y = make.below(10) == 0 ? x : path(draw + make.below(2));
    const Ball truth = in_arb_alone(x, y, spec, 56);
    for (const SdRung& rung : sd_rungs()) {
      const Ball found = rung.solve(x, y, spec);
      ASSERT_TRUE(found.overlaps(truth)) << "draw " << draw << ", words " << rung.words;
      ASSERT_GE(found.accuracy_bits(), rung.bits - 14)
          << "draw " << draw << ", words " << rung.words;
    }
  }
}

TEST(ProvedDiagrams, EveryRungHoldsTheReferenceValues) {
  for (const ReferenceCase& item : reference_cases("sd")) {
    for (SdRung rung : sd_rungs()) {
      // Bits past those of the reference cost time, and test nothing.
      rung.bits = std::min(rung.bits, 3L * item.digits + (item.x.points() > 30 ? 0 : 20));
      const Ball found = rung.solve(item.x, item.y);
      EXPECT_TRUE(found.overlaps(item.value)) << item.name << ", words " << rung.words;
      EXPECT_GE(found.accuracy_bits(), rung.bits - 14) << item.name << ", words " << rung.words;
    }
  }
}

TEST(ProvedDiagrams, StepsBeyondTheRangeOfDoublesAreCovered) {
  for (const char* tiny : {"1e-25", "1e-160", "1e-320", "1e-400"}) {
    const Rational step = Rational::parse(tiny);
    Matrix<Rational> increments(3, 2);
    increments(0, 0) = increments(2, 0) = Rational(1, 2);
    increments(1, 1) = step;
    const Path x = Path::from_increments(increments);
    const Path y = PathMaker(3).rough(2, 2, 1);
    for (const KernelSpec& spec : {KernelSpec{}, KernelSpec{.rbf_sigma = 1}}) {
      const Ball truth = in_arb_alone(x, y, spec, 56);
      for (const SdRung& rung : sd_rungs()) {
        const Ball found = rung.solve(x, y, spec);
        EXPECT_TRUE(found.overlaps(truth)) << tiny << ", words " << rung.words;
        EXPECT_GE(found.accuracy_bits(), rung.bits - 14) << tiny << ", words " << rung.words;
      }
    }
  }
}

// Balls would lose 80 bits here. The kernel of a path with itself is 1.
TEST(ProvedDiagrams, TheBoundOnALongPeriodicPathIsAPowerOfItsLength) {
  Matrix<double> points(121, 2);
  for (std::size_t k = 0; k < points.rows(); ++k) {
    points(k, 0) = k % 4 < 2 ? 0 : 0.3;
    points(k, 1) = (k + 1) % 4 < 2 ? 0 : 0.3;
  }
  const Ball found = SdRung{1, 36}.solve(Path(points), Path(points));
  EXPECT_TRUE(found.contains(1));
  EXPECT_GE(found.accuracy_bits(), 26);
}

TEST(ProvedDiagrams, AMatrixHasTheBallsOfItsPairsOnAnyThreads) {
  PathMaker make(5);
  std::vector<Path> paths{Path(Matrix<double>(1, 2))};
  for (const std::size_t steps : {3, 14, 1, 6}) {
    paths.push_back(make.rough(steps, 2, 1));
  }
  for (SdRung rung : sd_rungs()) {
    rung.bits = 36;
    const Paths two = Paths(paths).subspan(2, 2);
    const Matrix<Ball> symmetric = rung.solve(paths, {}, {}, 3);
    const Matrix<Ball> full = rung.solve(two, paths, {}, 3);
    const Matrix<Ball> paired = rung.solve(two, Paths(paths).first(2), {}, 2, Shape::paired);
    for (std::size_t i = 0; i < two.size(); ++i) {
      EXPECT_TRUE(paired(i, 0).contains(full(i, i)) && full(i, i).contains(paired(i, 0)));
      for (std::size_t j = 0; j < paths.size(); ++j) {
        const Ball alone = rung.solve(two[i], paths[j]);
        EXPECT_GE(std::min(alone.accuracy_bits(), symmetric(i + 2, j).accuracy_bits()), 33);
        EXPECT_TRUE(full(i, j).contains(alone) && alone.contains(full(i, j)));
        EXPECT_TRUE(symmetric(i + 2, j).overlaps(alone));
      }
    }
  }
}

TEST(ProvedDiagrams, ThreadsThatShareATableGiveTheSameBall) {
  PathMaker make(6);
  const std::vector<Path> x{make.rough(90, 3, 1)};
  const std::vector<Path> y{make.rough(90, 3, 1)};
  const SdRung rung{1, 31};
  const Ball alone = rung.solve(x, y, {}, 1)(0, 0);
  const Ball shared = rung.solve(x, y, {}, 4)(0, 0);
  EXPECT_GE(alone.accuracy_bits(), 31);
  EXPECT_TRUE(alone.contains(shared) && shared.contains(alone));
}

/// Its operands come from cancellations, so that their first words need not lead.
template <std::size_t N>
void expect_words_within_their_roundoff() {
  using Value = sd::Wide<N>;
  const Precision exact(1200);
  AwkwardMaker make(N);
  const auto operand = [&] {
    const Ball start = sqrt(Ball(make.uniform(1, 4)));
    const Ball rest = ldexp(sin(Ball(make.normal())), -static_cast<long>(make.below(53 * N)));
    Value value(Words<N>::nearest(start + rest));
    value -= Value(Words<N>::nearest(start));
    return value * Value(1 / std::max(size_of(value), 1e-100));
  };
  for (int draw = 0; draw < 100; ++draw) {
    Value sum = operand();
    Ball truth = sum.words.exactly();
    double magnitudes = size_of(sum);
    const std::size_t terms = 1 + make.below(sd::terms_gathered);
    for (std::size_t k = 0; k < terms; ++k) {
      const Value a = operand();
      const Value b = operand();
      sum.words.gather(a.words, b.words);
      add_product(truth, a.words.exactly(), b.words.exactly());
      magnitudes += size_of(a) * size_of(b);
    }
    sum.words.normalise();
    EXPECT_LE(abs(sum.words.exactly() - truth).upper_double(),
              static_cast<double>(terms) * sd::roundoff_in_words(N) * magnitudes);
    EXPECT_LE(size_of(sum), magnitudes * (1 + 0x1p-40));
  }
}

TEST(ProvedDiagrams, WordsMeetTheAssumptionsOfTheTheorem) {
  expect_words_within_their_roundoff<2>();
  expect_words_within_their_roundoff<3>();
  expect_words_within_their_roundoff<4>();
}

TEST(ProvedDiagrams, EveryInstructionSetProvesItsDigits) {
  PathMaker make(8);
  const Path x = make.rough(9, 3, 1);
  const Path y = make.rough(8, 3, 1);
  const Ball truth = in_arb_alone(x, y, {}, 48);
  for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    for (const int digits : {8, 20, 30, 45}) {
      const Ball found = certified_kernel(x, y, {}, digits);
      EXPECT_TRUE(found.overlaps(truth)) << hwy::TargetName(target) << ", " << digits;
      EXPECT_GE(found.accuracy_bits(), 3.32 * digits);
    }
  }
  hwy::SetSupportedTargetsForTest(0);
}

TEST(ProvedDiagrams, DigitsTakeTheCheapestRung) {
  PathMaker make(7);
  const std::vector<Path> x{make.rough(6, 3, 1)};
  const std::vector<Path> y{make.rough(6, 3, 1)};
  const auto routes = [&](int digits, Method method = Method::automatic) {
    return certified_gram(x, y, {.method = method}, digits).routes;
  };
  EXPECT_THAT(routes(8), testing::ElementsAre("proved diagrams"));
  EXPECT_THAT(routes(8, Method::balls), testing::ElementsAre("diagrams in balls"));
  if (sd::words_available()) {
    EXPECT_THAT(routes(20), testing::ElementsAre("proved diagrams in 2 words"));
    EXPECT_THAT(routes(30), testing::ElementsAre("proved diagrams in 3 words"));
    EXPECT_THAT(routes(45), testing::ElementsAre("proved diagrams in 4 words"));
  }
}

}  // namespace
}  // namespace freesig::test
