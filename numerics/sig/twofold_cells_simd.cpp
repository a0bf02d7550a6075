#include "freesig/numerics/sig/twofold_cells.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "freesig/numerics/sig/twofold_cells_simd.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace freesig::sig::HWY_NAMESPACE {

void cross_twofold(const Twofold& g, std::size_t p, std::size_t q, Twofold* left, Twofold* below,
                   const Twofold* inverse_factorial, const CellScratch<Twofold>& scratch) {
  cross_cell<TwofoldAlgebra>(g, p, q, left, below, inverse_factorial, scratch);
}

Twofold cross_twofold_back(const Twofold& g, std::size_t p, std::size_t q, const Twofold* left,
                           const Twofold* below, const Twofold* inverse_factorial,
                           const CellScratch<Twofold>& scratch, Twofold* right, Twofold* up) {
  return cross_cell_back(g, p, q, left, below, inverse_factorial, scratch, right, up);
}

Twofold dot_twofold(const Twofold* a, const Twofold* b, std::size_t count) {
  Twofold sum;
  TwofoldAlgebra::dot(sum, a, 1, b, 1, count);
  return sum;
}

}  // namespace freesig::sig::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace freesig::sig {

HWY_EXPORT(cross_twofold);
HWY_EXPORT(cross_twofold_back);
HWY_EXPORT(dot_twofold);

void TwofoldCells::cross(const Twofold& g, std::size_t p, std::size_t q, Twofold* left,
                         Twofold* below, const Twofold* inverse_factorial,
                         const CellScratch<Twofold>& scratch) {
  HWY_DYNAMIC_DISPATCH(cross_twofold)(g, p, q, left, below, inverse_factorial, scratch);
}

Twofold TwofoldCells::cross_back(const Twofold& g, std::size_t p, std::size_t q,
                                 const Twofold* left, const Twofold* below,
                                 const Twofold* inverse_factorial,
                                 const CellScratch<Twofold>& scratch, Twofold* right, Twofold* up) {
  return HWY_DYNAMIC_DISPATCH(cross_twofold_back)(g, p, q, left, below, inverse_factorial, scratch,
                                                  right, up);
}

Twofold TwofoldCells::dot(const Twofold* a, const Twofold* b, std::size_t count) {
  return HWY_DYNAMIC_DISPATCH(dot_twofold)(a, b, count);
}

}  // namespace freesig::sig
#endif
