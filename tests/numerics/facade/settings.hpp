#pragma once

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <cmath>
#include <cstdlib>
#include <string>
#include <vector>

#include "freesig/numerics/kernel.hpp"
#include "freesig/tests/support/awkward.hpp"

// Seeded awkward cases. FREESIG_DRAWS=N multiplies their number, and --gtest_random_seed draws
// other ones.
namespace freesig::test {

inline const Control one_thread{.threads = 1};

inline int draws(int usual) {
  const char* const factor = std::getenv("FREESIG_DRAWS");
  return usual * (factor == nullptr ? 1 : std::stoi(factor));
}

/// One draw of the settings, from which paths follow.
struct Setting {
  AwkwardMaker& make;
  std::size_t family;
  KernelSpec spec;
  std::size_t channels = 1 + make.below(4);
  double tolerance = std::pow(10.0, -2 - static_cast<double>(make.below(14)));

  Setting(AwkwardMaker& maker, int draw)
      : make(maker),
        family(draw % AwkwardMaker::families.size()),
        spec{.kind = make.below(4) == 0 ? Kind::sd : Kind::sig, .add_time = make.below(2) == 0} {
    if (make.below(4) == 0) {
      spec.rbf_sigma = Rational(1 + make.below(8), 2);
    } else if (spec.kind == Kind::sd && channels + (spec.add_time ? 1 : 0) <= 2 && draw % 5 < 2) {
      spec.method = Method::fock;
    }
  }

  /// Certified Schwinger-Dyson kernels take cubic time, so their paths are shorter.
  Path path(double most_steps) {
    const bool is_cubic = spec.kind == Kind::sd;
    const double steps = make.log_uniform(2, is_cubic ? most_steps / 4 : most_steps);
    return make.draw(make.below(4) == 0 ? make.below(AwkwardMaker::families.size()) : family,
                     static_cast<std::size_t>(steps), channels,
                     spec.method == Method::fock ? 2
                     : is_cubic                  ? 14
                                                 : 90);
  }
  std::vector<Path> sample(std::size_t count, double most_steps) {
    std::vector<Path> paths;
    paths.reserve(count);
    while (paths.size() < count) {
      paths.push_back(path(most_steps));
    }
    return paths;
  }
  [[nodiscard]] Ball truth(const Path& x, const Path& y, int digits = 18) const {
    KernelSpec in_arb = spec;
    in_arb.method = Method::balls;
    return certified_kernel(x, y, in_arb, digits, one_thread);
  }
};

template <class Record, class Check>
void for_each_setting(int count, const Check& check) {
  Record record;
  const Precision precision(256);
  for (int draw = 0; draw < count; ++draw) {
    AwkwardMaker make(1'000'000 * GTEST_FLAG_GET(random_seed) + draw);
    Setting setting(make, draw);
    SCOPED_TRACE(fmt::format(
        "draw {}: {}, {}, {} channels, time {}, RBF {}, tolerance {:.0e}", draw,
        to_string(setting.spec.kind), AwkwardMaker::families[setting.family], setting.channels,
        setting.spec.add_time, setting.spec.rbf_sigma.has_value(), setting.tolerance));
    EXPECT_NO_THROW(check(setting, record));
  }
}

}  // namespace freesig::test
