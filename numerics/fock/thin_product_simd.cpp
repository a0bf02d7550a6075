#include "freesig/numerics/fock/thin_product.hpp"
#include "freesig/numerics/runtime/product.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "freesig/numerics/fock/thin_product_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace freesig::fock::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

struct ThinOperands {
  std::size_t columns;
  std::size_t depth;
  const double* a;
  const double* b;
  double* c;
};

/// `Rows` rows of the product, from column j on, in vectors of `Lanes` and then narrower ones.
template <std::size_t Rows, std::size_t Lanes>
HWY_INLINE void add_thin_rows(const ThinOperands& p, std::size_t j) {
  const hn::CappedTag<double, Lanes> tag;
  for (; j + hn::Lanes(tag) <= p.columns; j += hn::Lanes(tag)) {
    hn::Vec<decltype(tag)> sums[Rows];
    for (std::size_t i = 0; i < Rows; ++i) sums[i] = hn::LoadU(tag, p.c + i * p.columns + j);
    for (std::size_t k = 0; k < p.depth; ++k) {
      const auto right = hn::LoadU(tag, p.b + k * p.columns + j);
      for (std::size_t i = 0; i < Rows; ++i) {
        sums[i] = hn::MulAdd(hn::Set(tag, p.a[i * p.depth + k]), right, sums[i]);
      }
    }
    for (std::size_t i = 0; i < Rows; ++i) hn::StoreU(sums[i], tag, p.c + i * p.columns + j);
  }
  if constexpr (Lanes > 1) {
    if (j < p.columns) add_thin_rows<Rows, Lanes / 2>(p, j);
  }
}

template <std::size_t Rows>
HWY_INLINE void add_thin_blocks(std::size_t rows, ThinOperands p) {
  for (; rows >= Rows; rows -= Rows, p.a += Rows * p.depth, p.c += Rows * p.columns) {
    add_thin_rows<Rows, 8>(p, 0);
  }
  if constexpr (Rows > 1) add_thin_blocks<Rows / 2>(rows, p);
}

void add_thin_product(std::size_t rows, std::size_t columns, std::size_t depth, const double* a,
                      const double* b, double* c) {
  add_thin_blocks<4>(rows, {columns, depth, a, b, c});
}

}  // namespace freesig::fock::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace freesig::fock {

HWY_EXPORT(add_thin_product);

void add_packed_product(std::size_t rows, std::size_t columns, std::size_t depth, const double* a,
                        const double* b, double* c) {
  if (rows >= 32 && columns >= 48 && depth >= 16) {
    add_matrix_product(rows, columns, depth, {a, depth, 1}, {b, columns, 1}, c, columns);
  } else {
    HWY_DYNAMIC_DISPATCH(add_thin_product)(rows, columns, depth, a, b, c);
  }
}

}  // namespace freesig::fock
#endif
