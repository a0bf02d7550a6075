#pragma once

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <string>
#include <vector>

#include "freesig/tests/numerics/facade/settings.hpp"

namespace freesig::test {

/// Checks both halves of the promise, and prints how near each route came to a miss.
class Ledger {
 public:
  Ledger() = default;
  Ledger(const Ledger&) = delete;
  Ledger& operator=(const Ledger&) = delete;
  ~Ledger() {
    fmt::print("| route | results | largest real / reported | median |\n|---|--:|--:|--:|\n");
    for (auto& [route, ratios] : ratios_) {
      std::ranges::sort(ratios);
      fmt::print("| {} | {} | {:.2g} | {:.1g} |\n", route, ratios.size(), ratios.back(),
                 ratios[ratios.size() / 2]);
    }
  }

  void check(const Setting& setting, const Estimate& found, const Ball& truth, const Ball& scale) {
    const double real = (Ball(found.value) - truth).lower_abs().to_double();
    EXPECT_LE(real, found.error()) << found.route << " " << found.truncation;
    EXPECT_LE(found.error(), std::max(2 * setting.tolerance, 1e-9) * max(1, scale).to_double())
        << found.route;
    ratios_[found.route].push_back(real > 0 ? real / found.error() : 0);
  }

 private:
  std::map<std::string, std::vector<double>> ratios_;
};

/// The derivative of `function` by one coordinate of x, as a difference of certified values. The
/// step is so short that the curvature is lost in the digits.
template <class Function>
Ball slope_of(const Path& x, std::size_t point, std::size_t channel, const Function& function) {
  const Rational shift = 1 / pow(Rational(2), 56);
  const auto moved_by = [&](const Rational& change) {
    Matrix<Rational> points = x.exact_points();
    points(point, channel) += change;
    return function(Path(points));
  };
  return (moved_by(shift) - moved_by(-shift)) / Ball(2 * shift);
}

inline double steepest(const Matrix<double>& slopes) {
  return std::abs(std::ranges::max(slopes.entries(), {}, [](double v) { return std::abs(v); }));
}

}  // namespace freesig::test
