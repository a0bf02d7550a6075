#include <algorithm>
#include <cmath>

#include "freesig/numerics/chen/level_norms.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "freesig/numerics/chen/level_norms_simd.cpp"
#include <hwy/foreach_target.h>

#include "freesig/numerics/runtime/vector_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace freesig::chen::HWY_NAMESPACE {

using namespace freesig::HWY_NAMESPACE;  // NOLINT(google-build-using-namespace)

void convolve(const LevelNorms& a, const LevelNorms& b, LevelNorms& product) {
  constexpr std::size_t count = LevelNorms::count;
  constexpr std::size_t vectors = count / width;
  double padded[3 * count] = {};
  Vector sums[2 * vectors];
  Vector a_total = broadcast(0);
  Vector b_total = broadcast(0);
  for (std::size_t n = 0; n < vectors; ++n) {
    store(load(&b.at[n * width]), padded + count + n * width);
    a_total = hn::Add(a_total, load(&a.at[n * width]));
    b_total = hn::Add(b_total, load(&b.at[n * width]));
    sums[n] = sums[vectors + n] = broadcast(0);
  }
  std::size_t used = count;
  while (used > 0 && a.at[used - 1] == 0) --used;
  for (std::size_t m = 0; m < used; ++m) {
    for (std::size_t n = 0; n < 2 * vectors; ++n) {
      sums[n] = hn::MulAdd(broadcast(a.at[m]), load(padded + count + n * width - m), sums[n]);
    }
  }
  Vector beyond = broadcast(0);
  for (std::size_t n = 0; n < vectors; ++n) {
    store(sums[n], &product.at[n * width]);
    beyond = hn::Add(beyond, sums[vectors + n]);
  }
  product.rest = sum_of(beyond) + a.rest * (sum_of(b_total) + b.rest) + sum_of(a_total) * b.rest;
}

void measure(const fock::Feature& tensor, LevelNorms& norms) {
  for (int m = 0; m <= tensor.level(); ++m) {
    const std::span<const double> words = tensor.at_level(m);
    norms.at[m] = std::sqrt(dot_of(words.data(), words.data(), words.size()));
  }
}

double bound_dot(const LevelNorms& a, const LevelNorms& b) {
  return dot_of(a.at.data(), b.at.data(), LevelNorms::count) + a.rest * b.rest;
}

}  // namespace freesig::chen::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace freesig::chen {

HWY_EXPORT(convolve);
HWY_EXPORT(measure);
HWY_EXPORT(bound_dot);

LevelNorms LevelNorms::of(const fock::Feature& tensor) {
  LevelNorms norms;
  HWY_DYNAMIC_DISPATCH(measure)(tensor, norms);
  return norms;
}

LevelNorms LevelNorms::of_length(double length) {
  // Subnormal numbers are slow, and a bound may always be raised.
  constexpr double least = 1e-100;
  constexpr auto inverses = [] {
    std::array<double, count> table{};
    for (int m = 0; m < count; ++m) table[m] = 1.0 / (m + 1);
    return table;
  }();
  LevelNorms norms;
  double term = 1;
  for (int m = 0; m < count; ++m) {
    norms.at[m] = std::max(term, least);
    term *= term < least ? 0 : length * inverses[m];
  }
  norms.rest = std::max(term, least) * (2 * length <= count ? 2 : std::exp(length));
  return norms;
}

LevelNorms& LevelNorms::operator+=(const LevelNorms& other) {
  for (int m = 0; m < count; ++m) at[m] += other.at[m];
  rest += other.rest;
  return *this;
}

LevelNorms operator*(double factor, LevelNorms norms) {
  for (double& norm : norms.at) norm *= factor;
  norms.rest *= factor;
  return norms;
}

LevelNorms operator*(const LevelNorms& a, const LevelNorms& b) {
  LevelNorms product;
  HWY_DYNAMIC_DISPATCH(convolve)(a, b, product);
  return product;
}

void LevelNorms::raise_to(const LevelNorms& other) {
  for (int m = 0; m < count; ++m) at[m] = std::max(at[m], other.at[m]);
  rest = std::max(rest, other.rest);
}

double LevelNorms::dot(const LevelNorms& other) const {
  return HWY_DYNAMIC_DISPATCH(bound_dot)(*this, other);
}

LevelNorms LevelNorms::above(int level) const {
  LevelNorms part = *this;
  std::fill_n(part.at.begin(), std::min(level + 1, count), 0);
  return part;
}

LevelNorms LevelNorms::up_to(int level) const {
  LevelNorms part{.rest = level < count ? 0 : rest};
  std::copy_n(at.begin(), std::min(level + 1, count), part.at.begin());
  return part;
}

LevelNorms LevelNorms::lifted() const {
  LevelNorms higher{.rest = rest + at.back()};
  std::copy_n(at.begin(), count - 1, higher.at.begin() + 1);
  return higher;
}

int LevelNorms::level_for(const LevelNorms& other, double allowance) const {
  double dropped = rest * other.rest;
  int level = count;
  for (; level > 0 && dropped <= allowance; dropped += at[level] * other.at[level]) --level;
  return level;
}

}  // namespace freesig::chen
#endif
