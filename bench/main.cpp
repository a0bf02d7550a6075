// Times every job with Google Benchmark, and prints Markdown tables in units of one GEMM.
#include <benchmark/benchmark.h>
#include <cblas.h>
#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "freesig/bench/fit.hpp"
#include "freesig/bench/jobs.hpp"

namespace freesig::bench {
namespace {

constexpr const char* yardstick = "GEMM";

void time_gemm(benchmark::State& state) {
  constexpr int side = 1024;
  const std::vector<double> factor(std::size_t{side} * side, 0.7);
  std::vector<double> product(factor.size());
  for ([[maybe_unused]] auto iteration : state) {
    cblas_dgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, side, side, side, 1, factor.data(), side,
                factor.data(), side, 0, product.data(), side);
  }
}

std::string duration(double seconds) {
  if (seconds >= 1) {
    return fmt::format("{:.3g} s", seconds);
  }
  return seconds >= 1e-3 ? fmt::format("{:.3g} ms", seconds * 1e3)
                         : fmt::format("{:.3g} µs", seconds * 1e6);
}

std::string full_name(const std::string& table, const std::string& name) {
  return table + ": " + name;
}

/// Keeps each job's best time: CPU time on one thread, and wall time on more.
class MarkdownReporter final : public benchmark::BenchmarkReporter {
 public:
  explicit MarkdownReporter(const std::vector<Job>& jobs) : jobs_(jobs) {}

  bool ReportContext(const Context& /*context*/) override { return true; }

  void ReportRuns(const std::vector<Run>& runs) override {
    for (const Run& run : runs) {
      if (run.run_type == Run::RT_Iteration) {
        const double total =
            run.run_name.time_type.empty() ? run.cpu_accumulated_time : run.real_accumulated_time;
        const double seconds = total / static_cast<double>(run.iterations);
        double& best = seconds_.try_emplace(run.run_name.function_name, seconds).first->second;
        best = std::min(best, seconds);
      }
    }
  }

  void Finalize() override {
    const double gemm = seconds_.at(yardstick);
    fmt::print("One GEMM took {} with OpenBLAS's {} kernel.\n", duration(gemm),
               openblas_get_corename());
    std::string table;
    for (const Job& job : jobs_) {
      const auto found = seconds_.find(full_name(job.table, job.name));
      if (found == seconds_.end()) {
        continue;
      }
      if (job.table != table) {
        table = job.table;
        fmt::print("\n### {}\n\n| job | time | GEMMs | ratio | target |\n|---|--:|--:|--:|---|\n",
                   table);
      }
      const double seconds = found->second / job.units;
      const auto baseline = seconds_.find(full_name(job.table, job.baseline));
      const bool has_ratio = baseline != seconds_.end();
      const double figure = has_ratio ? found->second / baseline->second : seconds / gemm;
      const bool is_judged = job.target > 0 && (has_ratio || job.baseline.empty());
      fmt::print("| {} | {} | {:.3g} | {} | {} |\n", job.name, duration(seconds), seconds / gemm,
                 has_ratio ? fmt::format("{:.2f}", figure) : "",
                 is_judged ? fmt::format("{:.3g}, {}", job.target,
                                         figure <= job.target ? "met" : "**missed**")
                           : "");
    }
  }

 private:
  const std::vector<Job>& jobs_;
  std::map<std::string, double> seconds_;
};

void register_job(const Job& job) {
  const auto work = std::make_shared<Work>();
  auto* entry = benchmark::RegisterBenchmark(full_name(job.table, job.name).c_str(),
                                             [&job, work](benchmark::State& state) {
                                               if (!*work) {
                                                 *work = job.prepare();
                                               }
                                               for ([[maybe_unused]] auto iteration : state) {
                                                 (*work)();
                                               }
                                             });
  entry->MinTime(0.05)->Repetitions(job.repetitions);
  if (job.threads > 1) {
    entry->UseRealTime();
  }
}

}  // namespace
}  // namespace freesig::bench

int main(int argc, char** argv) {
  using namespace freesig::bench;
  if (argc == 2 && std::string(argv[1]) == "--fit") {
    print_fitted_constants();
    return 0;
  }
  // Spread over the whole run, a row's repetitions do not all meet one spell of load on the host.
  std::string interleaved = "--benchmark_enable_random_interleaving";
  std::vector<char*> arguments(argv, argv + argc);
  arguments.push_back(interleaved.data());
  ++argc;
  benchmark::Initialize(&argc, arguments.data());
  if (benchmark::ReportUnrecognizedArguments(argc, arguments.data())) {
    return 2;
  }
  openblas_set_num_threads(1);
  benchmark::RegisterBenchmark(yardstick, time_gemm)->MinTime(0.05)->Repetitions(8);
  const std::vector<Job> jobs = all_jobs();
  std::ranges::for_each(jobs, register_job);
  MarkdownReporter reporter(jobs);
  // The yardstick runs whatever the filter is.
  const std::string filter = benchmark::GetBenchmarkFilter();
  benchmark::RunSpecifiedBenchmarks(
      &reporter, filter.empty() ? "." : fmt::format("^{}|{}", yardstick, filter));
}
