#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "freesig/core/parallel.hpp"
#include "freesig/numerics/ensemble.hpp"
#include "freesig/numerics/geometry/steps.hpp"

// Averages over random developments. A seed gives the same result on any number of threads.
namespace freesig {

struct Sampling {
  MatrixEnsemble ensemble{};
  std::size_t samples = 64;  ///< At least 2, for a standard error.
  std::uint64_t seed = 0;
  /// Only development_kernel runs on one. Its draws differ from the CPU's.
  Accelerator* accelerator = nullptr;
};

/// The standard error is that of the mean at this N. It says nothing of the distance from the
/// limit.
struct SampleMean {
  double mean = 0;
  double standard_error = 0;
  /// The mean of the imaginary parts, whose expectation is 0.
  double imaginary_mean = 0;
  std::size_t samples = 0;
  /// RandomDevelopment::flops, summed over the samples.
  double flops = 0;
};

/// The mean of (1/N) tr(Z_y^* Z_x). As N grows it tends to the Schwinger-Dyson kernel in U(N), and
/// to the signature kernel in the two linear groups. With a constant y, such as Steps(), it is
/// eq 48.
[[nodiscard]] SampleMean development_kernel(const Steps& x, const Steps& y,
                                            const Sampling& sampling, const Control& control = {});

/// The mean of (1/N) <X_y, X_x> in Remark 2.7. The starting vector's entries are real, and have the
/// same law as those of the matrices. Its expectation is development_kernel's.
[[nodiscard]] SampleMean vector_kernel(const Steps& x, const Steps& y, const Sampling& sampling,
                                       const Control& control = {});

/// The squared path characteristic function distance (eq 28) between the two samples' empirical
/// laws. Divided by N, it tends to the biased squared MMD of the limiting kernel.
[[nodiscard]] SampleMean squared_pcf_distance(std::span<const Steps> xs, std::span<const Steps> ys,
                                              const Sampling& sampling,
                                              const Control& control = {});

}  // namespace freesig
