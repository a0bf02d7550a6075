// Chen's product. With the levels laid end to end, the word u v lies at index(u) d^|v| + index(v),
// so each level of the right factor adds one outer product with the whole of the left one.
#include <algorithm>
#include <array>
#include <cstdint>

#include "freesig/core/cancellation.hpp"
#include "freesig/numerics/chen/algebra.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "freesig/numerics/chen/join_simd.cpp"
#include <hwy/foreach_target.h>

#include "freesig/numerics/runtime/vector_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace freesig::chen::HWY_NAMESPACE {

using namespace freesig::HWY_NAMESPACE;  // NOLINT(google-build-using-namespace)

/// Rows up to this length are taken `width` at a time, as one stretch of whole vectors.
constexpr std::size_t longest_short_row = 36;

/// For each such length, the row of each entry of a stretch.
constexpr auto rows_of_a_stretch = [] {
  std::array<std::array<std::int64_t, longest_short_row * width>, longest_short_row + 1> rows{};
  for (std::size_t length = 1; length <= longest_short_row; ++length) {
    for (std::size_t k = 0; k < length * width; ++k) {
      rows[length][k] = static_cast<std::int64_t>(k / length);
    }
  }
  return rows;
}();

HWY_INLINE void add_outer(double* sum, std::span<const double> left,
                          std::span<const double> right) {
  const std::size_t length = right.size();
  std::size_t row = 0;
  if (length <= longest_short_row && left.size() >= 2 * width) {
    const std::int64_t* const rows = rows_of_a_stretch[length].data();
    std::array<double, longest_short_row * width> repeated;
    for (std::size_t k = 0; k < length * width; ++k) repeated[k] = right[k - rows[k] * length];
    for (; row + width <= left.size(); row += width) {
      const Vector factors = load(&left[row]);
      for (std::size_t k = 0; k < length * width; k += width) {
        const Vector spread = hn::TableLookupLanes(factors, hn::SetTableIndices(Tag(), rows + k));
        double* const place = sum + row * length + k;
        store(hn::MulAdd(spread, load(&repeated[k]), load(place)), place);
      }
    }
  }
  for (; row < left.size(); ++row)
    add_multiple(sum + row * length, left[row], right.data(), length);
}

/// Calls visit(level of the right factor, words of the left one that meet it, start in the
/// product).
template <class Visit>
HWY_INLINE void for_each_outer(const Feature& product, const Feature& left, const Feature& right,
                               const Visit& visit) {
  for (int j = std::min(product.level(), right.level()); j >= 0; --j) {
    if (product.entries().size() >= 1U << 16U) cancellation_point();
    visit(j, left.words_to(std::min(left.level(), product.level() - j)), product.words_to(j - 1));
  }
}

void join(Feature& sum, const Feature& left, const Feature& right) {
  for_each_outer(sum, left, right, [&](int j, std::size_t words, std::size_t start) {
    add_outer(&sum.entries()[start], left.entries().first(words), right.at_level(j));
  });
}

void join_back(const Feature& partner, const Feature& left, const Feature& right, Feature& by_left,
               Feature& by_right) {
  for_each_outer(partner, left, right, [&](int j, std::size_t words, std::size_t start) {
    const double* row = &partner.entries()[start];
    const std::span<const double> factors = right.at_level(j);
    double* const by_words = by_left.entries().data();
    double* const by_factors = by_right.at_level(j).data();
    if (j == 0) return add_multiple(by_words, factors[0], row, words);
    for (std::size_t k = 0; k < words; ++k, row += factors.size()) {
      by_words[k] += dot_of(row, factors.data(), factors.size());
      add_multiple(by_factors, left.entries()[k], row, factors.size());
    }
  });
}

}  // namespace freesig::chen::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace freesig::chen {

HWY_EXPORT(join);
HWY_EXPORT(join_back);

void add_joined(Feature& sum, const Feature& left, const Feature& right) {
  HWY_DYNAMIC_DISPATCH(join)(sum, left, right);
}

void differentiate_join(const Feature& partner, const Feature& left, const Feature& right,
                        Feature& by_left, Feature& by_right) {
  HWY_DYNAMIC_DISPATCH(join_back)(partner, left, right, by_left, by_right);
}

}  // namespace freesig::chen
#endif
