#pragma once

#include <cstddef>
#include <new>
#include <vector>

#include "freesig/numerics/runtime/product.hpp"

// Matrices of tens to hundreds of rows, too small to be worth packing for a product.
namespace freesig::automata {

[[nodiscard]] inline std::size_t padded(std::size_t count) { return (count + 7) / 8 * 8; }

/// A vector that straddles two cache lines takes twice as long to load or store.
template <class T>
struct LineAllocator {
  using value_type = T;
  static constexpr std::align_val_t line{64};

  static T* allocate(std::size_t count) {
    return static_cast<T*>(::operator new(count * sizeof(T), line));
  }
  static void deallocate(T* block, std::size_t /*count*/) { ::operator delete(block, line); }
  bool operator==(const LineAllocator&) const = default;
};

/// A row-major matrix whose rows are padded with zeros to whole vectors.
struct Block {
  std::size_t rows = 0;
  std::size_t columns = 0;
  std::vector<double, LineAllocator<double>> entries;

  Block() = default;
  Block(std::size_t height, std::size_t length)
      : rows(height), columns(length), entries(rows * padded(columns)) {}

  [[nodiscard]] std::size_t stride() const { return padded(columns); }
  [[nodiscard]] double* row(std::size_t i) { return entries.data() + i * stride(); }
  [[nodiscard]] const double* row(std::size_t i) const { return entries.data() + i * stride(); }
  [[nodiscard]] StridedView view() const { return {entries.data(), stride(), 1}; }
  [[nodiscard]] StridedView transposed() const { return {entries.data(), 1, stride()}; }
  double* add_row() {
    entries.resize(++rows * stride());
    return row(rows - 1);
  }
  void append(const Block& below) {
    rows += below.rows;
    entries.insert(entries.end(), below.entries.begin(), below.entries.end());
  }
};

/// C = A B, where B and C are row-major, and their rows' common length is a padded one.
void set_product(std::size_t rows, std::size_t length, std::size_t depth, StridedView a,
                 const double* b, double* c);

/// A matrix is `basis` times `weights`, but for a rest.
struct Factors {
  /// Transposed: its rows are orthonormal.
  Block basis;
  /// Upper triangular, if its columns are taken in the order of the pivots.
  Block weights;
  std::vector<std::size_t> pivots;
  /// The Frobenius norm.
  double rest = 0;
};

/// Gram-Schmidt on the largest column left, until the rest is within the allowance.
[[nodiscard]] Factors factor(const Block& matrix, double allowance);

}  // namespace freesig::automata
