#include <algorithm>
#include <array>
#include <cmath>
#include <type_traits>
#include <utility>

#include "freesig/core/cancellation.hpp"
#include "freesig/numerics/automata/block.hpp"
#include "freesig/numerics/runtime/buffer.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "freesig/numerics/automata/block_simd.cpp"
#include <hwy/foreach_target.h>

#include "freesig/numerics/runtime/vector_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace freesig::automata::HWY_NAMESPACE {

using namespace freesig::HWY_NAMESPACE;  // NOLINT(google-build-using-namespace)

/// A strip of this many vectors by six rows fills the registers.
constexpr std::size_t strip_vectors = width == 8 ? 4 : 2;

template <std::size_t Rows, std::size_t Vectors>
HWY_INLINE void set_rows(std::size_t rows, std::size_t length, std::size_t depth, StridedView a,
                         const double* b, double* c) {
  for (; rows >= Rows; rows -= Rows, a.data += Rows * a.row_stride, c += Rows * length) {
    Vector sums[Rows * Vectors];
#pragma GCC unroll 24
    for (Vector& sum : sums) sum = broadcast(0);
    for (std::size_t k = 0; k < depth; ++k) {
#pragma GCC unroll 24
      for (std::size_t n = 0; n < Rows * Vectors; ++n) {
        sums[n] = hn::MulAdd(broadcast(a.data[n / Vectors * a.row_stride + k * a.column_stride]),
                             load(b + k * length + n % Vectors * width), sums[n]);
      }
    }
#pragma GCC unroll 24
    for (std::size_t n = 0; n < Rows * Vectors; ++n) {
      store(sums[n], c + n / Vectors * length + n % Vectors * width);
    }
  }
  if constexpr (Rows > 1) {
    if (rows > 0) set_rows<Rows - 1, Vectors>(rows, length, depth, a, b, c);
  }
}

/// Calls visit(vectors, first column) on strips of at most so many vectors, of nearly equal widths.
template <std::size_t Vectors, class Visit>
HWY_INLINE void for_each_strip(std::size_t from, std::size_t length, const Visit& visit) {
  for (;
       from + Vectors * width <= length && (Vectors < 3 || from + (Vectors + 1) * width != length);
       from += Vectors * width) {
    visit(std::integral_constant<std::size_t, Vectors>(), from);
  }
  if constexpr (Vectors > 1) for_each_strip<Vectors - 1>(from, length, visit);
}

void multiply_blocks(std::size_t rows, std::size_t length, std::size_t depth, StridedView a,
                     const double* b, double* c) {
  for_each_strip<strip_vectors>(0, length, [&](auto vectors, std::size_t j) HWY_ATTR {
    set_rows<6, decltype(vectors)::value>(rows, length, depth, a, b + j, c + j);
  });
}

/// Takes a unit column out of a contiguous strip, and gives its weights and new squared norms.
template <std::size_t Vectors>
HWY_INLINE void remove_column(std::size_t rows, const double* unit, double* strip, double* weights,
                              double* squares) {
  // Two sums for each vector, since one would wait for itself. The rows are an even number.
  Vector sums[2 * Vectors];
  Vector along[Vectors];
  for (Vector& sum : sums) sum = broadcast(0);
  for (std::size_t i = 0; i < rows; i += 2) {
#pragma GCC unroll 8
    for (std::size_t n = 0; n < 2 * Vectors; ++n) {
      sums[n] = hn::MulAdd(broadcast(unit[i + n / Vectors]),
                           load(strip + (i * Vectors + n) * width), sums[n]);
    }
  }
  for (std::size_t n = 0; n < Vectors; ++n) {
    along[n] = hn::Add(sums[n], sums[Vectors + n]);
    store(along[n], weights + n * width);
    sums[n] = sums[Vectors + n] = broadcast(0);
  }
  // Backwards, since the last rows are still in the cache.
  for (std::size_t i = rows; i > 0;) {
    i -= 2;
    const Vector entries[2] = {broadcast(unit[i]), broadcast(unit[i + 1])};
#pragma GCC unroll 8
    for (std::size_t n = 0; n < 2 * Vectors; ++n) {
      double* const place = strip + (i * Vectors + n) * width;
      const Vector left = hn::NegMulAdd(entries[n / Vectors], along[n % Vectors], load(place));
      store(left, place);
      sums[n] = hn::MulAdd(left, left, sums[n]);
    }
  }
  for (std::size_t n = 0; n < Vectors; ++n) {
    store(hn::Add(sums[n], sums[Vectors + n]), squares + n * width);
  }
}

/// The columns that are still being reduced, in contiguous strips. Those that have become
/// negligible are set aside now and then, which shrinks the work as it goes.
class Remainder {
 public:
  Remainder(const Block& matrix, double allowance)
      : rows_((matrix.rows + 1) / 2 * 2),
        negligible_(allowance * allowance / static_cast<double>(4 * matrix.columns)),
        columns_(matrix.stride()),
        squares_(matrix.stride()),
        weights_(matrix.stride()) {
    for (std::size_t j = 0; j < matrix.stride(); j += width) {
      Vector sum = broadcast(0);
      for (std::size_t i = 0; i < matrix.rows; ++i) {
        sum = hn::MulAdd(load(matrix.row(i) + j), load(matrix.row(i) + j), sum);
      }
      store(sum, &squares_[j]);
    }
    for (std::size_t j = 0; j < matrix.stride(); ++j) {
      columns_[j] = {j, const_cast<double*>(matrix.row(0)) + j, matrix.stride()};
    }
    repack(matrix.rows);
  }

  /// The squared Frobenius norm.
  [[nodiscard]] double total() const {
    Vector sum = broadcast(0);
    for (std::size_t j = 0; j < squares_.size(); j += width) sum = hn::Add(sum, load(&squares_[j]));
    return sum_of(sum) + set_aside_;
  }

  /// Removes the largest column from all, and returns its place in the matrix.
  std::size_t eliminate(double* unit, double* weights) {
    std::size_t live = 0;
    for (std::size_t j = 0; j < squares_.size(); j += width) {
      live += hn::CountTrue(Tag(), hn::Gt(load(&squares_[j]), broadcast(negligible_)));
    }
    if (2 * live <= squares_.size() && squares_.size() > 2 * width) repack(rows_);
    Vector largest = broadcast(0);
    for (std::size_t j = 0; j < squares_.size(); j += width) {
      largest = hn::Max(largest, load(&squares_[j]));
    }
    const double square = hn::GetLane(hn::MaxOfLanes(Tag(), largest));
    const Column& pivot = columns_[std::ranges::find(squares_, square) - squares_.begin()];
    const double norm = std::sqrt(square);
    const double inverse = 1 / norm;
    double* entry = pivot.first;
    for (std::size_t i = 0, stride = pivot.stride; i < rows_; ++i, entry += stride) {
      unit[i] = std::exchange(*entry, 0) * inverse;
    }
    for_each_strip<4>(0, squares_.size(), [&](auto vectors, std::size_t j) HWY_ATTR {
      remove_column<decltype(vectors)::value>(rows_, unit, strips_[0].data() + j * rows_,
                                              &weights_[j], &squares_[j]);
    });
    for (std::size_t j = 0; j < columns_.size(); ++j) weights[columns_[j].place] = weights_[j];
    weights[pivot.place] = norm;
    return pivot.place;
  }

 private:
  struct Column {
    std::size_t place;
    double* first;
    std::size_t stride;
  };

  void repack(std::size_t filled_rows) {
    std::size_t kept = 0;
    for (std::size_t j = 0; j < columns_.size(); ++j) {
      if (squares_[j] > negligible_) {
        columns_[kept] = columns_[j];
        squares_[kept++] = squares_[j];
      } else {
        set_aside_ += squares_[j];
      }
    }
    columns_.resize(kept);
    squares_.resize(kept);
    squares_.resize((kept + width - 1) / width * width);
    std::swap(strips_[0], strips_[1]);
    strips_[0].reserve(rows_ * squares_.size());
    for_each_strip<4>(0, squares_.size(), [&](auto vectors, std::size_t from) HWY_ATTR {
      constexpr std::size_t stride = decltype(vectors)::value * width;
      double* const strip = strips_[0].data() + from * rows_;
      const std::span<Column> columns =
          std::span(columns_).subspan(from, std::min(stride, kept - from));
      constexpr std::size_t run = 64;
      for (std::size_t top = 0; top < rows_; top += run) {
        std::fill_n(strip + top * stride, std::min(run, rows_ - top) * stride, 0.0);
        for (std::size_t j = 0; j < columns.size(); ++j) {
          const Column source = columns[j];
          for (std::size_t i = top; i < std::min(top + run, filled_rows); ++i) {
            strip[i * stride + j] = source.first[i * source.stride];
          }
        }
      }
      for (std::size_t j = 0; j < columns.size(); ++j)
        columns[j] = {columns[j].place, strip + j, stride};
    });
  }

  std::size_t rows_;
  double negligible_;
  double set_aside_ = 0;
  std::vector<Column> columns_;
  std::vector<double> squares_;
  std::vector<double> weights_;
  std::array<Buffer<double>, 2> strips_;
};

void factor_block(const Block& matrix, double allowance, Factors& found) {
  Remainder remainder(matrix, allowance);
  const std::size_t most = std::min(matrix.rows, matrix.columns);
  found.basis = Block(0, matrix.rows);
  found.weights = Block(0, matrix.columns);
  found.pivots.reserve(most);
  for (Block* block : {&found.basis, &found.weights})
    block->entries.reserve(most * block->stride());
  while ((found.rest = std::sqrt(remainder.total())) > allowance && found.pivots.size() < most) {
    if (matrix.entries.size() > 1U << 14U) cancellation_point();
    found.pivots.push_back(remainder.eliminate(found.basis.add_row(), found.weights.add_row()));
  }
}

}  // namespace freesig::automata::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace freesig::automata {

HWY_EXPORT(multiply_blocks);
HWY_EXPORT(factor_block);

void set_product(std::size_t rows, std::size_t length, std::size_t depth, StridedView a,
                 const double* b, double* c) {
  if (rows * length * depth > 1U << 20U) cancellation_point();
  HWY_DYNAMIC_DISPATCH(multiply_blocks)(rows, length, depth, a, b, c);
}

Factors factor(const Block& matrix, double allowance) {
  Factors found;
  HWY_DYNAMIC_DISPATCH(factor_block)(matrix, allowance, found);
  return found;
}

}  // namespace freesig::automata
#endif
