#include "freesig/numerics/runtime/product.hpp"

#include <algorithm>
#include <array>

#include "freesig/core/cancellation.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "freesig/numerics/runtime/product_simd.cpp"
#include <hwy/foreach_target.h>

#include "freesig/numerics/runtime/product_inl.hpp"
#include "freesig/numerics/runtime/vector_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace freesig::HWY_NAMESPACE {

// A row-major product is the column-major product of the transposes, so B is the packed operand.
void add_row_major(std::size_t rows, std::size_t columns, std::size_t depth, StridedView a,
                   StridedView b, double* c, std::size_t c_row_stride) {
  constexpr std::size_t height = BlockProduct::height;
  constexpr std::size_t edge_rows = BlockProduct::width;
  alignas(64) std::array<double, height * BlockProduct::depth_block> packed;
  for (std::size_t k = 0; k < depth; k += BlockProduct::depth_block) {
    cancellation_point();
    const std::size_t run = std::min(BlockProduct::depth_block, depth - k);
    for (std::size_t j = 0; j < columns; j += height) {
      const std::size_t used = std::min(height, columns - j);
      for (std::size_t step = 0; step < run; ++step) {
        const double* source = b.data + (k + step) * b.row_stride + j * b.column_stride;
        if (used == height && b.column_stride == 1) {
          std::copy_n(source, height, &packed[step * height]);
          continue;
        }
        for (std::size_t n = 0; n < height; ++n) {
          packed[step * height + n] = n < used ? source[n * b.column_stride] : 0;
        }
      }
      const auto from_row = [&](std::size_t i) {
        return StridedView{a.data + i * a.row_stride + k * a.column_stride, a.column_stride,
                           a.row_stride};
      };
      if (used == height) {
        BlockProduct::add(height, rows, run, packed.data(), height, from_row(0), c + j,
                          c_row_stride);
        continue;
      }
      for (std::size_t i = 0; i < rows; i += edge_rows) {
        const std::size_t count = std::min(edge_rows, rows - i);
        std::array<double, height * edge_rows> edge{};
        BlockProduct::add(height, count, run, packed.data(), height, from_row(i), edge.data(),
                          height);
        for (std::size_t row = 0; row < count; ++row) {
          for (std::size_t n = 0; n < used; ++n) {
            c[(i + row) * c_row_stride + j + n] += edge[row * height + n];
          }
        }
      }
    }
  }
}

// In runs, so that rounding grows with their number and not with the entries'.
double dot_in_runs(std::span<const double> a, std::span<const double> b) {
  constexpr std::size_t run = 4096;
  double sum = 0;
  for (std::size_t k = 0; k < a.size(); k += run) {
    sum += dot_of(&a[k], &b[k], std::min(run, a.size() - k));
  }
  return sum;
}

bool all_finite(std::span<const double> entries) {
  auto finite = hn::IsFinite(load_some(entries.data(), entries.size() % width));
  for (std::size_t k = entries.size() % width; k < entries.size(); k += width) {
    finite = hn::And(finite, hn::IsFinite(load(&entries[k])));
  }
  return hn::AllTrue(Tag(), finite);
}

}  // namespace freesig::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace freesig {

HWY_EXPORT(add_row_major);
HWY_EXPORT(dot_in_runs);
HWY_EXPORT(all_finite);

double dot_product(std::span<const double> a, std::span<const double> b) {
  return HWY_DYNAMIC_DISPATCH(dot_in_runs)(a, b);
}

bool are_finite(std::span<const double> entries) {
  return HWY_DYNAMIC_DISPATCH(all_finite)(entries);
}

void add_matrix_product(std::size_t rows, std::size_t columns, std::size_t depth, StridedView a,
                        StridedView b, double* c, std::size_t c_row_stride) {
  HWY_DYNAMIC_DISPATCH(add_row_major)(rows, columns, depth, a, b, c, c_row_stride);
}

}  // namespace freesig
#endif
