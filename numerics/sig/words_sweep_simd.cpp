#include "freesig/numerics/sig/words_sweep.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "freesig/numerics/sig/words_sweep_simd.cpp"
#include <hwy/foreach_target.h>

#include <hwy/aligned_allocator.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace freesig::sig::HWY_NAMESPACE {

// The compiler's own vectors, since the generic cell cannot call into Highway's targets.
constexpr std::size_t width = HWY_MAX(2, HWY_MIN(HWY_MAX_BYTES / sizeof(double), 8));
using Vector [[gnu::vector_size(width * sizeof(double))]] = double;

/// Hands each lane's number to the next lane, and gives the first lane `incoming`.
template <std::size_t N, std::size_t... Lane>
HWY_INLINE void pass_on(Words<N, Vector>& all, const Words<N>& incoming,
                        std::index_sequence<Lane...>) {
  for (std::size_t w = 0; w < N; ++w) {
    const Vector entering = incoming.word[w] - Vector{};
    all.word[w] = __builtin_shufflevector(all.word[w], entering, width, Lane...);
  }
}

template <std::size_t N>
HWY_INLINE void set_lane(Words<N, Vector>& all, std::size_t lane, const Words<N>& number) {
  for (std::size_t w = 0; w < N; ++w) {
    all.word[w][lane] = number.word[w];
  }
}

/// A lane takes a row, one column behind the row below. Cells outside the grid get the inner
/// product 0, which changes nothing.
template <std::size_t N>
HWY_INLINE void cross_lanes(WordsGrid<N>& grid, std::size_t strip) {
  using T = Words<N, Vector>;
  const WordsPair<N>& pair = grid.pair;
  const Matrix<Words<N>>& xs = pair.x().pieces;
  const Matrix<Words<N>>& ys = pair.y().pieces;
  const std::size_t p = grid.degree;
  const std::size_t channels = xs.columns();
  const std::size_t first = strip * width;
  const std::size_t rows = std::min(width, xs.rows() - first);
  const auto room = hwy::AllocateAligned<T>(7 * (p + 1) + 2 * channels);
  std::fill_n(room.get(), 7 * (p + 1) + 2 * channels, T{});
  const auto part = [&](std::size_t k) { return room.get() + k * (p + 1); };
  T* const left = part(0);
  T* const below = part(1);
  T* const inverse_factorial = part(2);
  T* const x = part(7);
  T* const y = x + channels;
  for (std::size_t lane = 0; lane < width; ++lane) {
    set_lane(left[0], lane, Words<N>{1});
    for (std::size_t k = 0; k <= p; ++k) {
      set_lane(inverse_factorial[k], lane, grid.inverse_factorial[k]);
    }
    for (std::size_t c = 0; lane < rows && c < channels; ++c) {
      set_lane(x[c], lane, xs(first + lane, c));
    }
  }

  constexpr std::make_index_sequence<width - 1> others;
  const Words<N> nothing;
  for (std::size_t j = 0; j < ys.rows() + width - 1; ++j) {
    const bool is_inside = j < ys.rows();
    if (j % 16 == 0 && is_inside && !grid.front.await(strip, std::min(j + 16, ys.rows()))) {
      return;
    }
    for (std::size_t c = 0; c < channels; ++c) {
      pass_on(y[c], is_inside ? ys(j, c) : nothing, others);
    }
    for (std::size_t b = 1; b <= p; ++b) {
      pass_on(below[b], is_inside ? grid.below[j * p + b - 1] : nothing, others);
    }
    T g;
    for (std::size_t c = 0; c < channels; c += p) {
      WordsAlgebra::add_dot(g, x + c, 1, y + c, 1, std::min(p, channels - c));
    }
    if (pair.lifted().rows() > 0) {
      T whole;
      for (std::size_t lane = 0; lane < rows; ++lane) {
        if (j - lane < ys.rows()) {
          set_lane(whole, lane,
                   pair.lifted()(pair.x().cut->pieces[first + lane].step,
                                 pair.y().cut->pieces[j - lane].step));
        }
      }
      g = g * whole;
    }
    cross_cell<WordsAlgebra, T>(g, p, p, left, below, inverse_factorial,
                                {part(3), part(4), part(5), part(6)});
    if (j + 1 >= width) {
      const std::size_t done = j + 1 - width;
      for (std::size_t k = 0; k < p * N; ++k) {
        grid.below[done * p + k / N].word[k % N] = below[1 + k / N].word[k % N][width - 1];
      }
      if ((done + 1) % 16 == 0 || done + 1 == ys.rows()) {
        grid.front.publish(strip, done + 1);
      }
    }
  }
}

std::size_t lanes_in_a_strip() { return width; }
void cross_two(WordsGrid<2>& grid, std::size_t strip) { cross_lanes(grid, strip); }
void cross_three(WordsGrid<3>& grid, std::size_t strip) { cross_lanes(grid, strip); }
void cross_four(WordsGrid<4>& grid, std::size_t strip) { cross_lanes(grid, strip); }

void cross_twofold(const Twofold& g, std::size_t p, std::size_t q, Twofold* left, Twofold* below,
                   const Twofold* inverse_factorial, const CellScratch<Twofold>& scratch) {
  cross_cell<WordsAlgebra>(g, p, q, left, below, inverse_factorial, scratch);
}

Twofold cross_twofold_back(const Twofold& g, std::size_t p, std::size_t q, const Twofold* left,
                           const Twofold* below, const Twofold* inverse_factorial,
                           const CellScratch<Twofold>& scratch, Twofold* right, Twofold* up) {
  return cross_cell_back(g, p, q, left, below, inverse_factorial, scratch, right, up);
}

}  // namespace freesig::sig::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace freesig::sig {

HWY_EXPORT(lanes_in_a_strip);
HWY_EXPORT(cross_two);
HWY_EXPORT(cross_three);
HWY_EXPORT(cross_four);
HWY_EXPORT(cross_twofold);
HWY_EXPORT(cross_twofold_back);

std::size_t strip_rows() { return HWY_DYNAMIC_DISPATCH(lanes_in_a_strip)(); }
void cross_strip(WordsGrid<2>& grid, std::size_t strip) {
  HWY_DYNAMIC_DISPATCH(cross_two)(grid, strip);
}
void cross_strip(WordsGrid<3>& grid, std::size_t strip) {
  HWY_DYNAMIC_DISPATCH(cross_three)(grid, strip);
}
void cross_strip(WordsGrid<4>& grid, std::size_t strip) {
  HWY_DYNAMIC_DISPATCH(cross_four)(grid, strip);
}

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

}  // namespace freesig::sig
#endif
