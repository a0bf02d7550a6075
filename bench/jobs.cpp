#include "freesig/bench/jobs.hpp"

#include <benchmark/benchmark.h>
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <utility>

#include "freesig/combinatorics/generations.hpp"
#include "freesig/combinatorics/moments.hpp"
#include "freesig/combinatorics/pairing.hpp"
#include "freesig/combinatorics/wick.hpp"
#include "freesig/io/read.hpp"
#include "freesig/numerics/certified.hpp"
#include "freesig/numerics/gradient.hpp"
#include "freesig/numerics/gram.hpp"
#include "freesig/numerics/kernel.hpp"
#include "freesig/numerics/random/fractional_brownian.hpp"
#include "freesig/numerics/random/monte_carlo.hpp"
#include "freesig/numerics/schemes.hpp"
#include "freesig/numerics/statistics.hpp"
#include "freesig/proofs_check/registry.hpp"

namespace freesig::bench {
namespace {

using benchmark::DoNotOptimize;

const Control one_core{.threads = 1};

template <class Call>
auto on_samples(const Brownian& sample, const Call& call) {
  return [=]() -> Work {
    return [=, xs = sample.draw(1), ys = sample.draw(2)] { DoNotOptimize(call(xs, ys)); };
  };
}

template <class Call>
auto on_pair(std::size_t steps, std::size_t channels, const Call& call) {
  return on_samples({.steps = steps, .channels = channels},
                    [=](Paths xs, Paths ys) { return call(xs[0], ys[0]); });
}

template <class Call>
auto plainly(const Call& call) {
  return [=]() -> Work { return [=] { DoNotOptimize(call()); }; };
}

/// Adds rows to one table.
struct Table {
  std::vector<Job>& jobs;
  std::string title;
  KernelSpec spec{};

  Job& add(std::string name, std::function<Work()> prepare) {
    return jobs.emplace_back(
        Job{.table = title, .name = std::move(name), .prepare = std::move(prepare)});
  }

  /// A variant of the last row that is not one itself, compared with that row.
  Job& add_variant(const std::string& what, std::function<Work()> prepare) {
    const Job above = *std::find_if(jobs.rbegin(), jobs.rend(),
                                    [](const Job& job) { return job.baseline.empty(); });
    Job& job = add(above.name + ", " + what, std::move(prepare));
    job.baseline = above.name;
    job.units = above.units;
    return job;
  }

  static auto pair_work(std::size_t steps, std::size_t channels, const KernelSpec& spec,
                        double tolerance, unsigned threads) {
    return on_pair(steps, channels, [=](const Path& x, const Path& y) {
      return kernel(x, y, spec, tolerance, {.threads = threads}).value;
    });
  }
  Job& pair(std::size_t steps) {
    return add(fmt::format("{0} + {0} steps", steps), pair_work(steps, 3, spec, 1e-12, 1));
  }
  Job& pair_on_two_cores(std::size_t steps) {
    Job& job = add_variant("two cores", pair_work(steps, 3, spec, 1e-12, 2));
    job.threads = 2;
    return job;
  }
  void pair_gradient(std::size_t steps, std::size_t channels, double tolerance) {
    add_variant("gradient", on_pair(steps, channels,
                                    [spec = spec, tolerance](const Path& x, const Path& y) {
                                      return gradient(x, y, spec, tolerance, one_core).kernel.value;
                                    }))
        .target = 4;
  }
  void pair_and_gradient(std::size_t steps, double target = 0) {
    pair(steps).target = target;
    pair_gradient(steps, 3, 1e-12);
  }

  static auto gram_work(const Brownian& sample, const KernelSpec& spec, double tolerance,
                        unsigned threads) {
    return on_samples(sample, [=](Paths xs, Paths ys) {
      return gram(xs, ys, spec, tolerance, {.threads = threads}).rows();
    });
  }
  Job& gram_entry(const Brownian& sample, double tolerance) {
    Job& job = add(fmt::format("an entry of {0} x {0}, {1} steps, {2} channels, {3:.0e}",
                               sample.count, sample.steps, sample.channels, tolerance),
                   gram_work(sample, spec, tolerance, 1));
    job.units = static_cast<double>(sample.count * sample.count);
    return job;
  }
  void gram_variants(const Brownian& sample, double tolerance) {
    gram_entry(sample, tolerance);
    add_variant("two cores", gram_work(sample, spec, tolerance, 2)).threads = 2;
    add_variant("RBF", gram_work(sample, {.kind = spec.kind, .rbf_sigma = 1}, tolerance, 1));
    add_variant("scaled by 5", gram_work(sample, {.kind = spec.kind, .scale = 5}, tolerance, 1));
    gram_entry_gradient(sample, tolerance);
  }
  void gram_entry_gradient(const Brownian& sample, double tolerance) {
    add_variant("gradient", on_samples(sample,
                                       [spec = spec, tolerance](Paths xs, Paths ys) {
                                         return gram_gradient(
                                                    xs, ys, Matrix<double>(xs.size(), ys.size(), 1),
                                                    spec, tolerance, one_core)
                                             .value;
                                       }))
        .target = 4;
  }

  Job& certified(std::size_t steps, int digits) {
    return add(fmt::format("certified, {0} + {0} steps, {1} digits", steps, digits),
               on_pair(steps, 3, [spec = spec, digits](const Path& x, const Path& y) {
                 return certified_kernel(x, y, spec, digits, one_core).to_double();
               }));
  }
  void certified_series() {
    const std::optional<std::string> file = series_file("data/JapaneseVowels_TRAIN.ts");
    if (!file) {
      return;
    }
    const auto on_file = [file = *file](const auto& call) {
      return [=]() -> Work {
        return [=, xs = io::read_collection(file).paths] { DoNotOptimize(call(xs)); };
      };
    };
    add("the Gram matrix of JapaneseVowels", on_file([spec = spec](Paths xs) {
          return gram(xs, spec, default_tolerance, one_core).rows();
        }));
    add_variant("certified, 8 digits", on_file([spec = spec](Paths xs) {
                  return certified_gram(xs, {}, spec, 8, false, one_core).entries.rows();
                }))
        .target = 3;
  }
  void series(std::size_t steps, int level) {
    add(fmt::format("exact series, {0} + {0} steps, level {1}", steps, level),
        on_pair(steps, 3, [spec = spec, level](const Path& x, const Path& y) {
          return level_terms(x, y, spec, level).size();
        }));
  }
  void two_sample(const Brownian& sample) {
    add(fmt::format("two-sample test, {0} + {0} paths, {1} steps, {2} channels", sample.count,
                    sample.steps, sample.channels),
        on_samples(sample, [spec = spec](Paths xs, Paths ys) {
          return two_sample_test(xs, ys, spec, {}, {}, one_core).p_value;
        }));
  }
};

void add_schwinger_dyson(std::vector<Job>& jobs) {
  Table table{jobs, "Schwinger-Dyson kernel"};
  table.pair_and_gradient(16);
  table.pair_and_gradient(128, 0.3);
  table.pair_and_gradient(512, 12);
  table.add("2 channels, 10,000 + 10,000 steps, 1e-08", Table::pair_work(10'000, 2, {}, 1e-8, 1))
      .target = 200;
  table.pair_gradient(10'000, 2, 1e-8);
  // The threads are those of the diagram recurrence, whichever route is the quicker on one core.
  const KernelSpec diagrams{.method = Method::diagrams};
  table.add("512 + 512 steps by diagrams", Table::pair_work(512, 3, diagrams, 1e-12, 1)).target =
      12;
  Job& shared = table.add_variant("two cores", Table::pair_work(512, 3, diagrams, 1e-12, 2));
  shared.threads = 2;
  shared.target = 1 / 1.8;
  table.gram_entry({.count = 12, .steps = 128}, 1e-12).target = 0.22;
  table.gram_entry_gradient({.count = 12, .steps = 128}, 1e-12);
  table.gram_entry({.count = 64, .steps = 64, .channels = 2}, 1e-8);
  table.gram_entry_gradient({.count = 64, .steps = 64, .channels = 2}, 1e-8);
  table.gram_variants({.count = 32, .steps = 16, .channels = 12}, 1e-12);
  table.two_sample({.count = 100, .steps = 32, .channels = 2});
  table.certified(4, 200);
  table.certified(32, 30).target = 50;
  table.certified(128, 8).target = 1;
  table.certified(128, 20).target = 20;
  table.certified(128, 30).target = 100;
  table.certified_series();
  table.series(4, 8);
  table.series(16, 12);
}

void add_signature(std::vector<Job>& jobs) {
  Table table{jobs, "Signature kernel", {.kind = Kind::sig}};
  for (const std::size_t steps : {16, 128, 1000}) {
    table.pair_and_gradient(steps);
  }
  table.pair_and_gradient(10'000);
  table.pair_on_two_cores(10'000);
  for (const std::size_t channels : {2, 16}) {
    table.gram_entry({.count = 32, .steps = 128, .channels = channels}, 1e-10);
    table.gram_entry({.count = 32, .steps = 128, .channels = channels}, 1e-3);
    table.gram_entry({.count = 8, .steps = 1000, .channels = channels}, 1e-10);
  }
  table.gram_entry({.count = 16, .steps = 128, .channels = 200}, 1e-10);
  table.gram_entry_gradient({.count = 16, .steps = 128, .channels = 200}, 1e-10);
  table.gram_entry({.count = 256, .steps = 16, .channels = 12}, 1e-12);
  table.gram_entry_gradient({.count = 256, .steps = 16, .channels = 12}, 1e-12);
  table.gram_variants({.count = 32, .steps = 128}, 1e-10);
  table.two_sample({.count = 100, .steps = 32, .channels = 2});
  table.certified(4, 200);
  table.certified(32, 30);
  table.certified(1000, 8).target = 0.6;
  table.certified(1000, 20).target = 3;
  table.certified(1000, 30);
  table.certified(1000, 40);
  table.certified_series();
  table.series(4, 8);
  table.series(16, 12);
}

void add_schemes(std::vector<Job>& jobs) {
  Table table{jobs, "The paper's schemes"};
  const auto add = [&](const char* name, Scheme scheme, std::size_t steps) -> Job& {
    return table.add(fmt::format("{}, {} steps", name, steps),
                     on_pair(steps, 3, [=](const Path& x, const Path&) {
                       return scheme_value(scheme, x, {}, 0, one_core);
                     }));
  };
  add("explicit", Scheme::explicit_left, 128);
  // n^3 / 3 flops at 70% of the rate of a GEMM, which has 2 * 1024^3.
  add("explicit", Scheme::explicit_left, 4096).target = 64.0 / 6 / 0.7;
  add("implicit", Scheme::implicit_right, 1024);
  add("trapezoid", Scheme::trapezoid, 1024);
  table.add("explicit and exact, 48 steps", on_pair(48, 3, [](const Path& x, const Path&) {
              return exact_scheme_value(Scheme::explicit_left, x, {}, 0, one_core).is_zero();
            }));
}

void add_combinatorics(std::vector<Job>& jobs) {
  Table table{jobs, "Combinatorics and claims"};
  for (const std::size_t pairs : {6, 14}) {
    table.add(fmt::format("list the non-crossing pairings of {} points", 2 * pairs), plainly([=] {
                std::size_t sum = 0;
                for (const Pairing& pairing : non_crossing_pairings(pairs)) {
                  sum += pairing.front();
                }
                return sum;
              }));
  }
  for (const std::size_t length : {20, 400}) {
    Word word(length);
    for (std::size_t k = 0; k < length; ++k) {
      word[k] = static_cast<int>(k / 2 % 3);
    }
    table.add(fmt::format("a free moment of {} letters", length),
              plainly([=] { return free_moment(word).is_zero(); }));
  }
  table.add("a GUE moment of 20 letters", plainly([] {
              return wick::coefficients(
                         wick::Ensemble::gue,
                         {wick::parse_trace("1,2,1,2,2,1,1,2,1,2,2,2,1,1,2,1,2,1,1,2")})
                  .size();
            }));
  table.add("count Dyck words by generation, to 60 pairs",
            plainly([] { return generation_counts(60, 60).rows(); }));
  table.add("verify every claim", plainly([] {
              return proofs::verify(proofs::all_claims(), proofs::Depth::quick, one_core).size();
            }));
}

void add_monte_carlo(std::vector<Job>& jobs) {
  Table table{jobs, "Monte Carlo"};
  for (const auto& [dimension, draws] : {std::pair<std::size_t, std::size_t>{8, 256}, {128, 4}}) {
    const Sampling sampling{.ensemble = {.dimension = dimension}, .samples = draws};
    table
        .add(fmt::format("a unitary development, N = {}, 32 + 32 steps", dimension),
             on_pair(32, 3,
                     [=](const Path& x, const Path& y) {
                       return development_kernel(Steps(x), Steps(y), sampling, one_core).mean;
                     }))
        .units = static_cast<double>(draws);
  }
  table.add("a fractional Brownian path, 100,000 steps", []() -> Work {
    return
        [motion = FractionalBrownian(100'000, 3, 0.3)] { DoNotOptimize(motion.sample(1).rows()); };
  });
}

}  // namespace

std::vector<Path> Brownian::draw(std::uint64_t seed) const {
  const FractionalBrownian motion(steps, channels);
  std::vector<Path> paths;
  for (std::size_t index = 0; index < count; ++index) {
    Matrix<double> points = motion.sample(seed, index);
    for (double& coordinate : std::span(points.data(), points.entries().size())) {
      coordinate /= std::sqrt(static_cast<double>(channels));
    }
    paths.emplace_back(std::move(points));
  }
  return paths;
}

std::vector<Job> all_jobs() {
  std::vector<Job> jobs;
  add_schwinger_dyson(jobs);
  add_signature(jobs);
  add_long_paths(jobs);
  add_schemes(jobs);
  add_combinatorics(jobs);
  add_monte_carlo(jobs);
  return jobs;
}

}  // namespace freesig::bench
