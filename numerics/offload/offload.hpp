#pragma once

#include <complex>
#include <cstddef>
#include <span>
#include <vector>

#include "freesig/core/matrix.hpp"
#include "freesig/core/parallel.hpp"
#include "freesig/numerics/accelerator.hpp"
#include "freesig/numerics/estimate.hpp"
#include "freesig/numerics/random/monte_carlo.hpp"
#include "freesig/numerics/sig/errors.hpp"
#include "freesig/numerics/steps.hpp"

// Turns requests into an accelerator's jobs, and its answers into results with their errors.
namespace freesig::offload {

/// Adds a path's steps, and returns the number of the first.
std::size_t append(device::Geometry& geometry, const Steps& path);

/// The steps of x, then those of y backwards, each cut into 2^refinement parts.
void append_pair(device::SchemeJob& job, const Steps& x, const Steps& y, int refinement);

[[nodiscard]] Matrix<Estimate> sd_gram(Accelerator& accelerator, const PairSet& pairs,
                                       double tolerance, const Control& control);

/// A sig::Fill.
void fill_signature_gram(const Problem& problem, const sig::Plan& plan, const Schedule& entries,
                         const Control& control, Matrix<Estimate>& table);

struct Draws {
  /// (1/N) tr(Z_y^* Z_x) for each.
  std::vector<std::complex<double>> traces;
  double flops;
};

[[nodiscard]] Draws develop(const Steps& x, const Steps& y, const Sampling& sampling,
                            const Control& control);

}  // namespace freesig::offload
