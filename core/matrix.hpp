#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "freesig/core/cancellation.hpp"

namespace freesig {

/// A dense row-major array. It stores values and does no algebra.
template <class T>
class Matrix {
 public:
  Matrix() = default;
  Matrix(std::size_t rows, std::size_t columns, const T& fill = T())
      : rows_(rows), columns_(columns) {
    cancellable_resize(entries_, rows * columns, fill);
  }

  [[nodiscard]] std::size_t rows() const { return rows_; }
  [[nodiscard]] std::size_t columns() const { return columns_; }
  [[nodiscard]] T* data() { return entries_.data(); }
  [[nodiscard]] const T* data() const { return entries_.data(); }
  [[nodiscard]] std::span<const T> entries() const { return entries_; }
  [[nodiscard]] std::span<T> row(std::size_t i) { return {data() + i * columns_, columns_}; }
  [[nodiscard]] std::span<const T> row(std::size_t i) const {
    return {data() + i * columns_, columns_};
  }
  T& operator()(std::size_t i, std::size_t j) { return entries_[i * columns_ + j]; }
  const T& operator()(std::size_t i, std::size_t j) const { return entries_[i * columns_ + j]; }
  bool operator==(const Matrix&) const = default;

 private:
  std::size_t rows_ = 0;
  std::size_t columns_ = 0;
  std::vector<T> entries_;
};

}  // namespace freesig
