#include "freesig/numerics/random/development.hpp"

#include <fmt/core.h>

#include <Eigen/Core>
#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <numeric>
#include <type_traits>
#include <utility>

#include "freesig/core/error.hpp"
#include "freesig/core/limits.hpp"
#include "freesig/numerics/random/stream.hpp"
#include "freesig/numerics/runtime/product.hpp"

namespace freesig {
namespace {

constexpr double taylor_remainder = 0x1p-54;
constexpr int most_taylor_blocks = 10;

/// N-by-N matrices over the reals or the complex numbers, with scratch space for their functions.
/// Products go through add_matrix_product, since Eigen's own has no run-time dispatch.
template <class Scalar>
class MatrixAlgebra {
 public:
  using Dense = Eigen::Matrix<Scalar, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
  using Column = Eigen::Matrix<Scalar, Eigen::Dynamic, 1>;

  MatrixAlgebra(const Matrix<double>& generators, std::size_t dimension)
      : generators_(&generators), size_(static_cast<Eigen::Index>(dimension)) {}

  [[nodiscard]] double flops() const { return flops_; }

  Dense develop(const Steps& path) {
    Dense product = Dense::Identity(size_, size_);
    for (std::size_t k = 0; k < path.size(); ++k) {
      cancellation_point();
      load(path.increments().row(k));
      exponentiate();
      if (k == 0) {
        product = result_;
      } else {
        multiply_into(product, result_);
      }
    }
    return product;
  }

  Column solve_vector(const Steps& path, std::span<const double> start) {
    Column state = Eigen::Map<const Eigen::VectorXd>(start.data(), size_).cast<Scalar>();
    Column term;
    Column next;
    const auto largest = [](const Column& v) { return v.cwiseAbs().maxCoeff(); };
    for (std::size_t k = 0; k < path.size() && state.allFinite(); ++k) {
      load(path.increments().row(k));
      // The norm of these ensembles' matrices is near twice their root mean square singular value.
      const double pieces = std::ceil(x_.norm() / std::sqrt(size_));
      for (long piece = 0; piece < static_cast<long>(pieces) && state.allFinite(); ++piece) {
        cancellation_point();
        term = state;
        for (int m = 1; largest(term) > taylor_remainder * largest(state); ++m) {
          next.noalias() = x_ * term;
          term = next / (m * pieces);
          state += term;
        }
      }
    }
    return state;
  }

  /// Repeated squaring of X^* X leaves only its largest eigenvalue.
  double operator_norm(std::span<const double> direction) {
    load(direction);
    result_ = x_.adjoint();
    multiply_into(result_, x_);
    double norm = 1;
    for (int squarings = 0; squarings <= 10; ++squarings) {
      const double size = result_.norm();
      if (size == 0) return 0;
      norm *= std::pow(size, std::ldexp(0.5, -squarings));
      result_ /= size;
      multiply_into(result_, result_);
    }
    return norm;
  }

 private:
  static constexpr std::size_t parts = sizeof(Scalar) / sizeof(double);

  // The standard lets an array of std::complex be read as an array of twice as many doubles.
  static double* reals(Dense& matrix) { return reinterpret_cast<double*>(matrix.data()); }
  static const double* reals(const Dense& matrix) {
    return reinterpret_cast<const double*>(matrix.data());
  }

  void add_real_product(std::size_t rows, std::size_t columns, std::size_t depth, const double* a,
                        const double* b, double* c) {
    add_matrix_product(rows, columns, depth, {a, depth, 1}, {b, columns, 1}, c, columns);
    flops_ += 2 * static_cast<double>(rows * columns * depth);
  }

  /// x_ = M(step)
  void load(std::span<const double> step) {
    x_.setZero(size_, size_);
    add_real_product(1, generators_->columns(), step.size(), step.data(), generators_->data(),
                     reals(x_));
  }

  /// sum += a b. With each row of b followed by i times itself, a complex product is one real one.
  void add_product(Dense& sum, const Dense& a, const Dense& b) {
    const auto n = static_cast<std::size_t>(size_);
    const double* right = reals(b);
    if constexpr (parts == 2) {
      doubled_.resize(size_, 2 * size_);
      doubled_.leftCols(size_) = b;
      doubled_.rightCols(size_) = b.unaryExpr([](Scalar z) { return Scalar(-z.imag(), z.real()); });
      right = reals(doubled_);
    }
    add_real_product(n, parts * n, parts * n, reals(a), right, reals(sum));
  }

  /// a = a b
  void multiply_into(Dense& a, const Dense& b) {
    spare_.setZero(size_, size_);
    add_product(spare_, a, b);
    a.swap(spare_);
  }

  /// result_ = exp(x_), by scaling and squaring. The Taylor series is summed as a polynomial in
  /// X^3, whose norm also gives a sharper remainder than that of X.
  void exponentiate() {
    square_ = x_;
    multiply_into(square_, x_);
    cube_ = square_;
    multiply_into(cube_, x_);
    const double radius = std::cbrt(cube_.norm());
    const int squarings = radius > 1.5 ? std::ilogb(radius / 1.5) + 1 : 0;
    const double scale = std::ldexp(1.0, -squarings);

    std::array<double, 3 * most_taylor_blocks + 1> coefficient{1};
    for (std::size_t m = 1; m < coefficient.size(); ++m) {
      coefficient.at(m) = coefficient.at(m - 1) * scale / static_cast<double>(m);
    }
    // The first terms left out are X^m (X/(m+1) + X^2/((m+1)(m+2)) + ...) / m!, for m = 3 blocks.
    const double cofactor = 2 * std::max({scale * x_.norm(), scale * scale * square_.norm()});
    std::size_t m = 3;
    while (m + 1 < coefficient.size() &&
           coefficient.at(m) * std::pow(radius, m) * cofactor / static_cast<double>(m + 1) >
               taylor_remainder) {
      m += 3;
    }

    const auto set_block = [&](Dense& block, std::size_t first) {
      block = coefficient.at(first + 1) * x_ + coefficient.at(first + 2) * square_;
      block.diagonal().array() += coefficient.at(first);
    };
    set_block(result_, m - 3);
    result_ += coefficient.at(m) * cube_;
    for (m -= 3; m > 0; m -= 3) {
      set_block(spare_, m - 3);
      add_product(spare_, result_, cube_);
      result_.swap(spare_);
    }
    for (int k = 0; k < squarings; ++k) multiply_into(result_, result_);
  }

  const Matrix<double>* generators_;
  Eigen::Index size_;
  double flops_ = 0;
  Dense x_, square_, cube_, result_, spare_, doubled_;
};

/// Calls work(algebra) with the algebra over the right field.
template <class Work>
auto with_algebra(bool real, const Matrix<double>& generators, std::size_t dimension,
                  const Work& work) {
  return real ? work(MatrixAlgebra<double>(generators, dimension))
              : work(MatrixAlgebra<Complex>(generators, dimension));
}

template <class Solution>
void copy_finite(const Solution& solution, Complex* out) {
  if (!solution.allFinite()) {
    throw LimitError("the development overflows a double; scale the path down");
  }
  std::copy_n(solution.data(), solution.size(), out);
}

/// Turns N^2 independent numbers into i A / sqrt(N), with A Hermitian.
void fill_anti_hermitian(std::span<const double> numbers, std::size_t n, std::span<double> out) {
  const double scale = 1 / std::sqrt(2 * static_cast<double>(n));
  for (std::size_t i = 0; i < n; ++i) {
    out[2 * (i * n + i) + 1] = std::numbers::sqrt2 * scale * numbers[i * n + i];
    for (std::size_t j = 0; j < i; ++j) {
      out[2 * (i * n + j)] = scale * numbers[i * n + j];
      out[2 * (j * n + i)] = -out[2 * (i * n + j)];
      out[2 * (i * n + j) + 1] = out[2 * (j * n + i) + 1] = scale * numbers[j * n + i];
    }
  }
}

}  // namespace

double RandomDevelopment::bytes(const MatrixEnsemble& ensemble, std::size_t channels) {
  if (ensemble.dimension == 0) throw InputError("the matrix dimension must be at least 1");
  const auto n = static_cast<double>(ensemble.dimension);
  require_at_most(n, max_matrix_dimension, "the matrix dimension");
  return n * n * sizeof(Complex) * static_cast<double>(channels + 12);
}

RandomDevelopment::RandomDevelopment(const MatrixEnsemble& ensemble, std::size_t channels,
                                     std::uint64_t seed, std::uint64_t index)
    : dimension_(ensemble.dimension), real_(ensemble.group == Group::real_linear) {
  require_memory(bytes(ensemble, channels), "a random development", "lower the matrix dimension");
  const std::size_t parts = real_ ? 1 : 2;
  generators_ = Matrix<double>(channels, parts * dimension_ * dimension_);
  RandomStream stream(RandomStream::Purpose::matrices, seed, index);
  const double scale = 1 / std::sqrt(static_cast<double>(parts * dimension_));
  std::vector<double> numbers(dimension_ * dimension_);
  for (std::size_t j = 0; j < channels; ++j) {
    if (ensemble.group == Group::unitary) {
      stream.fill(numbers, ensemble.law);
      fill_anti_hermitian(numbers, dimension_, generators_.row(j));
    } else {
      stream.fill(generators_.row(j), ensemble.law);
      for (double& entry : generators_.row(j)) entry *= scale;
    }
  }
}

Matrix<Complex> RandomDevelopment::generator(std::size_t channel) const {
  if (channel >= generators_.rows()) throw InputError("the development has no such channel");
  const std::span<const double> entries = generators_.row(channel);
  Matrix<Complex> matrix(dimension_, dimension_);
  for (std::size_t k = 0; k < dimension_ * dimension_; ++k) {
    matrix.data()[k] = real_ ? Complex(entries[k]) : Complex(entries[2 * k], entries[2 * k + 1]);
  }
  return matrix;
}

double RandomDevelopment::operator_norm(std::size_t channel) const {
  if (channel >= generators_.rows()) throw InputError("the development has no such channel");
  std::vector<double> direction(generators_.rows());
  direction[channel] = 1;
  return with_algebra(real_, generators_, dimension_,
                      [&](auto algebra) { return algebra.operator_norm(direction); });
}

void require_developable(const Steps& path, std::size_t channels) {
  if (!path.is_linear()) {
    throw InputError("a development needs the path's coordinates, so it cannot use the RBF lift");
  }
  if (path.size() > 0 && path.channels() != channels) {
    throw InputError(fmt::format("the paths have {} and {} channels", channels, path.channels()));
  }
  require_at_most(std::accumulate(path.lengths().begin(), path.lengths().end(), 0.0),
                  max_developed_length, "the length of a developed path");
}

Matrix<Complex> RandomDevelopment::develop(const Steps& path) {
  require_developable(path, generators_.rows());
  Matrix<Complex> end(dimension_, dimension_);
  flops_ += with_algebra(real_, generators_, dimension_, [&](auto algebra) {
    copy_finite(algebra.develop(path), end.data());
    return algebra.flops();
  });
  return end;
}

std::vector<Complex> RandomDevelopment::solve_vector(const Steps& path,
                                                     std::span<const double> start) {
  require_developable(path, generators_.rows());
  if (start.size() != dimension_) {
    throw InputError(fmt::format("the starting vector has {} entries, and the matrices {} rows",
                                 start.size(), dimension_));
  }
  std::vector<Complex> end(dimension_);
  with_algebra(real_, generators_, dimension_,
               [&](auto algebra) { copy_finite(algebra.solve_vector(path, start), end.data()); });
  return end;
}

}  // namespace freesig
