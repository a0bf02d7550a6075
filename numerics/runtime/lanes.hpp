#pragma once

#include <cstddef>

#include "freesig/core/inline.hpp"

namespace freesig {

/// One number from each of eight independent problems, as a ring.
struct alignas(64) Lanes {
  static constexpr std::size_t count = 8;
  using Vector = double __attribute__((vector_size(count * sizeof(double))));

  Vector values;

  Lanes() = default;
  FREESIG_INLINE explicit Lanes(double value) : values(value - Vector{}) {}

  FREESIG_INLINE double* data() { return reinterpret_cast<double*>(&values); }
  [[nodiscard]] FREESIG_INLINE const double* data() const {
    return reinterpret_cast<const double*>(&values);
  }
  FREESIG_INLINE double& operator[](std::size_t lane) { return data()[lane]; }
  FREESIG_INLINE double operator[](std::size_t lane) const { return data()[lane]; }

  FREESIG_INLINE Lanes& operator+=(const Lanes& other) {
    values += other.values;
    return *this;
  }
  FREESIG_INLINE Lanes& operator-=(const Lanes& other) {
    values -= other.values;
    return *this;
  }
  FREESIG_INLINE Lanes& operator*=(const Lanes& other) {
    values *= other.values;
    return *this;
  }
  FREESIG_INLINE Lanes operator-() const {
    Lanes result;
    result.values = -values;
    return result;
  }
  FREESIG_INLINE Lanes operator*(const Lanes& other) const { return Lanes(*this) *= other; }
  FREESIG_INLINE Lanes operator/(const Lanes& other) const {
    Lanes result;
    result.values = values / other.values;
    return result;
  }
  friend FREESIG_INLINE void add_product(Lanes& sum, const Lanes& a, const Lanes& b) {
    sum.values += a.values * b.values;
  }
};

}  // namespace freesig
