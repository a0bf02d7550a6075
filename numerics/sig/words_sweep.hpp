#pragma once

#include <array>
#include <cstddef>
#include <vector>

#include "freesig/core/parallel.hpp"
#include "freesig/numerics/runtime/words.hpp"
#include "freesig/numerics/sig/cut_sweep.hpp"
#include "freesig/numerics/sig/plan.hpp"

// The sweep in numbers of N doubles, for N from 2 to 4.
namespace freesig::sig {

/// A cut path, each number rounded once.
template <std::size_t N>
struct WordsPath {
  const CutPath* cut = nullptr;
  ExactSteps exact;
  /// Of each piece: its increment or, under a lift, its share of its step. One piece a row.
  Matrix<Words<N>> pieces;

  WordsPath() = default;
  WordsPath(const CutPath& path, ExactSteps steps);
};

template <std::size_t N>
class WordsPair {
 public:
  WordsPair(const WordsPath<N>& x, const WordsPath<N>& y, const Control& control = {1});

  [[nodiscard]] const WordsPath<N>& x() const { return x_; }
  [[nodiscard]] const WordsPath<N>& y() const { return y_; }
  /// Under a lift, the inner products of the steps. Otherwise it is empty.
  [[nodiscard]] const Matrix<Words<N>>& lifted() const { return lifted_; }
  /// The cut kernel, read from the top edge. Neither path may be empty.
  [[nodiscard]] Words<N> kernel(std::size_t degree, const Control& control) const;

 private:
  const WordsPath<N>& x_;
  const WordsPath<N>& y_;
  Matrix<Words<N>> lifted_;
};

/// What the vector code needs to cross some strips of rows.
template <std::size_t N>
struct WordsGrid {
  const WordsPair<N>& pair;
  std::size_t degree;
  std::vector<Words<N>> inverse_factorial;
  /// `degree` entries for each column.
  std::vector<Words<N>> below;
  Wavefront front;
};

/// The rows that a vector takes at once.
[[nodiscard]] std::size_t strip_rows();
void cross_strip(WordsGrid<2>& grid, std::size_t strip);
void cross_strip(WordsGrid<3>& grid, std::size_t strip);
void cross_strip(WordsGrid<4>& grid, std::size_t strip);

using Twofold = Words<2>;

inline constexpr std::array<std::size_t, 10> twofold_degrees = {4,  6,  8,  10, 12,
                                                                14, 16, 20, 24, 32};

/// The inner product of piece i of x and piece j of y.
[[nodiscard]] Twofold piece_product(const WordsPair<2>& pair, std::size_t i, std::size_t j);

/// The cells of a CutSweep in two words, with a fused multiply-add where the processor has one.
struct TwofoldCells {
  static void cross(const Twofold& g, std::size_t p, std::size_t q, Twofold* left, Twofold* below,
                    const Twofold* inverse_factorial, const CellScratch<Twofold>& scratch);
  static Twofold cross_back(const Twofold& g, std::size_t p, std::size_t q, const Twofold* left,
                            const Twofold* below, const Twofold* inverse_factorial,
                            const CellScratch<Twofold>& scratch, Twofold* right, Twofold* up);
  static Twofold reciprocal(std::size_t k) { return Twofold::nearest(1 / Ball(k)); }
  static double bytes() { return sizeof(Twofold); }
};

}  // namespace freesig::sig
