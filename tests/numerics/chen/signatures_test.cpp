#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <vector>

#include "freesig/core/error.hpp"
#include "freesig/numerics/features.hpp"
#include "freesig/numerics/signature.hpp"
#include "freesig/tests/support/families.hpp"
#include "freesig/tests/support/instruction_sets.hpp"

namespace freesig::test {
namespace {

/// On a grid, so that exact arithmetic stays quick.
Path walk(PathMaker& make, std::size_t steps, std::size_t channels) {
  Matrix<double> points(steps + 1, channels);
  for (std::size_t k = channels; k < points.entries().size(); ++k) {
    points.data()[k] = points.data()[k - channels] +
                       std::round(256 * make.normal() / std::sqrt(steps * channels)) / 256;
  }
  return Path(points);
}

std::vector<Rational> exact_row(const Path& path, int level) {
  const TensorSeries series = signature(path.exact_increments(), level);
  std::vector<Rational> row;
  for (int m = 0; m <= level; ++m) {
    row.insert(row.end(), series.at_level(m).begin(), series.at_level(m).end());
  }
  return row;
}

struct Size {
  std::size_t channels;
  int level;
  std::size_t steps;
};

// Each way of filling the lanes, and of finishing in registers, with one run and with several.
constexpr std::array<Size, 16> sizes{{{1, 9, 70},
                                      {2, 0, 3},
                                      {2, 1, 3},
                                      {2, 3, 0},
                                      {2, 7, 140},
                                      {2, 11, 5},
                                      {3, 2, 70},
                                      {3, 7, 5},
                                      {4, 4, 70},
                                      {4, 6, 3},
                                      {5, 5, 3},
                                      {6, 3, 70},
                                      {7, 4, 3},
                                      {8, 4, 2},
                                      {11, 3, 4},
                                      {37, 2, 70}}};

TEST(Signatures, AreTheExactOnesAloneOrInABatch) {
  PathMaker make(1);
  for (const Size size : sizes) {
    SCOPED_TRACE(testing::Message() << size.channels << " channels, level " << size.level);
    std::vector<Path> paths(11, walk(make, size.steps, size.channels));
    paths[3] = walk(make, size.steps - size.steps / 4, size.channels);
    const std::array exact{exact_row(paths[0], size.level), exact_row(paths[3], size.level)};
    on_each_instruction_set([&] {
      const Matrix<double> rows = signatures(paths, {.level = size.level});
      ASSERT_EQ(rows.columns(), exact[0].size());
      for (const std::size_t k : {0, 3, 10}) {
        for (std::size_t word = 0; word < rows.columns(); ++word) {
          ASSERT_NEAR(rows(k, word), exact[k == 3 ? 1 : 0][word].to_double(), 1e-13);
        }
      }
    });
  }
}

TEST(Signatures, OfAnArrayAreThoseOfItsPaths) {
  PathMaker make(2);
  std::vector<Path> paths;
  std::vector<double> array;
  for (int k = 0; k < 9; ++k) {
    const std::span<const double> points =
        paths.emplace_back(walk(make, 5, 3)).double_points()->entries();
    array.insert(array.end(), points.begin(), points.end());
  }
  EXPECT_EQ(signatures(array, 6, 3, 4), signatures(paths, {.level = 4}));
  EXPECT_THROW((void)signatures(array, 7, 3, 4), InputError);
  array[20] = NAN;
  EXPECT_THROW((void)signatures(array, 6, 3, 4), InputError);
}

TEST(Signatures, HaveTheExactDerivatives) {
  PathMaker make(3);
  for (const Size size : sizes) {
    SCOPED_TRACE(testing::Message() << size.channels << " channels, level " << size.level);
    const KernelSpec spec{.scale = Rational(3, 4), .level = size.level};
    const Path path = walk(make, size.steps, size.channels);
    Matrix<double> weights(1, exact_row(path, size.level).size());
    std::generate_n(weights.data(), weights.columns(),
                    [&] { return std::round(8 * make.normal()); });
    // Along a direction that moves every point.
    Matrix<double> direction(path.points(), path.channels());
    std::generate_n(direction.data(), direction.entries().size(),
                    [&] { return std::round(2 * make.normal()); });
    const Rational shift(1, 1L << 40);
    const auto sum_at = [&](const Rational& distance) {
      Matrix<Rational> points = path.exact_points();
      for (std::size_t k = 0; k < direction.entries().size(); ++k) {
        points.data()[k] += distance * Rational::from_double(direction.data()[k]);
      }
      const std::vector<Rational> row = exact_row(transformed(Path(points), spec), size.level);
      Rational sum;
      for (std::size_t word = 0; word < row.size(); ++word) {
        sum += row[word] * Rational::from_double(weights(0, word));
      }
      return sum;
    };
    const double exact = ((sum_at(shift) - sum_at(-shift)) / (2 * shift)).to_double();
    on_each_instruction_set([&] {
      const Matrix<double> slopes = signatures_gradient({&path, 1}, weights, spec)[0];
      EXPECT_NEAR(std::inner_product(slopes.entries().begin(), slopes.entries().end(),
                                     direction.data(), 0.0),
                  exact, 1e-11 * (1 + std::abs(exact)));
    });
  }
}

TEST(Signatures, RefuseWhatHasNone) {
  const std::vector<Path> paths{Path{{0, 0}, {1, 2}}};
  EXPECT_THROW((void)signatures(paths, {}), InputError);
  EXPECT_THROW((void)signatures(paths, {.level = -1}), InputError);
  EXPECT_THROW((void)signatures(paths, {.rbf_sigma = 1, .level = 2}), InputError);
  EXPECT_THROW((void)signatures(paths, {.level = 60}), LimitError);
  EXPECT_THROW((void)signatures(paths, {.scale = pow(Rational(10), 100), .level = 4}), LimitError);
  EXPECT_THROW((void)signatures_gradient(paths, {1, 6}, {.level = 2}), InputError);
}

}  // namespace
}  // namespace freesig::test
