#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <ostream>
#include <stdexcept>
#include <string>
#include <vector>

#include "freesig/numerics/gradient.hpp"
#include "freesig/tests/support/families.hpp"

// Pairs are checked against certified values elsewhere. Here they check every way to share work.
namespace freesig {
namespace {

struct Way {
  std::string name;
  KernelSpec spec;
  std::size_t channels;

  friend std::ostream& operator<<(std::ostream& out, const Way& way) { return out << way.name; }
};

using Weight = std::function<double(std::size_t, std::size_t)>;

double dense(std::size_t i, std::size_t j) {
  return std::sin(static_cast<double>(7 * i + 3 * j + 1));
}
double scattered(std::size_t i, std::size_t j) { return (3 * i + j) % 11 == 1 ? dense(i, j) : 0; }
double with_idle_paths(std::size_t i, std::size_t j) { return i == 2 || j == 5 ? 0 : dense(i, j); }

Matrix<double> weights_of(std::size_t rows, std::size_t columns, const Weight& weight) {
  Matrix<double> weights(rows, columns);
  for (std::size_t k = 0; k < rows * columns; ++k) {
    weights.data()[k] = weight(k / columns, k % columns);
  }
  return weights;
}

void expect_near(const std::vector<Matrix<double>>& found,
                 const std::vector<Matrix<double>>& truth) {
  ASSERT_EQ(found.size(), truth.size());
  for (std::size_t i = 0; i < found.size(); ++i) {
    EXPECT_TRUE(std::ranges::equal(
        found[i].entries(), truth[i].entries(),
        [](double a, double b) { return std::abs(a - b) <= 1e-10 * std::max(1.0, std::abs(b)); }))
        << "path " << i;
  }
}

class GramGradientBy : public testing::TestWithParam<Way> {
 protected:
  /// Ragged, across several panels and tiles, with a point, a rest and a step that must be cut.
  static std::vector<Path> sample(std::size_t count, unsigned seed) {
    test::PathMaker make(seed);
    const std::size_t channels = GetParam().channels;
    std::vector<Path> paths;
    for (std::size_t k = 0; k < count; ++k) {
      Matrix<double> points =
          *make.rough(k == 1 ? 41 : 1 + 5 * k % 18, channels, 0.5).double_points();
      if (k == 3) {
        std::ranges::copy(points.row(0), points.row(1).begin());
      } else if (k == 4) {
        points = Matrix<double>(1, channels);
      } else if (k == 11) {
        points(1, 0) += 1.6;
      }
      paths.emplace_back(points);
    }
    return paths;
  }

  /// An empty `ys` stands for the symmetric case.
  static GramGradient solve(Paths xs, Paths ys, const Weight& weight, const Control& control) {
    const Matrix<double> weights = weights_of(xs.size(), (ys.empty() ? xs : ys).size(), weight);
    return ys.empty() ? gram_gradient(xs, weights, GetParam().spec, 1e-12, control)
                      : gram_gradient(xs, ys, weights, GetParam().spec, 1e-12, control);
  }

  static GramGradient by_pairs(Paths xs, Paths ys, const Weight& weight) {
    KernelSpec spec = GetParam().spec;
    spec.method = spec.kind == Kind::sd ? Method::diagrams : Method::automatic;
    GramGradient sum;
    for (const auto& [paths, sums] : {std::pair(xs, &sum.xs), std::pair(ys, &sum.ys)}) {
      for (const Path& path : paths) {
        sums->emplace_back(path.points(), path.channels());
      }
    }
    const Paths columns = ys.empty() ? xs : ys;
    for (std::size_t k = 0; k < xs.size() * columns.size(); ++k) {
      const std::size_t i = k / columns.size();
      const std::size_t j = k % columns.size();
      const auto add = [&](Matrix<double>& total, const Matrix<double>& term) {
        for (std::size_t n = 0; n < term.entries().size(); ++n) {
          total.data()[n] += weight(i, j) * term.data()[n];
        }
      };
      if (weight(i, j) != 0) {
        const Gradient pair = gradient(xs[i], columns[j], spec, 1e-13);
        sum.value += weight(i, j) * pair.kernel.value;
        add(sum.xs[i], pair.x);
        add((ys.empty() ? sum.xs : sum.ys)[j], pair.y);
      }
    }
    return sum;
  }

  static void expect_sum_of_pairs(Paths xs, Paths ys, const Weight& weight) {
    const GramGradient found = solve(xs, ys, weight, {1});
    const GramGradient truth = by_pairs(xs, ys, weight);
    EXPECT_NEAR(found.value, truth.value, 1e-10);
    expect_near(found.xs, truth.xs);
    expect_near(found.ys, truth.ys);
    const GramGradient shared = solve(xs, ys, weight, {3});
    EXPECT_TRUE(shared.value == found.value && shared.xs == found.xs && shared.ys == found.ys);
  }
};

INSTANTIATE_TEST_SUITE_P(Routes, GramGradientBy,
                         testing::Values(Way{"diagrams", {.method = Method::diagrams}, 3},
                                         Way{"lifted_diagrams", {.rbf_sigma = 1}, 2},
                                         Way{"fock", {.method = Method::fock}, 2},
                                         Way{"sig", {.kind = Kind::sig}, 3},
                                         Way{"wide_sig", {.kind = Kind::sig}, 50},
                                         Way{"lifted_sig", {.kind = Kind::sig, .rbf_sigma = 1}, 2}),
                         testing::PrintToStringParamName());

TEST_P(GramGradientBy, TwoSamples) {
  expect_sum_of_pairs(sample(7, 1), sample(19, 2), with_idle_paths);
  expect_sum_of_pairs(sample(2, 1), sample(7, 2), dense);
  expect_sum_of_pairs(sample(7, 1), sample(1, 2), dense);
}

TEST_P(GramGradientBy, OneSample) {
  expect_sum_of_pairs(sample(19, 3), {}, dense);
  expect_sum_of_pairs(sample(5, 3), {}, dense);
  expect_sum_of_pairs(sample(1, 3), {}, dense);
}

TEST_P(GramGradientBy, FewWeightsOrNone) {
  const auto none = [](std::size_t, std::size_t) { return 0.0; };
  for (const Weight& weight : {Weight(scattered), Weight(none)}) {
    expect_sum_of_pairs(sample(6, 4), sample(18, 5), weight);
    expect_sum_of_pairs(sample(18, 4), {}, weight);
  }
}

TEST_P(GramGradientBy, EveryInstructionSet) {
  const std::vector<Path> xs = sample(2, 6);
  const std::vector<Path> ys = sample(16, 7);
  const GramGradient best = solve(xs, ys, dense, {});
  for (const auto target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    const GramGradient found = solve(xs, ys, dense, {});
    expect_near(found.xs, best.xs);
    expect_near(found.ys, best.ys);
  }
  hwy::SetSupportedTargetsForTest(0);
}

TEST_P(GramGradientBy, ProgressRisesAndCanCancel) {
  const std::vector<Path> xs = sample(18, 8);
  std::vector<double> seen;
  solve(xs, {}, dense, {1, [&](double fraction) { seen.push_back(fraction); }});
  EXPECT_TRUE(std::ranges::is_sorted(seen, [](double a, double b) { return a < b - 1e-12; }));
  EXPECT_NEAR(seen.back(), 1, 1e-9);
  const Control cancelling{3, [](double fraction) {
                             if (fraction > 0) throw std::range_error("stop");
                           }};
  EXPECT_THROW(solve(xs, {}, dense, cancelling), std::range_error);
}

TEST(GramGradient, DiagramsAgreeAcrossBlocksOfColumns) {
  test::PathMaker make(9);
  std::vector<Path> xs;
  for (std::size_t k = 0; k < 530; ++k) {
    xs.push_back(make.rough(1 + k % 2, 2, 0.3));
  }
  const Matrix<double> weights = weights_of(xs.size(), xs.size(), dense);
  expect_near(gram_gradient(xs, weights, {.method = Method::diagrams}, 1e-13).xs,
              gram_gradient(xs, weights, {.method = Method::fock}, 1e-14).xs);
}

}  // namespace
}  // namespace freesig
