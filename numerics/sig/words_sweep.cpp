#include "freesig/numerics/sig/words_sweep.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "freesig/numerics/runtime/divide_up.hpp"
#include "freesig/numerics/runtime/tuning.hpp"

namespace freesig::sig {
namespace {

/// So many more bits than the words hold that a ball's radius is lost in their rounding.
constexpr long bits_behind(std::size_t words) { return 64 * static_cast<long>(words + 1); }

template <std::size_t N>
std::vector<Words<N>> word_factorials() {
  const Precision precision(bits_behind(N));
  std::vector<Words<N>> inverses;
  for (Ball inverse = 1; inverses.size() < 64; inverse /= inverses.size()) {
    inverses.push_back(Words<N>::nearest(inverse));
  }
  return inverses;
}

}  // namespace

template <std::size_t N>
WordsPath<N>::WordsPath(const CutPath& path, ExactSteps steps)
    : cut(&path),
      exact(std::move(steps)),
      pieces(path.size(), exact.is_linear() ? exact.channels() : 1) {
  const Precision precision(bits_behind(N));
  for (std::size_t k = 0; k < path.size(); ++k) {
    const auto [step, fraction] = path.pieces[k];
    const long count = std::lround(1 / fraction);
    for (std::size_t c = 0; c < pieces.columns(); ++c) {
      pieces(k, c) =
          Words<N>::nearest((exact.is_linear() ? Ball(exact.increments()(step, c)) : 1) / count);
    }
  }
}

template <std::size_t N>
WordsPair<N>::WordsPair(const WordsPath<N>& x, const WordsPath<N>& y, const Control& control)
    : x_(x), y_(y) {
  if (x.exact.is_linear()) {
    return;
  }
  const Precision precision(bits_behind(N));
  const Matrix<Ball> products = ball_inner_products(x.exact, y.exact, control);
  // Relative to the shortest lengths that a bound allows for, this is below one rounding.
  const Ball widest = ldexp(Ball(1), -53 * static_cast<long>(N) - 30);
  lifted_ = {products.rows(), products.columns()};
  std::ranges::transform(products.entries(), lifted_.data(), [&](const Ball& product) {
    return certainly_less(product.radius(), widest) ? Words<N>::nearest(product)
                                                    : Words<N>{HUGE_VAL};
  });
}

template <std::size_t N>
Words<N> WordsPair<N>::kernel(std::size_t degree, const Control& control) const {
  static const auto* const inverse_factorial = new std::vector(word_factorials<N>());
  const std::size_t columns = y_.pieces.rows();
  WordsGrid<N> grid{*this, degree, *inverse_factorial, std::vector<Words<N>>(columns * degree),
                    Wavefront(divide_up(x_.pieces.rows(), strip_rows()))};
  const bool is_shared =
      static_cast<double>(x_.pieces.rows() * columns) * 32 >= tuning::fewest_shared_cells;
  grid.front.run({is_shared ? control.threads : 1, control.progress},
                 [&](std::size_t strip, unsigned /*worker*/) { cross_strip(grid, strip); });
  Words<N> kernel{1};
  for (std::size_t j = 0; j < columns; ++j) {
    Words<N> column;
    WordsAlgebra::dot(column, &grid.below[j * degree], 1, &grid.inverse_factorial[1], 1, degree);
    kernel += column;
  }
  return kernel;
}

template struct WordsPath<2>;
template struct WordsPath<3>;
template struct WordsPath<4>;
template class WordsPair<2>;
template class WordsPair<3>;
template class WordsPair<4>;

}  // namespace freesig::sig
