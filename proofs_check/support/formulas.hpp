#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <vector>

#include "freesig/proofs_check/ingredients.hpp"

/// Quantities from the paper that more than one claim needs.
namespace freesig::proofs {

/// i^m, for an even level m.
inline int level_sign(std::size_t m) { return m % 4 == 0 ? 1 : -1; }

/// base^m / m!
Rational power_over_factorial(const Rational& base, std::size_t m);
Rational total(std::span<const Rational> terms);
Rational squared_norm(std::span<const Rational> entries);

/// The signature less the iterated-sums signature.
TensorSeries signature_gap(const Ingredients& with, const Increments& x, int level);

/// The terms of eq 38 by brute force: for each level, the sum of i^|I| phi(I) S^I.
std::vector<Rational> contracted(const Ingredients& with, const TensorSeries& series);

/// The same for a polynomial path, as functions of s and t.
Levels kernel_levels(const Ingredients& with, const PolynomialPath& path, std::size_t level);

/// A Wick sum as a polynomial in 1/N.
Polynomial wick_polynomial(const Ingredients& with, wick::Ensemble ensemble,
                           const std::vector<wick::Trace>& traces);

/// For each level, its term in the mean of (1/N) tr of the GUE development, as a polynomial in 1/N.
std::vector<Polynomial> gue_mean_terms(const Ingredients& with, const Increments& x, int level);

/// Visits the pairs of words in two letters whose lengths add up to at most `length`.
void for_each_word_pair(std::size_t length,
                        const std::function<void(const Word&, const Word&)>& visit);

/// J_1(2L)/L, the kernel of a line of length L > 0.
Ball line_kernel(const Ball& length);

/// The sum over k > pairs of C_k L^2k / (2k)!, which bounds the rest of eq 38.
Ball series_tail(const Ball& length, std::size_t pairs);

/// 16 L exp(4L) h, the bound of Theorem 4.1.
Ball theorem_bound(const Sizes& sizes);

inline Ball hyperbolic_cosine(const Ball& x) { return (exp(x) + exp(-x)) / 2; }

/// (Q/2) cosh 2L.
Ball sharp_bound(const Sizes& sizes);

/// The weak-order contraction W.
Ball weak_scheme(const Increments& x);

/// Whether a and b differ by at most `bound`.
inline Truth within(const Ball& a, const Ball& b, const Ball& bound) {
  return less_equal(abs(a - b), bound);
}

/// Whether they differ by more.
inline Truth beyond(const Ball& a, const Ball& b, const Ball& bound) {
  return less(bound, abs(a - b));
}

inline constexpr int agreement_bits = 36;

/// Whether two enclosures of one number agree: no if they are disjoint, yes if they overlap and
/// both are good to `agreement_bits`.
Truth agree(const Ball& a, const Ball& b);

/// Whether an error fell by 2^order, to within 0.1 in the order, when the steps were halved.
Truth has_order(const Ball& coarse_error, const Ball& fine_error, int order);
Ball observed_order(const Ball& coarse_error, const Ball& fine_error);

}  // namespace freesig::proofs
