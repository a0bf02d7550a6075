#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <fstream>
#include <memory>
#include <string>
#include <vector>

#include "freesig/core/error.hpp"
#include "freesig/gpu/cases.hpp"
#include "freesig/gpu/open.hpp"
#include "freesig/numerics/random/fractional_brownian.hpp"
#include "freesig/numerics/spec.hpp"

namespace freesig::test {

inline Path walk(std::size_t steps, std::size_t channels, std::uint64_t seed) {
  return Path(FractionalBrownian(steps, channels).sample(seed));
}

/// The file that `./dev bundle` asks the cases to be added to, or null.
inline const char* bundle_file() { return std::getenv("FREESIG_BUNDLE_CASES"); }

inline void add_to_bundle(const gpu::Case& item) {
  if (bundle_file() != nullptr) {
    std::ofstream out(bundle_file(), std::ios::binary | std::ios::app);
    gpu::write_case(out, item);
  }
}

/// Passes jobs on, and remembers the last with its answer.
struct Watched : Accelerator {
  std::unique_ptr<Accelerator> inner;
  device::Job last;
  std::vector<double> answer;
  bool wavefront = false;

  [[nodiscard]] std::string name() const override { return inner->name(); }
  std::vector<double> run(const device::Job& job, const device::Progress& progress) override {
    last = job;
    if (auto* scheme = std::get_if<device::SchemeJob>(&last)) {
      scheme->wavefront = wavefront;
    }
    return answer = inner->run(last, progress);
  }
};

/// Runs a test on "cpu", "emulator" or "cuda". A back end that is absent is a skip.
class OnBackEnd : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    try {
      watched.inner = GetParam() == "cuda" ? gpu::open_cuda() : gpu::open_emulator(1U << 30);
    } catch (const LimitError& error) {
      GTEST_SKIP() << error.what();
    }
  }

  Accelerator* accelerator() { return GetParam() == "cpu" ? nullptr : &watched; }
  KernelSpec here(KernelSpec spec = {}) {
    spec.accelerator = accelerator();
    return spec;
  }

  /// Judges the values of the last job. What the emulator is judged by goes in the bundle.
  testing::AssertionResult within(const std::vector<double>& values,
                                  const std::vector<double>& expected,
                                  const std::vector<double>& allowed) {
    for (std::size_t k = 0; k < expected.size(); ++k) {
      if (!(std::abs(values.at(k) - expected[k]) <= allowed.at(k))) {
        return testing::AssertionFailure() << "value " << k << " is off by "
                                           << values[k] - expected[k] << " against " << allowed[k];
      }
    }
    // A call may split its job, skip it, or solve some entries again on the CPU.
    const bool is_last_answer =
        std::ranges::mismatch(values, watched.answer).in1 >= values.begin() + std::ssize(expected);
    if (GetParam() == "emulator" && is_last_answer) {
      add_to_bundle({testing::UnitTest::GetInstance()->current_test_info()->name(), watched.last,
                     expected, allowed});
    }
    return testing::AssertionSuccess();
  }

  Watched watched;
};

}  // namespace freesig::test
