#pragma once

#include <algorithm>
#include <cstddef>

#include "freesig/core/inline.hpp"

// The recurrence of the signature kernel, for any ring. In the cell where a step of x, cut at
// degree p, meets a step of y, cut at degree q, the state (a, b) has used a letters of the one and
// b of the other. Its weight is g^b left[a - b] if a >= b, and g^a below[b - a] otherwise. It
// leaves to the right over b!, and upward over a!.
namespace freesig::sig {

/// Dot products for the compiler's vector types, which unroll when the degrees are constants.
struct VectorAlgebra {
  template <class Vector, class Factor>
  FREESIG_INLINE static void add_dot(Vector& sum, const Vector* a, std::ptrdiff_t stride_a,
                                     const Factor* b, std::ptrdiff_t stride_b, std::size_t count) {
    FREESIG_UNROLL
    for (std::ptrdiff_t i = 0; i < static_cast<std::ptrdiff_t>(count); ++i) {
      sum += a[i * stride_a] * b[i * stride_b];
    }
  }
  template <class Vector, class Factor>
  FREESIG_INLINE static void dot(Vector& sum, const Vector* a, std::ptrdiff_t stride_a,
                                 const Factor* b, std::ptrdiff_t stride_b, std::size_t count) {
    sum = *a * *b;
    add_dot(sum, a + stride_a, stride_a, b + stride_b, stride_b, count - 1);
  }
};

/// Room for max(p, q) + 1 values in each array.
template <class T>
struct CellScratch {
  T* power;         // g^k
  T* scaled_power;  // g^k / k!
  T* from_below;    // what `below` adds to left[a], before the factor g^a
  T* from_left;     // what `left` adds to below[b], before the factor g^b
};

/// Fills the scratch's two arrays of powers, from the first to the `top`.
template <class T, class Weight>
FREESIG_INLINE void raise(const T& g, std::size_t top, const Weight* inverse_factorial,
                          const CellScratch<T>& scratch) {
  scratch.power[1] = g;
  scratch.scaled_power[1] = g;
  FREESIG_UNROLL
  for (std::size_t k = 2; k <= top; ++k) {
    scratch.power[k] = scratch.power[k / 2] * scratch.power[k - k / 2];
    scratch.scaled_power[k] = scratch.power[k] * inverse_factorial[k];
  }
}

/// Sees each new entry of an edge when it holds only the terms that run straight through the cell.
struct Unobserved {
  template <class T>
  FREESIG_INLINE void left(std::size_t /*a*/, const T& /*straight*/) const {}
  template <class T>
  FREESIG_INLINE void below(std::size_t /*b*/, const T& /*straight*/) const {}
};

/// Crosses one cell: left[0..p] becomes its right edge, and below[1..q] its top edge. below[0] is
/// not used, and left[p] affects nothing but itself. Both degrees are at least 1. `Algebra`
/// supplies `dot`, which sets its first argument to a strided dot product, and `add_dot`, which
/// adds one to it.
template <class Algebra, class T, class Weight, class Observer = Unobserved>
FREESIG_INLINE void cross_cell(const T& g, std::size_t p, std::size_t q, T* left, T* below,
                               const Weight* inverse_factorial, const CellScratch<T>& scratch,
                               const Observer& observer = {}) {
  const auto [power, scaled_power, from_below, from_left] = scratch;
  const std::size_t shared = std::min(p, q);
  const std::size_t fed = std::min(p, q - 1);
  raise(g, shared, inverse_factorial, scratch);
  FREESIG_UNROLL
  for (std::size_t a = 0; a <= fed; ++a) {
    Algebra::dot(from_below[a], below + 1, 1, inverse_factorial + a + 1, 1, q - a);
  }
  FREESIG_UNROLL
  for (std::size_t b = 1; b <= shared; ++b) {
    Algebra::dot(from_left[b], left, 1, inverse_factorial + b, 1, p - b + 1);
  }
  // Downwards, so that each entry is overwritten after its last use.
  FREESIG_UNROLL
  for (std::size_t a = p; a >= 1; --a) {
    Algebra::add_dot(left[a], left + a - 1, -1, scaled_power + 1, 1, std::min(a, q));
    observer.left(a, left[a]);
    Algebra::add_dot(left[a], power + a, 1, from_below + a, 1, a < q ? 1 : 0);
  }
  observer.left(0, left[0]);
  left[0] += from_below[0];
  FREESIG_UNROLL
  for (std::size_t b = q; b >= 1; --b) {
    Algebra::add_dot(below[b], below + b - 1, -1, scaled_power + 1, 1, std::min(b - 1, p));
    observer.below(b, below[b]);
    Algebra::add_dot(below[b], power + b, 1, from_left + b, 1, b <= p ? 1 : 0);
  }
}

/// Finds the derivatives by g of the new below[1..p], and then of the new left[1..p-1], when
/// p = q. The straight terms are an edge times a cut exp(g shift), so their derivative is the entry
/// before.
template <class T>
struct Slopes {
  std::size_t p;
  CellScratch<T> scratch;
  T* slopes;
  std::size_t stride;

  FREESIG_INLINE void left(std::size_t a, const T& straight) const {
    if (a + 1 < p) {
      put(p + a, straight, a, scratch.from_below[a + 1]);
    }
  }
  FREESIG_INLINE void below(std::size_t b, const T& straight) const {
    if (b < p) {
      put(b, straight, b, scratch.from_left[b + 1]);
    }
    if (b == 1) {
      slopes[0] = scratch.from_left[1];
    }
  }

 private:
  FREESIG_INLINE void put(std::size_t index, const T& straight, std::size_t k,
                          const T& turning) const {
    slopes[index * stride] =
        k == 0 ? straight + turning
               : straight + scratch.power[k] * static_cast<double>(k + 1) * turning;
  }
};

/// The adjoint of cross_cell with p = q, for a result that ignores left[p]. right[0..p-1] and
/// up[1..p] hold its derivatives by the outgoing edges, and become those by the incoming ones.
template <class Algebra, class T>
FREESIG_INLINE void cross_back_recorded(const T& g, std::size_t p, const T* slopes,
                                        const double* inverse_factorial,
                                        const CellScratch<T>& scratch, T* right, T* up, T& by_g) {
  Algebra::dot(by_g, slopes, 1, up + 1, 1, p);
  Algebra::add_dot(by_g, slopes + p, 1, right + 1, 1, p - 1);
  raise(g, p, inverse_factorial, scratch);
  const auto [power, scaled_power, by_from_below, by_from_left] = scratch;
  FREESIG_UNROLL
  for (std::size_t k = 0; k < p; ++k) {
    by_from_below[k] = k == 0 ? right[0] : power[k] * right[k];
    by_from_left[k + 1] = power[k + 1] * up[k + 1];
  }
  FREESIG_UNROLL
  for (std::size_t a = 0; a < p; ++a) {
    Algebra::add_dot(right[a], right + a + 1, 1, scaled_power + 1, 1, p - 1 - a);
    Algebra::add_dot(right[a], by_from_left + 1, 1, inverse_factorial + a + 1, 1, p - a);
  }
  FREESIG_UNROLL
  for (std::size_t b = 1; b <= p; ++b) {
    Algebra::add_dot(up[b], up + b + 1, 1, scaled_power + 1, 1, p - b);
    Algebra::add_dot(up[b], by_from_below, 1, inverse_factorial + b, 1, p - b + 1);
  }
}

}  // namespace freesig::sig
