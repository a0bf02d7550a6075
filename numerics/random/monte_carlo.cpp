#include "freesig/numerics/random/monte_carlo.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include "freesig/core/error.hpp"
#include "freesig/core/limits.hpp"
#include "freesig/numerics/device/geometry.hpp"
#include "freesig/numerics/random/development.hpp"
#include "freesig/numerics/random/stream.hpp"
#include "freesig/numerics/runtime/polled_for.hpp"

namespace freesig {
namespace {

using Observable = std::function<Complex(RandomDevelopment&, std::size_t index)>;

SampleMean summarise_samples(const std::vector<Complex>& values, double flops) {
  const auto count = static_cast<double>(values.size());
  const Complex mean = std::accumulate(values.begin(), values.end(), Complex()) / count;
  double spread = 0;
  for (const Complex value : values) spread = std::hypot(spread, value.real() - mean.real());
  if (!std::isfinite(spread) || !std::isfinite(mean.imag())) {
    throw LimitError("the developments' inner product overflows a double; scale the paths down");
  }
  return {mean.real(), spread / std::sqrt(count * (count - 1)), mean.imag(), values.size(), flops};
}

void require_two_samples(const Sampling& sampling) {
  if (sampling.samples < 2) {
    throw InputError(fmt::format("a standard error needs 2 samples, not {}", sampling.samples));
  }
}

SampleMean average_over_draws(std::size_t channels, const Sampling& sampling,
                              const Control& control, const Observable& observe) {
  require_cpu(sampling.accelerator, "this average");
  require_two_samples(sampling);
  const auto samples = static_cast<double>(sampling.samples);
  const double draws_at_once = std::min<double>(worker_count(control), samples);
  require_memory(draws_at_once * RandomDevelopment::bytes(sampling.ensemble, channels) +
                     samples * (sizeof(Complex) + sizeof(double)),
                 "sampling", "lower the matrix dimension, the samples or the threads");
  std::vector<Complex> values(sampling.samples);
  std::vector<double> flops(sampling.samples);
  polled_for(sampling.samples, control, [&](std::size_t index, unsigned /*worker*/) {
    RandomDevelopment draw(sampling.ensemble, channels, sampling.seed, index);
    values[index] = observe(draw, index);
    flops[index] = draw.flops();
  });
  return summarise_samples(values, std::accumulate(flops.begin(), flops.end(), 0.0));
}

Complex hermitian_product(std::span<const Complex> left, std::span<const Complex> right) {
  Complex sum = 0;
  for (std::size_t k = 0; k < left.size(); ++k) sum += std::conj(left[k]) * right[k];
  return sum;
}

/// The path characteristic function of a sample's empirical law (eq 27).
std::vector<Complex> mean_development(RandomDevelopment& draw, std::span<const Steps> paths) {
  std::vector<Complex> sum;
  for (const Steps& path : paths) {
    const Matrix<Complex> end = draw.develop(path);
    sum.resize(end.entries().size());
    std::ranges::transform(sum, end.entries(), sum.begin(), std::plus());
  }
  for (Complex& entry : sum) entry /= static_cast<double>(paths.size());
  return sum;
}

}  // namespace

SampleMean development_kernel(const Steps& x, const Steps& y, const Sampling& sampling,
                              const Control& control) {
  if (sampling.accelerator != nullptr) {
    require_two_samples(sampling);
    require_developable(x, std::max(x.channels(), y.channels()));
    require_developable(y, std::max(x.channels(), y.channels()));
    require_memory(RandomDevelopment::bytes(sampling.ensemble, 1) +
                       static_cast<double>(sampling.samples) * 2 * sizeof(Complex),
                   "sampling", "lower the matrix dimension or the samples");
    device::DevelopmentJob job{{}, x.size(), sampling.ensemble, sampling.samples, sampling.seed};
    append(job.geometry, x);
    append(job.geometry, y);
    const std::vector<double> parts = sampling.accelerator->run(std::move(job), control.progress);
    std::vector<Complex> traces;
    for (std::size_t k = 0; k + 1 < parts.size(); k += 2) {
      traces.emplace_back(parts[k], parts[k + 1]);
    }
    return summarise_samples(traces, parts.back());
  }
  const auto n = static_cast<double>(sampling.ensemble.dimension);
  const auto observe = [&](RandomDevelopment& draw, std::size_t /*index*/) {
    const Matrix<Complex> end = draw.develop(x);
    return hermitian_product(draw.develop(y).entries(), end.entries()) / n;
  };
  return average_over_draws(std::max(x.channels(), y.channels()), sampling, control, observe);
}

SampleMean vector_kernel(const Steps& x, const Steps& y, const Sampling& sampling,
                         const Control& control) {
  const auto observe = [&](RandomDevelopment& draw, std::size_t index) {
    std::vector<double> start(sampling.ensemble.dimension);
    RandomStream(RandomStream::Purpose::vectors, sampling.seed, index)
        .fill(start, sampling.ensemble.law);
    const std::vector<Complex> end = draw.solve_vector(x, start);
    return hermitian_product(draw.solve_vector(y, start), end) / static_cast<double>(start.size());
  };
  return average_over_draws(std::max(x.channels(), y.channels()), sampling, control, observe);
}

SampleMean squared_pcf_distance(std::span<const Steps> xs, std::span<const Steps> ys,
                                const Sampling& sampling, const Control& control) {
  if (xs.empty() || ys.empty()) throw InputError("each sample needs at least one path");
  const auto observe = [&](RandomDevelopment& draw, std::size_t /*index*/) {
    std::vector<Complex> difference = mean_development(draw, xs);
    std::ranges::transform(difference, mean_development(draw, ys), difference.begin(),
                           std::minus());
    return Complex(hermitian_product(difference, difference).real());
  };
  return average_over_draws(xs.front().channels(), sampling, control, observe);
}

}  // namespace freesig
