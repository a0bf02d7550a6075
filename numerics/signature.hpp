#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <vector>

#include "freesig/core/matrix.hpp"
#include "freesig/core/rational.hpp"

// Exact signatures as explicit tensors. They cost channels^level, and share no code with the
// kernels' recurrences or the signatures in doubles, which they check.
namespace freesig {

/// An element of the tensor algebra over Q^channels, cut at a level. Letters count from 0.
class TensorSeries {
 public:
  /// The unit. Throws LimitError if the tensors would not fit in memory.
  TensorSeries(std::size_t channels, int level);

  [[nodiscard]] std::size_t channels() const { return channels_; }
  [[nodiscard]] int level() const { return static_cast<int>(levels_.size()) - 1; }
  /// The channels^m coefficients of the words of length m, in lexicographic order.
  [[nodiscard]] std::span<const Rational> at_level(int m) const { return levels_.at(m); }
  [[nodiscard]] std::span<Rational> at_level(int m) { return levels_.at(m); }
  [[nodiscard]] const Rational& coefficient(std::span<const int> word) const;
  bool operator==(const TensorSeries&) const = default;

 private:
  std::size_t channels_;
  std::vector<std::vector<Rational>> levels_;
};

/// The concatenation product, cut at the lower of the two levels.
TensorSeries operator*(const TensorSeries& left, const TensorSeries& right);

/// The signature of the piecewise-linear path with one increment a row: the product of exp(v).
TensorSeries signature(const Matrix<Rational>& increments, int level);

/// The tensor logarithm. Throws InputError unless level 0 is 1.
TensorSeries logarithm(const TensorSeries& series);

/// For each level, the coefficients of a Lie series in the brackets of combinatorics/lyndon.hpp.
/// Throws InputError on a series that is no sum of brackets.
std::vector<std::vector<Rational>> lyndon_coordinates(TensorSeries lie_series);

/// Whether an iterated sum runs over i_1 < ... < i_m, or over i_1 <= ... <= i_m.
enum class SumOrder { strict, weak };

/// The iterated-sums signature: the product of 1 + v if strict, and of 1/(1 - v) if weak.
TensorSeries iterated_sums_signature(const Matrix<Rational>& increments, int level,
                                     SumOrder order = SumOrder::strict);

using WordWeight = std::function<Rational(const std::vector<int>& word)>;

/// For each level m, the sum of weight(I) S^I over the words I of length m. No sign is attached.
std::vector<Rational> contract_levels(const TensorSeries& series, const WordWeight& weight);

/// For each level, the Hilbert-Schmidt inner product: the terms of the signature kernel.
std::vector<Rational> level_inner_products(const TensorSeries& left, const TensorSeries& right);

}  // namespace freesig
