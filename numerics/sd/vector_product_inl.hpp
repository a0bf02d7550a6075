// BlockProduct, in the form that the sweep calls.
#if defined(FREESIG_SD_VECTOR_PRODUCT_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef FREESIG_SD_VECTOR_PRODUCT_INL
#undef FREESIG_SD_VECTOR_PRODUCT_INL
#else
#define FREESIG_SD_VECTOR_PRODUCT_INL
#endif

#include "freesig/numerics/runtime/product_inl.hpp"
#include "freesig/numerics/sd/sweep.hpp"

HWY_BEFORE_NAMESPACE();
namespace freesig::HWY_NAMESPACE {

struct VectorProduct {
  using Block = sd::Block<double>;

  static void add(std::size_t rows, std::size_t columns, std::size_t depth, Block a, Block b,
                  Block c) {
    BlockProduct::add(rows, columns, depth, a.data, a.stride, {b.data, 1, b.stride}, c.data,
                      c.stride);
  }
  template <class Depth>
  static void add_shallow(std::size_t rows, std::size_t columns, Depth depth, Block a, Block b,
                          Block c) {
    BlockProduct::add_shallow(rows, columns, depth, a.data, a.stride, {b.data, 1, b.stride}, c.data,
                              c.stride);
  }
};

}  // namespace freesig::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
