#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "freesig/core/limits.hpp"
#include "freesig/core/matrix.hpp"
#include "freesig/numerics/geometry/derivative.hpp"

namespace freesig {

struct Pair {
  std::size_t row = 0;
  std::size_t column = 0;
};

/// Every row meets every column; or the same, once, where the columns are the rows; or each row
/// meets the column of its own number.
enum class Shape : std::uint8_t { full, symmetric, paired };

/// Which kernels are wanted. Their results lie in a matrix, which is one column if they are paired.
struct PairSet {
  std::span<const Steps> xs;
  std::span<const Steps> ys;
  Shape shape = Shape::full;
  /// For a derivative, a table of the weights of the kernels in the sum.
  const Matrix<double>* weights = nullptr;

  [[nodiscard]] bool is_symmetric() const { return shape == Shape::symmetric; }
  /// The columns, unless they are the rows again.
  [[nodiscard]] std::span<const Steps> own_ys() const {
    return ys.first(is_symmetric() ? 0 : ys.size());
  }
  [[nodiscard]] std::size_t size() const;
  /// By rows, and below the diagonal of a symmetric set.
  [[nodiscard]] Pair operator[](std::size_t k) const;
  /// The share of the full matrix that is solved.
  [[nodiscard]] double density() const {
    return static_cast<double>(size()) / static_cast<double>(xs.size() * ys.size());
  }

  /// About the number of pairs of points.
  [[nodiscard]] double cells() const;

  template <class T>
  [[nodiscard]] Matrix<T> table() const {
    require_memory(static_cast<double>(size()) * (is_symmetric() ? 2 : 1) * sizeof(T),
                   "the matrix of kernels", "use fewer paths");
    return {xs.size(), shape == Shape::paired ? 1 : ys.size()};
  }
  template <class T>
  [[nodiscard]] const T& at(const Matrix<T>& table, Pair pair) const {
    return table(pair.row, shape == Shape::paired ? 0 : pair.column);
  }
  template <class T>
  void put(Matrix<T>& table, Pair pair, const T& entry) const {
    table(pair.row, shape == Shape::paired ? 0 : pair.column) = entry;
    if (is_symmetric()) {
      table(pair.column, pair.row) = entry;
    }
  }
  /// What one solved pair carries of the weights: 1 if there are none, and 0 outside the set.
  [[nodiscard]] double weight(Pair pair) const {
    if (shape == Shape::paired && pair.row != pair.column) {
      return 0;
    }
    const bool is_mirrored = is_symmetric() && pair.row != pair.column;
    return weights == nullptr
               ? 1
               : at(*weights, pair) + (is_mirrored ? (*weights)(pair.column, pair.row) : 0);
  }
};

/// The weighted sum of the kernels, which may have overflowed, and its derivative by each path.
struct GramDerivative {
  Estimate sum;
  std::vector<Matrix<double>> xs;
  std::vector<Matrix<double>> ys;
  /// Of each derivative by a point.
  double error = 0;
  /// If the paths have shifts, the largest derivative of one pair, shifted but not weighted.
  double steepest = 0;

  GramDerivative() = default;
  /// All zero.
  explicit GramDerivative(const PairSet& pairs);
  [[nodiscard]] Matrix<double>& column(std::size_t j) { return (ys.empty() ? xs : ys)[j]; }
};

/// The order in which pairs are solved: all those of a set, so that neighbours have paths of like
/// sizes, or a list of some.
class Schedule {
 public:
  explicit Schedule(const PairSet& pairs);
  explicit Schedule(std::vector<Pair> chosen) : chosen_(std::move(chosen)) {}

  [[nodiscard]] std::size_t size() const { return rows_.empty() ? chosen_.size() : pairs_.size(); }
  [[nodiscard]] Pair operator[](std::size_t k) const {
    if (rows_.empty()) {
      return chosen_[k];
    }
    const Pair ranks = pairs_[k];
    return {rows_[ranks.row], columns_[ranks.column]};
  }

 private:
  PairSet pairs_;
  std::vector<std::size_t> rows_;
  std::vector<std::size_t> columns_;
  std::vector<Pair> chosen_;
};

}  // namespace freesig
