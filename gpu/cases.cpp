#include "freesig/gpu/cases.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <functional>
#include <istream>
#include <ostream>
#include <type_traits>

#include "freesig/core/error.hpp"

namespace freesig::gpu {
namespace {

/// Reads or writes, by one description of each type.
struct Transfer {
  std::function<void(char* bytes, std::streamsize count)> move;

  template <class... Values>
  void operator()(Values&... values) const {
    (one(values), ...);
  }

  template <class Value>
  void one(Value& value) const {
    if constexpr (std::is_trivially_copyable_v<Value>) {
      move(reinterpret_cast<char*>(&value), sizeof value);
    } else {
      std::size_t size = value.size();
      one(size);
      value.resize(size);
      for (auto& element : value) {
        one(element);
      }
    }
  }
  void one(device::Geometry& g) const {
    (*this)(g.channels, g.increments, g.start_high, g.start_low);
  }
  void one(device::SchemeJob& j) const {
    (*this)(j.geometry, j.scheme, j.wavefront, j.table, j.paths);
  }
  void one(device::DiagramJob& j) const { (*this)(j.geometry, j.chains, j.pairs); }
  void one(device::SignatureJob& j) const { (*this)(j.geometry, j.degree, j.paths, j.pairs); }
  void one(device::DevelopmentJob& j) const {
    (*this)(j.geometry, j.x_steps, j.ensemble, j.samples, j.seed);
  }
  void one(Case& item) const {
    std::size_t kind = item.job.index();
    (*this)(item.name, item.expected, item.allowed, item.timed, item.flops, kind);
    if (kind != item.job.index()) {
      item.job =
          std::array<device::Job, std::variant_size_v<device::Job>>{
              device::SchemeJob{}, device::DiagramJob{}, device::SignatureJob{},
              device::DevelopmentJob{}, device::YardstickJob{}}
              .at(kind);
    }
    std::visit(*this, item.job);
  }
};

/// A development job is judged by the mean of its draws' real parts.
std::vector<double> judged_values(const Case& item, Accelerator& accelerator) {
  std::vector<double> values = accelerator.run(item.job, nullptr);
  if (const auto* job = std::get_if<device::DevelopmentJob>(&item.job)) {
    double mean = 0;
    for (std::size_t k = 0; k < job->samples; ++k) {
      mean += values[2 * k] / static_cast<double>(job->samples);
    }
    return {mean};
  }
  return values;
}

bool passes(const Case& item, Accelerator& accelerator, std::ostream& report) {
  const std::vector<double> values = judged_values(item, accelerator);
  for (std::size_t k = 0; k < item.expected.size(); ++k) {
    if (!(std::abs(values.at(k) - item.expected[k]) <= item.allowed[k])) {
      report << "FAILED " << item.name << ": value " << k << " is off by "
             << values[k] - item.expected[k] << ", and " << item.allowed[k] << " is allowed\n";
      return false;
    }
  }
  return !item.expected.empty();
}

void report_timing(const Case& item, Accelerator& accelerator, std::ostream& report) {
  std::chrono::duration<double> best = std::chrono::duration<double>::max();
  for (int run = 0; run < 3; ++run) {
    const auto start = std::chrono::steady_clock::now();
    accelerator.run(item.job, nullptr);
    best = std::min<std::chrono::duration<double>>(best, std::chrono::steady_clock::now() - start);
  }
  report << item.name << ": " << best.count() << " s";
  if (item.flops > 0) {
    report << ", " << item.flops / best.count() / 1e12 << " Tflop/s";
  }
  report << std::endl;
}

}  // namespace

void write_case(std::ostream& out, Case item) {
  Transfer{[&](char* bytes, std::streamsize count) { out.write(bytes, count); }}(item);
}

bool replay_cases(std::istream& in, Accelerator& accelerator, bool with_timed,
                  std::ostream& report) {
  const Transfer read{[&](char* bytes, std::streamsize count) {
    if (!in.read(bytes, count)) {
      throw InputError("the file of cases is cut short");
    }
  }};
  report << "on " << accelerator.name() << '\n';
  int passed = 0;
  int failed = 0;
  int skipped = 0;
  while (in.peek() != std::istream::traits_type::eof()) {
    Case item;
    read(item);
    if (item.timed && !with_timed) {
      ++skipped;
    } else if (!passes(item, accelerator, report)) {
      ++failed;
    } else {
      ++passed;
      if (item.timed) {
        report_timing(item, accelerator, report);
      }
    }
  }
  report << passed << " passed, " << failed << " failed, " << skipped << " skipped\n";
  return failed == 0 && passed > 0;
}

}  // namespace freesig::gpu
