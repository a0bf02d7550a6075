#include <algorithm>
#include <cmath>
#include <filesystem>
#include <numbers>
#include <sstream>
#include <variant>

#include "freesig/numerics/gram.hpp"
#include "freesig/numerics/kernel.hpp"
#include "freesig/numerics/schemes.hpp"
#include "freesig/tests/gpu/back_ends.hpp"

namespace freesig {
namespace {

/// The yardstick's first entry: the sum of the squares of every side-th number of 0, 1, 2, 0, ...
double yardstick_entry(std::size_t side) {
  double sum = 0;
  for (std::size_t k = 0; k < side; ++k) {
    sum += static_cast<double>(k * side % 3 * (k * side % 3));
  }
  return sum;
}

TEST(Bundle, HoldsASmallYardstick) {
  const device::Job job = device::YardstickJob{4, 2};
  EXPECT_EQ(gpu::open_emulator(1U << 20)->run(job, nullptr), std::vector{5.0});
  test::add_to_bundle({"yardstick", job, {yardstick_entry(4)}, {0}});
}

TEST(Bundle, ReplayTellsRightFromWrong) {
  test::Watched watched;
  watched.inner = gpu::open_emulator(1U << 24);
  const Estimate value = kernel(test::walk(4, 2, 1), {.accelerator = &watched});
  const auto replay = [&](double expected) {
    std::stringstream cases;
    gpu::write_case(cases, {"pair", watched.last, {expected}, {value.error()}});
    std::ostringstream report;
    return gpu::replay_cases(cases, watched, false, report);
  };
  EXPECT_TRUE(replay(value.value));
  EXPECT_FALSE(replay(value.value + 1e-10));
  std::stringstream empty;
  std::ostringstream report;
  EXPECT_FALSE(gpu::replay_cases(empty, watched, false, report));
}

/// Takes a job without running it.
struct Captor : Accelerator {
  [[nodiscard]] std::string name() const override { return "captor"; }
  std::vector<double> run(const device::Job& job, const device::Progress& /*progress*/) override {
    throw job;  // NOLINT(misc-throw-by-value-catch-by-reference)
  }
};

TEST(Bundle, HoldsTheBenchmarks) {
  if (test::bundle_file() == nullptr) {
    GTEST_SKIP() << "only ./dev bundle packs these";
  }
  Captor captor;
  const auto job_of = [](const auto& call) -> device::Job {
    try {
      (void)call();
    } catch (const device::Job& job) {
      return job;
    }
    throw Error("the call made no job");
  };
  const auto cube = [](std::size_t side) { return std::pow(static_cast<double>(side), 3); };
  test::add_to_bundle({"DGEMM, 8192 square, 8 times",
                       device::YardstickJob{8192, 8},
                       {yardstick_entry(8192)},
                       {0},
                       true,
                       8 * 2 * cube(8192)});

  const auto unit_walk = [](std::size_t steps, std::uint64_t seed) {
    Matrix<double> points = FractionalBrownian(steps, 3).sample(seed);
    std::ranges::transform(points.entries(), points.data(),
                           [](double x) { return x / std::numbers::sqrt3; });
    return Path(points);
  };
  const Path long_walk = unit_walk(16384, 1);
  const double scheme = scheme_value(Scheme::explicit_left, long_walk);
  device::Job job = job_of([&] {
    return scheme_value(Scheme::explicit_left, long_walk, KernelSpec{.accelerator = &captor});
  });
  test::add_to_bundle(
      {"explicit scheme, 16384 steps", job, {scheme}, {1e-11}, true, cube(16384) / 3});
  std::get<device::SchemeJob>(job).wavefront = true;
  test::add_to_bundle({"the same by the wavefront", job, {scheme}, {1e-11}, true, cube(16384) / 3});

  const auto add_gram = [&](const char* name, Kind kind, std::size_t count, std::size_t steps,
                            double tolerance) {
    std::vector<Path> paths;
    for (std::size_t k = 0; k < 2 * count; ++k) {
      paths.push_back(unit_walk(steps, k));
    }
    const auto xs = std::span(paths).first(count);
    const auto ys = std::span(paths).last(count);
    gpu::Case item{
        name,
        job_of([&] { return gram(xs, ys, {.kind = kind, .accelerator = &captor}, tolerance); }),
        {},
        {},
        true};
    // The first row, from the CPU.
    const Matrix<Estimate> row = gram(xs.first(1), ys, {.kind = kind}, tolerance);
    for (const Estimate& entry : row.entries()) {
      item.expected.push_back(entry.value);
      item.allowed.push_back(entry.error() + 2 * tolerance * std::max(1.0, std::abs(entry.value)));
    }
    if (const auto* diagrams = std::get_if<device::DiagramJob>(&item.job);
        diagrams != nullptr && count == 1) {
      std::size_t states = 0;
      for (const auto& chain : diagrams->chains) {
        for (const device::FlatVertex& vertex : chain) {
          states += vertex.weights.size();
        }
      }
      item.flops = cube(states) / 3;
    }
    test::add_to_bundle(item);
  };
  add_gram("Schwinger-Dyson Gram, 256 x 256, 64 steps, 1e-12", Kind::sd, 256, 64, 1e-12);
  add_gram("Schwinger-Dyson, 2048 + 2048 steps, 1e-12", Kind::sd, 1, 2048, 1e-12);
  add_gram("signature Gram, 128 x 128, 1000 steps, 1e-10", Kind::sig, 128, 1000, 1e-10);
  EXPECT_GT(std::filesystem::file_size(test::bundle_file()), 1'000'000);
}

}  // namespace
}  // namespace freesig
