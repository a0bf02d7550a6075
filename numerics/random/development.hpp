#pragma once

#include <complex>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "freesig/core/matrix.hpp"
#include "freesig/numerics/ensemble.hpp"
#include "freesig/numerics/geometry/steps.hpp"

namespace freesig {

using Complex = std::complex<double>;

/// Rounding grows with the length of the path, and is about 1e-10 here.
inline constexpr double max_developed_length = 1e6;

/// Throws unless the path is linear, has these channels, and is within that length.
void require_developable(const Steps& path, std::size_t channels);

/// One draw of the linear map M from R^d to the group's Lie algebra: M(e_j) is A_j / sqrt(N), times
/// i for U(N). Its solutions are accurate to rounding. One that overflows is a LimitError.
class RandomDevelopment {
 public:
  /// Draw number `index` of the seed's sequence.
  RandomDevelopment(const MatrixEnsemble& ensemble, std::size_t channels, std::uint64_t seed,
                    std::uint64_t index);

  /// Checks the dimension, and gives about the memory that one draw needs at work.
  static double bytes(const MatrixEnsemble& ensemble, std::size_t channels);

  /// M(e_channel).
  [[nodiscard]] Matrix<Complex> generator(std::size_t channel) const;
  /// Its operator norm, from above, to within a factor N^(1/4096).
  [[nodiscard]] double operator_norm(std::size_t channel) const;

  /// exp(M(v_1)) ... exp(M(v_n)), which solves dZ = Z M(dx) from the identity.
  Matrix<Complex> develop(const Steps& path);
  /// The end of the solution of dX = M(dx) X from `start`: the equation of Remark 2.7.
  std::vector<Complex> solve_vector(const Steps& path, std::span<const double> start);

  /// The flops of the matrix products that `develop` has done, forming each M(v) included.
  [[nodiscard]] double flops() const { return flops_; }

 private:
  std::size_t dimension_;
  bool real_;
  /// One M(e_j) a row, in row-major order; complex entries take two places.
  Matrix<double> generators_;
  double flops_ = 0;
};

}  // namespace freesig
