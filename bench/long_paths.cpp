#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include <cmath>
#include <cstdlib>
#include <filesystem>
#include <numeric>
#include <utility>

#include "freesig/bench/jobs.hpp"
#include "freesig/io/read.hpp"
#include "freesig/numerics/gram.hpp"
#include "freesig/numerics/statistics.hpp"

namespace freesig::bench {
namespace {

using Draw = std::function<std::vector<Path>()>;

/// Walks in one channel, each with mean 0 and variance 1.
std::vector<Path> normalized_walks(std::size_t count, std::size_t steps) {
  std::vector<Path> paths;
  for (const Path& walk : Brownian{count, steps, 1}.draw(1)) {
    Matrix<double> points = *walk.double_points();
    const std::span<double> values(points.data(), points.rows());
    const auto size = static_cast<double>(values.size());
    const double mean = std::reduce(values.begin(), values.end()) / size;
    const double square = std::inner_product(values.begin(), values.end(), values.begin(), 0.0);
    for (double& value : values) value = (value - mean) / std::sqrt(square / size - mean * mean);
    paths.emplace_back(std::move(points));
  }
  return paths;
}

struct LongRows {
  std::vector<Job>& jobs;

  template <class Call>
  Job& add(const std::string& name, const KernelSpec& spec, double tolerance, const Draw& draw,
           const Call& call) {
    return jobs.emplace_back(
        Job{.table = "Real series and long paths",
            .name = fmt::format("`{}`, {}, {:.0e}", to_string(spec.kind), name, tolerance),
            .prepare = [=]() -> Work {
              return [=, paths = draw()] { benchmark::DoNotOptimize(call(paths)); };
            }});
  }
  Job& pair(const std::string& name, const KernelSpec& spec, double tolerance, const Draw& draw) {
    return add(name, spec, tolerance, draw, [=](Paths paths) {
      return gram(paths.first(1), paths.subspan(1), spec, tolerance, {1})(0, 0).value;
    });
  }
  Job& matrix(const std::string& name, const KernelSpec& spec, double tolerance, const Draw& draw,
              unsigned threads = 1) {
    return add(name, spec, tolerance, draw, [=](Paths paths) {
      return gram_values(paths, {}, spec, tolerance, false, {threads}).largest_error;
    });
  }
  /// Holds the last row to 15 times the one before.
  void limit_growth() {
    jobs.back().baseline = jobs[jobs.size() - 2].name;
    jobs.back().target = 15;
  }
};

void add_real_series(LongRows& rows) {
  const KernelSpec timed{.add_time = true};
  const auto first = series_file("cases/values/zsine2000_0.csv");
  const auto second = series_file("cases/values/zsine2000_1.csv");
  if (first && second) {
    rows.pair("two noisy sines of 2,000 points, with time", timed, 1e-6,
              [x = *first, y = *second] {
                return std::vector{io::read_path(x), io::read_path(y)};
              })
        .target = 40;
  }
  if (const auto file = series_file("data/GunPoint_TRAIN.ts")) {
    const Draw draw = [name = *file] { return io::read_collection(name).paths; };
    for (const Kind kind : {Kind::sd, Kind::sig}) {
      rows.matrix("Gram of GunPoint, with time", {.kind = kind, .add_time = true}, 1e-6, draw);
    }
  }
  if (const auto file = series_file("data/OSULeaf_TRAIN.ts")) {
    const Draw draw = [name = *file] { return io::read_collection(name).paths; };
    const auto once = [](Job& job) -> Job& {
      job.repetitions = 1;
      return job;
    };
    const std::string name = "Gram of OSULeaf, with time";
    once(rows.matrix(name, timed, 1e-6, draw)).target = 600;
    const std::string alone = rows.jobs.back().name;
    Job& shared = once(rows.matrix(name + ", two cores", timed, 1e-6, draw, 2));
    shared.threads = 2;
    shared.baseline = alone;
    once(rows.matrix(name, timed, 1e-12, draw)).target = 9000;
    once(rows.matrix(name, {.kind = Kind::sig, .add_time = true}, 1e-6, draw));
  }
}

}  // namespace

std::optional<std::string> series_file(const std::string& name) {
  const char* const folder = std::getenv("SERIES");
  const std::filesystem::path file = std::filesystem::path(folder == nullptr ? "" : folder) / name;
  return folder != nullptr && std::filesystem::exists(file) ? std::optional(file.string())
                                                            : std::nullopt;
}

void add_long_paths(std::vector<Job>& jobs) {
  LongRows rows{jobs};
  add_real_series(rows);
  for (const Kind kind : {Kind::sd, Kind::sig}) {
    for (const std::size_t steps : {1000, 10'000, 100'000}) {
      Job& job = rows.pair(fmt::format("two normalised walks of {} steps, with time", steps),
                           {.kind = kind, .add_time = true}, 1e-6,
                           [=] { return normalized_walks(2, steps); });
      job.target = kind == Kind::sd && steps == 10'000 ? 40 : 0;
      if (steps > 1000 && job.target == 0) rows.limit_growth();
    }
  }
  for (const std::size_t count : {500, 5000}) {
    rows.add(
        fmt::format("MMD of {0} + {0} paths, 30 steps, 2 channels", count), {.kind = Kind::sig},
        1e-6,
        [=] {
          return Brownian{2 * count, 30, 2}.draw(1);
        },
        [=](Paths pool) {
          return mmd2(pool.first(count), pool.subspan(count), {.kind = Kind::sig},
                      {.tolerance = 1e-6}, {1})
              .value;
        });
  }
  rows.limit_growth();
  for (const bool is_lifted : {false, true}) {
    const KernelSpec cut{.kind = Kind::sig,
                         .rbf_sigma = is_lifted ? std::optional<Rational>(1) : std::nullopt,
                         .level = 4};
    rows.matrix(
        fmt::format("Gram at level 4, 64 paths, 100 steps, {}", is_lifted ? "RBF" : "50 channels"),
        cut, 1e-12, [=] {
          return Brownian{64, 100, is_lifted ? 3U : 50U}.draw(1);
        });
  }
}

}  // namespace freesig::bench
