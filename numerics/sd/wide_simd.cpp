#include "freesig/core/error.hpp"
#include "freesig/numerics/sd/proved.hpp"
#include "freesig/numerics/sd/wide.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "freesig/numerics/sd/wide_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace freesig::HWY_NAMESPACE {

constexpr bool words_are_fused = HWY_NATIVE_FMA != 0;

/// C += A B, for a vector of rows at a time.
template <std::size_t N>
struct WideProduct {
  static constexpr std::size_t lanes = HWY_ARCH_X86 ? HWY_MAX_BYTES / sizeof(double) : 2;
  typedef double Vector __attribute__((vector_size(lanes * sizeof(double))));  // NOLINT
  using Strip = Words<N, Vector>;
  using Block = sd::Block<sd::Wide<N>>;
  static constexpr std::size_t depth_block = 64;
  static constexpr std::size_t width = N == 2 ? 3 : 2;  // independent sums hide the latency

  static HWY_NOINLINE void add(std::size_t rows, std::size_t columns, std::size_t depth,
                               const Block& a, const Block& b, const Block& c) {
    Vector packed[depth_block][N];
    for (std::size_t from = 0; from < depth; from += depth_block) {
      const std::size_t run = std::min(depth_block, depth - from);
      for (std::size_t i = 0; i < rows; i += lanes) {
        const std::size_t used = std::min(lanes, rows - i);
        for (std::size_t k = 0; k < run; ++k) {
          load(&a(i, from + k), used, packed[k]);
        }
        std::size_t j = 0;
        for (; j + width <= columns; j += width) {
          add_strips<width>(packed, b.at(from, j), run, c.at(i, j), used);
        }
        for (; j < columns; ++j) {
          add_strips<1>(packed, b.at(from, j), run, c.at(i, j), used);
        }
      }
    }
  }
  static void add_shallow(std::size_t rows, std::size_t columns, std::size_t depth, Block a,
                          Block b, Block c) {
    add(rows, columns, depth, a, b, c);
  }

 private:
  /// Spare lanes repeat the last row.
  static HWY_INLINE void load(const sd::Wide<N>* rows, std::size_t used, Vector* words) {
    FREESIG_UNROLL
    for (std::size_t w = 0; w < N; ++w) {
      Vector word{};
      FREESIG_UNROLL
      for (std::size_t lane = 0; lane < lanes; ++lane) {
        word[lane] = rows[std::min(lane, used - 1)].words.word[w];
      }
      words[w] = word;
    }
  }

  template <std::size_t Width>
  static HWY_INLINE void add_strips(const Vector (*a)[N], Block b, std::size_t depth, Block c,
                                    std::size_t used) {
    Strip sums[Width];
    FREESIG_UNROLL
    for (std::size_t j = 0; j < Width; ++j) {
      load(&c(0, j), used, sums[j].word.data());
    }
    for (std::size_t k = 0; k < depth;) {
      for (const std::size_t end = std::min(depth, k + sd::terms_gathered); k < end; ++k) {
        FREESIG_UNROLL
        for (std::size_t j = 0; j < Width; ++j) {
          Strip left;
          Strip right;
          FREESIG_UNROLL
          for (std::size_t w = 0; w < N; ++w) {
            left.word[w] = a[k][w];
            right.word[w] = b(k, j).words.word[w] - Vector{};
          }
          sums[j].gather(left, right);
        }
      }
      FREESIG_UNROLL
      for (Strip& sum : sums) {
        sum.normalise();
      }
    }
    FREESIG_UNROLL
    for (std::size_t j = 0; j < Width; ++j) {
      for (std::size_t lane = 0; lane < used; ++lane) {
        FREESIG_UNROLL
        for (std::size_t w = 0; w < N; ++w) {
          c(lane, j).words.word[w] = sums[j].word[w][lane];
        }
      }
    }
  }
};

template <std::size_t N>
HWY_INLINE void wide_column([[maybe_unused]] const sd::Column<sd::Wide<N>>& column,
                            [[maybe_unused]] const sd::AuditedRule<sd::Wide<N>>& rule) {
  if constexpr (words_are_fused) {
    sd::solve_column<WideProduct<N>>(column, rule);
  } else {
    throw Error("this processor has no fused multiply-add");
  }
}

bool has_words() { return words_are_fused; }
void column_in_two_words(const sd::Column<sd::Wide<2>>& column,
                         const sd::AuditedRule<sd::Wide<2>>& rule) {
  wide_column(column, rule);
}
void column_in_three_words(const sd::Column<sd::Wide<3>>& column,
                           const sd::AuditedRule<sd::Wide<3>>& rule) {
  wide_column(column, rule);
}
void column_in_four_words(const sd::Column<sd::Wide<4>>& column,
                          const sd::AuditedRule<sd::Wide<4>>& rule) {
  wide_column(column, rule);
}

}  // namespace freesig::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace freesig {

HWY_EXPORT(has_words);
HWY_EXPORT(column_in_two_words);
HWY_EXPORT(column_in_three_words);
HWY_EXPORT(column_in_four_words);

bool sd::words_available() { return HWY_DYNAMIC_DISPATCH(has_words)(); }

void sd::solve_audited_column(const Column<Wide<2>>& column, const AuditedRule<Wide<2>>& rule) {
  HWY_DYNAMIC_DISPATCH(column_in_two_words)(column, rule);
}
void sd::solve_audited_column(const Column<Wide<3>>& column, const AuditedRule<Wide<3>>& rule) {
  HWY_DYNAMIC_DISPATCH(column_in_three_words)(column, rule);
}
void sd::solve_audited_column(const Column<Wide<4>>& column, const AuditedRule<Wide<4>>& rule) {
  HWY_DYNAMIC_DISPATCH(column_in_four_words)(column, rule);
}

}  // namespace freesig
#endif
