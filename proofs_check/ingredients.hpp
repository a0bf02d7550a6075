#pragma once

#include <functional>
#include <vector>

#include "freesig/combinatorics/generations.hpp"
#include "freesig/combinatorics/wick.hpp"
#include "freesig/combinatorics/word_graph.hpp"
#include "freesig/numerics/estimate.hpp"
#include "freesig/numerics/random/monte_carlo.hpp"
#include "freesig/numerics/schemes.hpp"
#include "freesig/numerics/signature.hpp"
#include "freesig/proofs_check/printed_schemes.hpp"
#include "freesig/proofs_check/support/coarse_diagrams.hpp"
#include "freesig/proofs_check/support/index_sums.hpp"
#include "freesig/proofs_check/support/paths.hpp"
#include "freesig/proofs_check/support/polynomial_paths.hpp"
#include "freesig/proofs_check/support/recurrences.hpp"
#include "freesig/proofs_check/support/scheme_work.hpp"
#include "freesig/proofs_check/support/unitary.hpp"

namespace freesig::proofs {

/// The things that claims are about. A claim reaches them only through here, so that a test can
/// swap one for a wrong version and see the claim fail.
struct Ingredients {
  // Words and trees.
  std::function<EdgeCounts(const Word&)> undirected_edges;
  std::function<Pairing(const DyckWord&)> to_pairing;
  std::function<PlaneTree(const DyckWord&)> to_tree;
  std::function<std::vector<std::size_t>(const DyckWord&)> generations;
  std::function<void(const DyckWord&, const std::function<void(const DyckWord&)>&)> insertions;

  // Moments.
  std::function<Integer(const Word&)> free_moment;
  std::function<std::vector<Integer>(wick::Ensemble, const std::vector<wick::Trace>&)> wick;
  std::function<Polynomial(const JointLaw&, const std::vector<wick::Trace>&, const VectorLaw*)>
      index_sum;
  /// The kernel of Proposition 3.3, as a function of the development.
  std::function<Complex<Rational>(const ComplexMatrix&)> unitary_kernel;

  // Signatures.
  std::function<TensorSeries(const Increments&, int level)> signature;
  std::function<TensorSeries(const Increments&, int level, SumOrder)> iterated_sums;
  std::function<Multivariate(const PolynomialPath&, const Word&)> iterated_integral;

  // Both kernels. An enclosure narrows as the working precision rises.
  std::function<std::vector<Rational>(Kind, const Increments&, const Increments&, int level)>
      level_terms;
  std::function<Ball(Kind, const Increments&, const Increments&)> enclosure;
  std::function<Estimate(const Increments&, double tolerance)> sd_estimate;
  /// By the cheapest rung that proves so many digits.
  std::function<Ball(const Increments&, const Increments&, int digits)> sd_proved;
  std::function<Ball(const Increments&, const Increments&, CoarseDiagrams)> sd_coarse;
  std::function<Estimate(const Increments&, const Increments&, double tolerance)> sig_estimate;
  /// The sweep in balls at so few bits that its radius is nearly all truncation.
  std::function<Ball(const Increments&, const Increments&, long bits)> sig_cut;
  /// The proved errors of a sweep over whole steps, whose every operation errs by `roundoff`.
  std::function<Estimate(const Increments&, const Increments&, std::size_t degree, double roundoff)>
      sig_proved_errors;
  /// w(h)[m], the weight of the m-th Chebyshev polynomial in the factor of a step of length h.
  std::function<Ball(const Ball& length, int m)> step_weight;

  // Schemes. The matrices are inner products of increments.
  IndexChoice explicit_indices;
  std::function<Matrix<Rational>(Scheme, const Matrix<Rational>&)> scheme_table;
  std::function<double(Scheme, const Increments&)> scheme_in_doubles;
  std::function<SchemeWork(Scheme, std::size_t steps)> scheme_work;
  std::function<Rational(PrintedScheme, const Matrix<Rational>&)> printed_scheme;

  // Sampling, and the second route to the kernel.
  std::function<SampleMean(const Steps&, const Steps&, const Sampling&)> development_kernel;
  std::function<SampleMean(const Steps&, const Steps&, const Sampling&)> vector_kernel;
  /// The norm of A / sqrt(N) in one draw from the ensemble.
  std::function<double(const MatrixEnsemble&, std::size_t draw)> operator_norm;
  std::function<Estimate(const Steps&, const Steps&, double tolerance)> fock_kernel;

  /// The Schwinger-Dyson kernel of one path.
  [[nodiscard]] Ball kernel(const Increments& x) const {
    return enclosure(Kind::sd, x, Increments(0, x.columns()));
  }
  [[nodiscard]] std::vector<Rational> kernel_terms(const Increments& x, int level) const {
    return level_terms(Kind::sd, x, Increments(0, x.columns()), level);
  }
  [[nodiscard]] Rational scheme(Scheme which, const Increments& x) const {
    return scheme_table(which, gram_of(x))(0, x.rows());
  }
};

/// The library's own functions.
Ingredients standard_ingredients(Accelerator* accelerator = nullptr);

}  // namespace freesig::proofs
