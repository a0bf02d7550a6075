#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <numeric>
#include <utility>
#include <vector>

#include "freesig/core/limits.hpp"
#include "freesig/core/matrix.hpp"
#include "freesig/numerics/runtime/wavefront.hpp"
#include "freesig/numerics/sig/cell.hpp"

namespace freesig::sig {

using Degrees = std::vector<std::size_t>;

inline std::size_t state_count(const Degrees& degrees) {
  return std::accumulate(degrees.begin(), degrees.end(), degrees.size());
}

/// The adjoint of cross_cell for any degrees, from the edges that entered it and with no record.
/// right[0..p] and up[1..q] hold the derivatives by the outgoing edges, and become those by the
/// incoming ones. It returns the derivative by g. Each diagonal of states is a polynomial in g.
template <class T>
FREESIG_INLINE T cross_cell_back(const T& g, std::size_t p, std::size_t q, const T* left,
                                 const T* below, const T* inverse_factorial,
                                 const CellScratch<T>& scratch, T* right, T* up) {
  T by_g{0};
  const auto diagonal = [&](std::size_t a, std::size_t b, const T& entry) FREESIG_INLINE_LAMBDA {
    T sum{0};
    T slope{0};
    for (std::size_t k = std::min(p - a, q - b) + 1; k-- > 0;) {
      slope = slope * g;
      slope += sum;
      sum = sum * g;
      sum += right[a + k] * inverse_factorial[b + k];
      if (b + k > 0) {
        sum += up[b + k] * inverse_factorial[a + k];
      }
    }
    by_g += entry * slope;
    return sum;
  };
  for (std::size_t a = 0; a <= p; ++a) {
    scratch.from_left[a] = diagonal(a, 0, left[a]);
  }
  for (std::size_t b = 1; b <= q; ++b) {
    scratch.from_below[b] = diagonal(0, b, below[b]);
  }
  std::swap_ranges(right, right + p + 1, scratch.from_left);
  std::swap_ranges(up + 1, up + q + 1, scratch.from_below + 1);
  return by_g;
}

/// The inner product of two signatures with each step's exponential cut at its own degree, one cell
/// at a time in the ring T. `Cells` has cell.hpp's `cross` and `cross_back` for T, and
/// `reciprocal`.
template <class T, class Cells>
class CutSweep {
 public:
  using Product = std::function<T(std::size_t row, std::size_t column)>;

  CutSweep(Product product, Degrees rows, Degrees columns)
      : product_(std::move(product)),
        rows_(std::move(rows)),
        columns_(std::move(columns)),
        size_(std::max(std::ranges::max(rows_), std::ranges::max(columns_)) + 1),
        inverse_factorial_(size_, T{1}) {
    for (std::size_t k = 2; k < size_; ++k) {
      inverse_factorial_[k] = inverse_factorial_[k - 1] * Cells::reciprocal(k);
    }
    std::transform_exclusive_scan(columns_.begin(), columns_.end(), std::back_inserter(starts_),
                                  std::size_t{0}, std::plus<>(),
                                  [](std::size_t degree) { return degree + 1; });
  }

  [[nodiscard]] T value(const Control& control) const { return forward(control, nullptr); }

  /// Told the kernel of the first `rows` steps of x and `columns` of y, by several threads at once.
  using CornerVisitor = std::function<void(std::size_t rows, std::size_t columns, const T&)>;
  void visit_corners(const CornerVisitor& visitor, const Control& control) const {
    (void)forward(control, nullptr, visitor);
  }

  /// Also calls add(row, column, derivative by that cell's product), in a fixed order.
  T differentiate(const std::function<void(std::size_t, std::size_t, const T&)>& add,
                  const Control& control) const {
    const std::size_t width = state_count(columns_);
    require_memory(static_cast<double>(rows_.size()) * static_cast<double>(width) * Cells::bytes(),
                   "the gradient in higher precision", "shorten the paths or scale them down");
    Matrix<T> belows(rows_.size(), width, T{0});
    T kernel = forward(control.stage(0, 0.2), &belows);
    std::vector<T> up(width, T{0});
    Matrix<T> room(4, size_, T{0});
    for (std::size_t i = rows_.size(); i-- > 0;) {
      const std::size_t p = rows_[i];
      Matrix<T> lefts(columns_.size() + 1, p + 1, T{0});
      lefts(0, 0) = T{1};
      std::vector<T> below(belows.row(i).begin(), belows.row(i).end());
      for (std::size_t j = 0; j < columns_.size(); ++j) {
        std::ranges::copy(lefts.row(j), lefts.row(j + 1).begin());
        cross(i, j, &lefts(j + 1, 0), below.data(), room);
      }
      std::vector<T> right = i + 1 == rows_.size() ? inverse_factorial_ : std::vector(size_, T{0});
      for (std::size_t j = columns_.size(); j-- > 0;) {
        add(i, j,
            Cells::cross_back(product_(i, j), p, columns_[j], &lefts(j, 0), &belows(i, starts_[j]),
                              inverse_factorial_.data(), scratch(room), right.data(),
                              &up[starts_[j]]));
      }
      control.report(1 - 0.8 * static_cast<double>(i) / static_cast<double>(rows_.size()));
    }
    return kernel;
  }

 private:
  static CellScratch<T> scratch(Matrix<T>& room) {
    return {&room(0, 0), &room(1, 0), &room(2, 0), &room(3, 0)};
  }

  void cross(std::size_t i, std::size_t j, T* left, T* below, Matrix<T>& room) const {
    Cells::cross(product_(i, j), rows_[i], columns_[j], left, below + starts_[j],
                 inverse_factorial_.data(), scratch(room));
  }

  [[nodiscard]] T kernel_at(const std::vector<T>& left) const {
    T kernel{0};
    for (std::size_t a = 0; a < left.size(); ++a) {
      kernel += left[a] * inverse_factorial_[a];
    }
    return kernel;
  }

  /// Row i of `belows` receives the edge that enters row i of the cells.
  T forward(const Control& control, Matrix<T>* belows,
            const CornerVisitor& visitor = nullptr) const {
    std::vector<T> below(state_count(columns_), T{0});
    T kernel{0};
    Wavefront front(rows_.size());
    front.run(control, [&](std::size_t i, unsigned /*worker*/) {
      Matrix<T> room(4, size_, T{0});
      std::vector<T> left(rows_[i] + 1, T{0});
      left[0] = T{1};
      for (std::size_t j = 0; j < columns_.size(); ++j) {
        if (!front.await(i, j + 1)) {
          return;
        }
        if (belows != nullptr) {
          std::copy_n(&below[starts_[j]], columns_[j] + 1, &(*belows)(i, starts_[j]));
        }
        cross(i, j, left.data(), below.data(), room);
        front.publish(i, j + 1);
        if (visitor) {
          visitor(i + 1, j + 1, kernel_at(left));
        }
      }
      if (i + 1 == rows_.size()) {
        kernel = kernel_at(left);
      }
    });
    return kernel;
  }

  Product product_;
  Degrees rows_;
  Degrees columns_;
  std::size_t size_;
  std::vector<T> inverse_factorial_;
  std::vector<std::size_t> starts_;
};

}  // namespace freesig::sig
