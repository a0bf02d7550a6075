#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <type_traits>

#include "freesig/core/ball.hpp"
#include "freesig/core/inline.hpp"

// Numbers of several doubles. docs/proofs-sig.md bounds their errors, for rounding to nearest. A
// file that computes with them must not contract a * b + c by itself.
namespace freesig {

/// a * b + c, rounded once, in a double or in each lane of a vector.
template <class V>
FREESIG_INLINE void set_fused(V& result, const V& a, const V& b, const V& c) {
  if constexpr (std::is_same_v<V, double>) {
    result = std::fma(a, b, c);
  } else {
    V lanes{};
    FREESIG_UNROLL
    for (std::size_t k = 0; k < sizeof(V) / sizeof(double); ++k) {
      lanes[k] = __builtin_fma(a[k], b[k], c[k]);
    }
    result = lanes;
  }
}

/// Knuth's two-sum: `high` becomes the rounded sum, and `low` exactly what that left out.
template <class V>
FREESIG_INLINE void two_sum(V& high, V& low) {
  const V sum = high + low;
  const V from_low = sum - high;
  low = (high - (sum - from_low)) + (low - from_low);
  high = sum;
}

/// The unevaluated sum of N words, each about 2^-53 of the one before.
template <std::size_t N, class V = double>
struct Words {
  std::array<V, N> word{};

  /// Each word errs by at most 2^-53 of itself, and the midpoint must have more bits than all.
  static Words nearest(Ball value) {
    Words result;
    for (double& next : result.word) {
      next = value.to_double();
      value -= Ball(next);
    }
    return result;
  }
  [[nodiscard]] Ball exactly() const {
    Ball sum;
    for (const double part : word) {
      sum += Ball(part);
    }
    return sum;
  }

  /// Adds a * b without normalising, which a few dozen terms of one sum can afford.
  /// `IsZero` says that nothing has been added yet.
  template <bool IsZero = false>
  FREESIG_INLINE void gather(const Words& a, const Words& b) {
    V last{};
    // What the products leave out comes first, so that little waits for the slow two-sums.
    FREESIG_UNROLL
    for (std::size_t level = 0; level < N; ++level) {
      FREESIG_UNROLL
      for (std::size_t i = 0; i <= level; ++i) {
        if (level + 1 == N) {
          set_fused(last, a.word[i], b.word[level - i], last);
          continue;
        }
        V rest;
        set_fused(rest, a.word[i], b.word[level - i], -(a.word[i] * b.word[level - i]));
        if (IsZero && level == 0) {
          word[0] = a.word[0] * b.word[0];
          (N == 2 ? last : word[1]) = rest;
        } else {
          deposit(level + 1, rest, last, level == 0);
        }
      }
    }
    FREESIG_UNROLL
    for (std::size_t level = IsZero ? 1 : 0; level + 1 < N; ++level) {
      FREESIG_UNROLL
      for (std::size_t i = 0; i <= level; ++i) {
        deposit(level, a.word[i] * b.word[level - i], last, false);
      }
    }
    word[N - 1] = IsZero ? last : word[N - 1] + last;
  }
  /// Exact.
  FREESIG_INLINE void normalise() {
    FREESIG_UNROLL
    for (std::size_t top = 0; top + 1 < N; ++top) {
      FREESIG_UNROLL
      for (std::size_t k = N - 1; k > top; --k) {
        two_sum(word[k - 1], word[k]);
      }
    }
  }

  FREESIG_INLINE Words& operator+=(const Words& other) {
    FREESIG_UNROLL
    for (std::size_t level = 0; level < N; ++level) {
      deposit(level, other.word[level], word[N - 1], false);
    }
    normalise();
    return *this;
  }
  FREESIG_INLINE friend Words operator*(const Words& a, const Words& b) {
    Words product;
    product.gather<true>(a, b);
    product.normalise();
    return product;
  }

 private:
  /// Adds exactly from this word down, and leaves what reaches the last word in `last`.
  FREESIG_INLINE void deposit(std::size_t level, const V& value, V& last, bool is_first) {
    V carried = value;
    FREESIG_UNROLL
    for (std::size_t k = level; k + 1 < N; ++k) {
      two_sum(word[k], carried);
    }
    last = is_first ? carried : last + carried;
  }
};

/// Dot products of Words, normalised once at the end.
struct WordsAlgebra {
  template <class T>
  FREESIG_INLINE static void add_dot(T& sum, const T* a, std::ptrdiff_t stride_a, const T* b,
                                     std::ptrdiff_t stride_b, std::size_t count) {
    T total = sum;
    for (; count > 0; --count, a += stride_a, b += stride_b) {
      total.gather(*a, *b);
    }
    total.normalise();
    sum = total;
  }
  template <class T>
  FREESIG_INLINE static void dot(T& sum, const T* a, std::ptrdiff_t stride_a, const T* b,
                                 std::ptrdiff_t stride_b, std::size_t count) {
    T first;
    first.template gather<true>(*a, *b);
    add_dot(first, a + stride_a, stride_a, b + stride_b, stride_b, count - 1);
    sum = first;
  }
};

/// A sum of up to `terms` products, with up to 4 words, errs by at most this much for each term,
/// relative to the sum of the magnitudes. So does a single product or sum.
inline double words_roundoff(std::size_t words, std::size_t terms) {
  const auto operations = static_cast<double>(2 * words * words);
  const double growth = 2 * operations * static_cast<double>(terms + 1) * 0x1p-53;
  return 0x1p-53 * (words == 1 ? 1 : operations * std::pow(growth, static_cast<double>(words - 1)));
}

}  // namespace freesig
