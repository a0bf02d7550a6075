#pragma once

#include <cstddef>

#include "freesig/numerics/geometry/twofold.hpp"
#include "freesig/numerics/sig/cut_sweep.hpp"

namespace freesig::sig {

struct TwofoldAlgebra {
  FREESIG_INLINE static void add_dot(Twofold& sum, const Twofold* a, std::ptrdiff_t stride_a,
                                     const Twofold* b, std::ptrdiff_t stride_b, std::size_t count) {
    Twofold total = sum;
    for (; count > 0; --count, a += stride_a, b += stride_b) {
      total.add_loosely(*a * *b);
    }
    sum = Twofold::sum(total.high, total.low);
  }
  FREESIG_INLINE static void dot(Twofold& sum, const Twofold* a, std::ptrdiff_t stride_a,
                                 const Twofold* b, std::ptrdiff_t stride_b, std::size_t count) {
    sum = *a * *b;
    add_dot(sum, a + stride_a, stride_a, b + stride_b, stride_b, count - 1);
  }
};

/// The cells in pairs of doubles, with a fused multiply-add where the processor has one.
struct TwofoldCells {
  static void cross(const Twofold& g, std::size_t p, std::size_t q, Twofold* left, Twofold* below,
                    const Twofold* inverse_factorial, const CellScratch<Twofold>& scratch);
  static Twofold cross_back(const Twofold& g, std::size_t p, std::size_t q, const Twofold* left,
                            const Twofold* below, const Twofold* inverse_factorial,
                            const CellScratch<Twofold>& scratch, Twofold* right, Twofold* up);
  static Twofold dot(const Twofold* a, const Twofold* b, std::size_t count);
  static Twofold reciprocal(std::size_t k) { return Twofold::nearest(Rational(1, k)); }
  static double bytes() { return sizeof(Twofold); }
};

}  // namespace freesig::sig
