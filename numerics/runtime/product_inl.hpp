// The register-blocked matrix product, compiled once for each Highway target. The tables of the
// recurrences are stored in the layout it reads, so they skip the packing that a BLAS call repeats.
#if defined(FREESIG_PRODUCT_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef FREESIG_PRODUCT_INL
#undef FREESIG_PRODUCT_INL
#else
#define FREESIG_PRODUCT_INL
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <cstddef>

#include "freesig/numerics/runtime/product.hpp"

HWY_BEFORE_NAMESPACE();
namespace freesig::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// C += A B for column-major A and C, whose columns are padded to a multiple of `height` rows.
struct BlockProduct {
  using Tag = hn::CappedTag<double, 8>;
  using Vector = hn::Vec<Tag>;
  static constexpr std::size_t lanes = hn::MaxLanes(Tag());
  static constexpr std::size_t vectors = 3;
  static constexpr std::size_t height = vectors * lanes;
  static constexpr std::size_t width = lanes == 8 ? 8 : 4;  // fills the register file
  static constexpr std::size_t depth_block = 256;

  static HWY_NOINLINE void add(std::size_t rows, std::size_t columns, std::size_t depth,
                               const double* a, std::size_t a_stride, StridedView b, double* c,
                               std::size_t c_stride) {
    for (std::size_t k = 0; k < depth; k += depth_block) {
      const std::size_t run = std::min(depth_block, depth - k);
      // The tables keep A contiguous, so the next block is fetched while this one is in use.
      const double* ahead = a + (k + (k + run < depth ? run : 0)) * a_stride;
      const std::size_t pace = depth > depth_block ? height * width / 48 : 0;
      for (std::size_t j = 0; j < columns; j += width) {
        const StridedView strip{b.data + k * b.row_stride + j * b.column_stride, b.row_stride,
                                b.column_stride};
        for (std::size_t i = 0; i < rows; i += height) {
          add_registers<width>(columns - j, run, a + k * a_stride + i, a_stride, strip,
                               c + j * c_stride + i, c_stride, ahead, pace);
          ahead += run * pace;
        }
      }
    }
  }

  /// The same for a depth of a few, known at compile time. The last rows are finished first.
  template <class Depth>
  static void add_shallow(std::size_t rows, std::size_t columns, Depth /*depth*/, const double* a,
                          std::size_t a_stride, StridedView b, double* c, std::size_t c_stride) {
    for (std::size_t i = (rows + lanes - 1) / lanes * lanes; i > 0;) {
      i -= lanes;
      Vector left[Depth::value];
      for (std::size_t k = 0; k < Depth::value; ++k) {
        left[k] = hn::LoadU(Tag(), a + k * a_stride + i);
      }
      for (std::size_t j = 0; j < columns; ++j) {
        Vector sum = hn::LoadU(Tag(), c + j * c_stride + i);
        for (std::size_t k = 0; k < Depth::value; ++k) {
          const double right = b.data[k * b.row_stride + j * b.column_stride];
          sum = hn::MulAdd(left[k], hn::Set(Tag(), right), sum);
        }
        hn::StoreU(sum, Tag(), c + j * c_stride + i);
      }
    }
  }

 private:
  template <std::size_t Width>
  static HWY_INLINE void add_registers(std::size_t columns, std::size_t depth, const double* a,
                                       std::size_t a_stride, StridedView b, double* c,
                                       std::size_t c_stride, const double* ahead,
                                       std::size_t pace) {
    if constexpr (Width > 1) {
      if (columns < Width) {
        add_registers<Width - 1>(columns, depth, a, a_stride, b, c, c_stride, ahead, pace);
        return;
      }
    }
    Vector sums[Width * vectors];
#pragma GCC unroll 24
    for (Vector& sum : sums) {
      sum = hn::Zero(Tag());
    }
    for (std::size_t k = 0; k < depth; ++k, a += a_stride, b.data += b.row_stride) {
      __builtin_prefetch(ahead + k * pace, 0, 2);
#pragma GCC unroll 24
      for (std::size_t n = 0; n < Width * vectors; ++n) {
        sums[n] = hn::MulAdd(hn::LoadU(Tag(), a + n % vectors * lanes),
                             hn::Set(Tag(), b.data[n / vectors * b.column_stride]), sums[n]);
      }
    }
#pragma GCC unroll 24
    for (std::size_t n = 0; n < Width * vectors; ++n) {
      double* out = c + n / vectors * c_stride + n % vectors * lanes;
      hn::StoreU(hn::Add(hn::LoadU(Tag(), out), sums[n]), Tag(), out);
    }
  }
};

}  // namespace freesig::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
