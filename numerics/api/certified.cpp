#include "freesig/numerics/certified.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "freesig/core/error.hpp"
#include "freesig/core/limits.hpp"
#include "freesig/numerics/api/matrix.hpp"

namespace freesig {
namespace {

// Beyond what the result needs, for the few operations that follow the kernels.
constexpr long spare_bits = 64;

std::vector<Ball> ball_squares(const Sample& sample, const KernelSpec& spec, long bits,
                               const Control& control) {
  const Matrix<Ball> squares =
      solve_values(pose(sample, sample, spec, Accuracy::certified(bits), Shape::paired), control)
          .balls;
  return {squares.entries().begin(), squares.entries().end()};
}

}  // namespace

Matrix<Decimal> CertifiedMatrix::to_decimals(int digits, const Control& control) const {
  Matrix<Decimal> decimals(entries.rows(), entries.columns());
  parallel_for(entries.rows(), {control.threads}, [&](std::size_t i, unsigned /*worker*/) {
    std::ranges::transform(entries.row(i), decimals.row(i).begin(),
                           [&](const Ball& entry) { return entry.to_decimal(digits + 1); });
  });
  return decimals;
}

long bits_for(int digits, const KernelSpec& spec) {
  require_cpu(spec.accelerator, "certified digits");
  if (digits < 1) {
    throw InputError(fmt::format("the number of digits must be at least 1, not {}", digits));
  }
  require_at_most(digits, limits::digits, "the number of digits");
  if (spec.method == Method::fock || spec.method == Method::automata ||
      spec.method == Method::features) {
    throw InputError(fmt::format("the method '{}' gives doubles only, not certified digits",
                                 to_string(spec.method)));
  }
  require_consistent(spec);
  return static_cast<long>(std::ceil(digits * std::log2(10.0))) + 4;
}

CertifiedMatrix enclose_matrix(const Sample& xs, const Sample& ys, const KernelSpec& spec,
                               long bits, bool normalize, const Control& control, Shape shape) {
  normalize = normalize && !is_normalized(spec.kind);
  // A quotient is at most 1, and has the error of its entry and half that of each square.
  bits += normalize ? 2 : 0;
  const Problem problem = pose(xs, ys, spec, Accuracy::certified(bits), shape);
  const PairSet& pairs = problem.pairs;
  Solution solution = solve_values(problem, control);
  if (normalize) {
    const Precision precision(bits + spare_bits);
    const auto norms = [&](const Sample& sample) {
      std::vector<Ball> roots = pairs.is_symmetric()
                                    ? std::vector<Ball>(sample.size())
                                    : ball_squares(sample, spec, bits, control.stage(1, 1));
      for (std::size_t k = 0; k < roots.size(); ++k) {
        roots[k] = sqrt(pairs.is_symmetric() ? solution.balls(k, k) : roots[k]);
      }
      return roots;
    };
    const std::vector<Ball> rows = norms(xs);
    const std::vector<Ball> columns = norms(ys);
    for (std::size_t k = 0; k < pairs.size(); ++k) {
      const auto [i, j] = pairs[k];
      pairs.put(solution.balls, {i, j},
                pairs.is_symmetric() && i == j
                    ? Ball(1)
                    : pairs.at(solution.balls, {i, j}) / (rows[i] * columns[j]));
    }
  }
  return {std::move(solution.balls), routes_of(solution.values)};
}

CertifiedMatrix certified_gram(Paths xs, Paths ys, const KernelSpec& spec, int digits,
                               bool normalize, const Control& control) {
  const long bits = bits_for(digits, spec);
  check_samples(xs, ys.empty() ? xs : ys, spec, control);
  const Sample rows(xs, "X", spec);
  const Sample columns(ys, "Y", spec);
  return enclose_matrix(rows, ys.empty() ? rows : columns, spec, bits, normalize, control);
}

CertifiedMatrix certified_mmd2(Paths xs, Paths ys, const KernelSpec& spec, int digits,
                               const StatisticOptions& options, const Control& control) {
  const long wanted = bits_for(digits, spec);
  const Sample pool = pooled(xs, ys, spec, options, Merging::exact, control);
  const std::size_t m = xs.size();
  const std::size_t n = ys.size();
  const std::size_t own = options.estimator == Estimator::biased ? 0 : 1;
  // The weights sum to 4 in size, and large kernels that cancel need more bits still.
  for (long bits = wanted + 3;;) {
    CertifiedMatrix kernels = enclose_matrix(pool, pool, spec, bits, options.normalize, control);
    const Precision precision(bits + spare_bits);
    std::array<Ball, 3> sums;  // by how many of the two paths are in Y
    for (std::size_t i = 0; i < m + n; ++i) {
      for (std::size_t j = 0; j + own <= i; ++j) {
        sums.at((i < m ? 0 : 1) + (j < m ? 0 : 1)) += ldexp(kernels.entries(i, j), i == j ? 0 : 1);
      }
    }
    const Ball statistic =
        sums[0] / (m * (m - own)) - sums[1] / (m * n) + sums[2] / (n * (n - own));
    if (statistic.accuracy_bits() >= wanted) {
      return {{1, 1, statistic}, std::move(kernels.routes)};
    }
    bits += wanted - statistic.accuracy_bits() + 2;
  }
}

}  // namespace freesig
