#include "freesig/numerics/runtime/words.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <random>
#include <vector>

namespace freesig {
namespace {

/// Every word is as large as it may be. Half of the sums cancel down to their last words.
template <std::size_t N>
void check_dot_products() {
  const Precision precision(2000);
  std::seed_seq seed{N};
  std::mt19937_64 engine(seed);
  const auto draw = [&] {
    Words<N> number;
    double size = std::ldexp(std::uniform_real_distribution<>(1, 2)(engine), -int(engine() % 8));
    for (double& word : number.word) {
      word = engine() % 2 == 0 ? size : -size;
      size *= std::uniform_real_distribution<>(0.9, 1)(engine) * 0x1p-53;
    }
    return number;
  };
  for (std::size_t turn = 0; turn < 600; ++turn) {
    const std::size_t terms = 1 + turn % 36;
    std::vector<Words<N>> a;
    std::vector<Words<N>> b;
    Ball exact;
    Ball magnitudes;
    while (a.size() < terms) {
      a.push_back(draw());
      const bool cancels = a.size() == terms && terms > 1 && turn / 36 % 2 == 0;
      b.push_back(cancels ? Words<N>::nearest(-exact / a.back().exactly()) : draw());
      exact += a.back().exactly() * b.back().exactly();
      magnitudes += abs(a.back().exactly() * b.back().exactly());
    }
    const Ball one_rounding = magnitudes * Ball(words_roundoff(N, terms));
    Words<N> sum;
    WordsAlgebra::dot(sum, a.data(), 1, b.data(), 1, terms);
    EXPECT_TRUE(certainly_less(abs(sum.exactly() - exact), one_rounding * terms)) << turn;
    for (std::size_t k = 1; k < N; ++k) {
      const Ball size = abs(exact) + ldexp(magnitudes, -36);
      EXPECT_TRUE(certainly_less(abs(Ball(sum.word[k])), ldexp(size, -53 * long(k)))) << turn;
    }
    Words<N> total = a[0];
    total += b[0];
    EXPECT_TRUE(
        certainly_less(abs(total.exactly() - a[0].exactly() - b[0].exactly()),
                       (abs(a[0].exactly()) + abs(b[0].exactly())) * Ball(words_roundoff(N, 1))));
  }
}

TEST(Words, SumsAndProductsStayWithinTheirRoundoff) {
  check_dot_products<2>();
  check_dot_products<3>();
  check_dot_products<4>();
}

}  // namespace
}  // namespace freesig
