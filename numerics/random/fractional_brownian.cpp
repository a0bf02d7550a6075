#include "freesig/numerics/random/fractional_brownian.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <complex>
#include <unsupported/Eigen/FFT>

#include "freesig/core/cancellation.hpp"
#include "freesig/core/error.hpp"
#include "freesig/core/limits.hpp"
#include "freesig/numerics/random/stream.hpp"

namespace freesig {
namespace {

using Spectrum = std::vector<std::complex<double>>;

/// The covariance of unit steps `lag` apart. The plain second difference of lag^(2 hurst) would
/// cancel to noise at long lags.
double step_covariance(double lag, double hurst) {
  if (lag == 0) return 1;
  const auto change = [&](double shift) { return std::expm1(2 * hurst * std::log1p(shift / lag)); };
  return std::pow(lag, 2 * hurst) * (change(1) + change(-1)) / 2;
}

}  // namespace

// The steps' covariance matrix is a corner of a circulant one, which the Fourier transform
// diagonalises: the method of Davies and Harte.
FractionalBrownian::FractionalBrownian(std::size_t steps, std::size_t channels, double hurst)
    : steps_(steps), channels_(channels) {
  if (!(hurst > 0) || hurst >= 1) {
    throw InputError(fmt::format("the Hurst parameter is {}; it must lie between 0 and 1", hurst));
  }
  if (steps == 0 || channels == 0) throw InputError("a sample needs a step and a channel at least");
  const double points = static_cast<double>(steps) + 1;
  require_at_most(points, limits::points, "the number of points");
  require_at_most(static_cast<double>(channels), limits::channels, "the number of channels");
  require_memory(points * (8 * static_cast<double>(channels) + 300), "the sample",
                 "ask for fewer points or channels");

  const std::size_t size = 2 * std::bit_ceil(steps);
  Spectrum circulant(size);
  for (std::size_t k = 0; k < size; ++k) {
    cancellation_point();
    circulant[k] = step_covariance(static_cast<double>(std::min(k, size - k)), hurst);
  }
  Spectrum eigenvalues;
  Eigen::FFT<double>().fwd(eigenvalues, circulant);
  const double scale = std::pow(steps, -2 * hurst) / static_cast<double>(size);
  for (const std::complex<double> eigenvalue : eigenvalues) {
    // For this covariance an eigenvalue is negative only by rounding.
    amplitudes_.push_back(std::sqrt(scale * std::max(eigenvalue.real(), 0.0)));
  }
}

Matrix<double> FractionalBrownian::sample(std::uint64_t seed, std::uint64_t index) const {
  RandomStream stream(RandomStream::Purpose::paths, seed, index);
  Eigen::FFT<double> transform;
  std::vector<double> normals(2 * amplitudes_.size());
  Spectrum noise(amplitudes_.size());
  Spectrum steps;
  Matrix<double> points(steps_ + 1, channels_);
  // The real and imaginary parts are independent, so one transform serves two channels.
  for (std::size_t c = 0; c < channels_; c += 2) {
    cancellation_point();
    stream.fill(normals, EntryLaw::gaussian);
    for (std::size_t k = 0; k < noise.size(); ++k) {
      noise[k] = amplitudes_[k] * std::complex(normals[2 * k], normals[2 * k + 1]);
    }
    transform.fwd(steps, noise);
    for (std::size_t k = 0; k < steps_; ++k) {
      points(k + 1, c) = points(k, c) + steps[k].real();
      if (c + 1 < channels_) points(k + 1, c + 1) = points(k, c + 1) + steps[k].imag();
    }
  }
  return points;
}

}  // namespace freesig
