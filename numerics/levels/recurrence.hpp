#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <vector>

#include "freesig/core/cancellation.hpp"
#include "freesig/core/inline.hpp"
#include "freesig/core/matrix.hpp"
#include "freesig/core/ring.hpp"

// The signature kernel cut at a level, from the inner products g of the steps alone.
//
// Level m sums over the chains of m cells that never go back in either path. A chain weighs the
// product of its g, over r! for each row and each column that it stays in r times. An edge holds
// the chains so far that end in its row or column, by their length m and their stay r, without that
// r!.
namespace freesig::levels {

template <class T>
class Recurrence {
 public:
  Recurrence(std::size_t level, std::size_t columns)
      : level_(level),
        columns_(columns),
        edge_(level * (level + 1) / 2),
        inverse_factorials_(level + 1, T(1)),
        powers_(level + 1, T(1)),
        corner_(level + 1, T(0)),
        row_(edge_, T(0)),
        below_(edge_ * columns, T(0)) {
    for (std::size_t k = 2; k <= level; ++k) {
      inverse_factorials_[k] = inverse_factorials_[k - 1] / T(static_cast<int>(k));
    }
  }

  /// Crosses the next row of cells. see(j) is called before each, and after the last.
  template <class See>
  FREESIG_INLINE void cross_row(const T* products, const See& see) {
    std::fill(row_.begin(), row_.end(), T(0));
    std::fill(corner_.begin(), corner_.end(), T(0));
    corner_[0] = T(1);
    for (std::size_t j = 0; j < columns_; ++j) {
      see(j);
      T* const column = below_.data() + j * edge_;
      set_powers(products[j]);
      // From the longest chains down, so that each is extended before it is added to.
      for (std::size_t m = level_ + 1; m-- > 0;) {
        extend(corner_[m], m, 0, row_.data(), column);
        for (std::size_t r = 1; r <= m; ++r) {
          extend(row_[at(m, r)], m, r, row_.data(), column);
        }
        for (std::size_t s = 1; s <= m; ++s) {
          extend(column[at(m, s)], m, s, column, row_.data());
          add_product(corner_[m], column[at(m, s)], inverse_factorials_[s]);
        }
      }
    }
    see(columns_);
  }

  /// Each level of the kernel of the rows before this one, and the columns before this cell.
  [[nodiscard]] std::span<const T> corner() const { return corner_; }

  /// The kernel, and its derivative by each product.
  T differentiate(const Matrix<T>& products, Matrix<T>& by_products, auto&& see) {
    // What each cell read: its corner, then its row's edge and its column's.
    const std::size_t read = level_ > 0 ? level_ * level_ : 0;
    const std::size_t shorter = edge_ - level_;
    std::vector<T> inputs;
    inputs.reserve(products.entries().size() * read);
    for (std::size_t i = 0; i < products.rows(); ++i) {
      cancellation_point();
      cross_row(products.row(i).data(), [&](std::size_t j) {
        see(j);
        if (j == columns_) return;
        inputs.insert(inputs.end(), corner_.begin(), corner_.end() - 1);
        inputs.insert(inputs.end(), row_.begin(), row_.begin() + shorter);
        inputs.insert(inputs.end(), below_.begin() + j * edge_,
                      below_.begin() + j * edge_ + shorter);
      });
    }
    const T kernel = finish(see);
    // The same storage now holds the adjoints.
    for (std::size_t n = 0; n < columns_ * level_; ++n) {
      std::copy_n(inverse_factorials_.begin() + 1, n % level_ + 1,
                  below_.begin() + n / level_ * edge_ + at(n % level_ + 1, 1));
    }
    for (std::size_t i = products.rows(); i-- > 0;) {
      cancellation_point();
      std::fill(row_.begin(), row_.end(), T(0));
      std::fill(corner_.begin(), corner_.end(), T(0));
      for (std::size_t j = columns_; j-- > 0;) {
        const T* const input = inputs.data() + (i * columns_ + j) * read;
        T* const column = below_.data() + j * edge_;
        T& slope = by_products(i, j);
        set_powers(products(i, j));
        for (std::size_t m = 0; m < level_; ++m) {
          for (std::size_t r = 1; r <= m; ++r) {
            add_product(column[at(m, r)], corner_[m], inverse_factorials_[r]);
            retract(input[level_ + at(m, r)], m, r, row_.data(), column, row_[at(m, r)], slope);
            retract(input[level_ + shorter + at(m, r)], m, r, column, row_.data(), column[at(m, r)],
                    slope);
          }
          retract(input[m], m, 0, row_.data(), column, corner_[m], slope);
        }
      }
    }
    return kernel;
  }

  /// The kernel, once every row is crossed.
  template <class See>
  FREESIG_INLINE T finish(const See& see) {
    const std::vector<T> zeros(columns_, T(0));
    cross_row(zeros.data(), see);
    T sum(0);
    for (std::size_t m = level_ + 1; m-- > 0;) sum += corner_[m];
    return sum;
  }

 private:
  static std::size_t at(std::size_t m, std::size_t stay) { return m * (m - 1) / 2 + stay - 1; }

  FREESIG_INLINE void set_powers(const T& product) {
    for (std::size_t k = 1; k <= level_; ++k) powers_[k] = powers_[k - 1] * product;
  }

  /// Adds this cell k times to chains that came along one edge, where their stay goes on.
  FREESIG_INLINE void extend(const T& chains, std::size_t m, std::size_t stay, T* along,
                             T* across) {
    for (std::size_t k = 1; m + k <= level_; ++k) {
      const T longer = chains * powers_[k];
      add_product(along[at(m + k, stay + k)], longer, inverse_factorials_[k]);
      add_product(across[at(m + k, k)], longer, inverse_factorials_[stay + k]);
    }
  }

  void retract(const T& chains, std::size_t m, std::size_t stay, const T* along, const T* across,
               T& by_chains, T& slope) const {
    for (std::size_t k = 1; m + k <= level_; ++k) {
      T by_longer = along[at(m + k, stay + k)] * inverse_factorials_[k];
      add_product(by_longer, across[at(m + k, k)], inverse_factorials_[stay + k]);
      add_product(by_chains, by_longer, powers_[k]);
      add_product(slope, by_longer * chains, powers_[k - 1] * T(static_cast<int>(k)));
    }
  }

  std::size_t level_;
  std::size_t columns_;
  std::size_t edge_;
  std::vector<T> inverse_factorials_;
  std::vector<T> powers_;
  std::vector<T> corner_;
  std::vector<T> row_;
  std::vector<T> below_;
};

}  // namespace freesig::levels
