// Chen's product, whose level m is the sum over j of left[m - j] (x) right[j].
#include <algorithm>
#include <cstdint>
#include <vector>

#include "freesig/core/cancellation.hpp"
#include "freesig/numerics/chen/algebra.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "freesig/numerics/chen/join_simd.cpp"
#include <hwy/foreach_target.h>

#include "freesig/numerics/runtime/vector_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace freesig::chen::HWY_NAMESPACE {

using namespace freesig::HWY_NAMESPACE;  // NOLINT(google-build-using-namespace)

/// The product is made in blocks of the words that share all but their last few letters, so that
/// each vector is stored once. A term with at least that many letters from the right is a number
/// times a stretch of the right factor. The others spread a few entries of the left one.
class Joiner {
 public:
  explicit Joiner(std::size_t channels) : channels_(channels) {
    for (; channels > 1 && block_ < 32; ++letters_) block_ *= channels;
    stride_ = (block_ + width - 1) / width * width;
    repeated_.resize(letters_ * stride_);
    for (std::size_t j = 0, length = 1; j < letters_; ++j, length *= channels) {
      for (std::size_t k = 0; k < stride_; ++k) {
        starts_.push_back(k / width * width / length);
        lanes_.push_back(static_cast<std::int64_t>(k / length - starts_.back()));
        places_.push_back(k % length);
      }
    }
  }

  [[nodiscard]] std::size_t channels() const { return channels_; }

  void join(Feature& product, const Feature& left, const Feature& right) {
    for (int j = 0; j < static_cast<int>(letters_) && j <= right.level(); ++j) {
      const double* const entries = right.at_level(j).data();
      for (std::size_t k = j * stride_; k < (j + 1) * stride_; ++k)
        repeated_[k] = entries[places_[k]];
    }
    for (int m = 0; m <= product.level(); ++m) {
      spread_.clear();
      stretched_.clear();
      for (int j = std::max(0, m - left.level()); j <= std::min(m, right.level()); ++j) {
        const std::span<const double> a = left.at_level(m - j);
        const std::span<const double> b = right.at_level(j);
        if (j < static_cast<int>(letters_)) {
          spread_.push_back({a.data(), block_ / b.size(), j * stride_});
        } else {
          stretched_.push_back({a.data(), b.data(), b.data(), b.data() + b.size()});
        }
      }
      fill(product.at_level(m));
    }
  }

 private:
  struct Spread {
    const double* left;
    std::size_t pace;
    std::size_t table;
  };
  struct Stretched {
    const double* left;
    const double* right;
    const double* begin;
    const double* end;
  };

  template <std::size_t Count>
  HWY_INLINE void fill_vectors(double* block, std::size_t k, std::size_t size) const {
    for (; k + (Count - 1) * width < size; k += Count * width) {
      Vector sums[Count];
      for (Vector& sum : sums) sum = broadcast(0);
      for (const Spread& term : spread_) {
        for (std::size_t n = 0, at = term.table + k; n < Count; ++n, at += width) {
          const Vector left = hn::TableLookupLanes(load(term.left + starts_[at]),
                                                   hn::SetTableIndices(Tag(), &lanes_[at]));
          sums[n] = hn::MulAdd(left, load(&repeated_[at]), sums[n]);
        }
      }
      for (const Stretched& term : stretched_) {
        for (std::size_t n = 0; n < Count; ++n) {
          sums[n] = hn::MulAdd(broadcast(*term.left), load(term.right + k + n * width), sums[n]);
        }
      }
      for (std::size_t n = 0; n < Count; ++n) {
        store_some(sums[n], block + k + n * width, std::min(width, size - k - n * width));
      }
    }
    if constexpr (Count > 1) fill_vectors<Count - 1>(block, k, size);
  }

  void fill(std::span<double> level) {
    const std::size_t size = std::min(block_, level.size());
    for (std::size_t first = 0, blocks = 1; first < level.size(); first += size, ++blocks) {
      if (blocks % 4096 == 0) cancellation_point();
      fill_vectors<4>(&level[first], 0, size);
      for (Spread& term : spread_) term.left += term.pace;
      for (Stretched& term : stretched_) {
        const bool wraps = (term.right += size) == term.end;
        term.right = wraps ? term.begin : term.right;
        term.left += wraps ? 1 : 0;
      }
    }
  }

  std::size_t channels_;
  std::size_t letters_ = 0;
  std::size_t block_ = 1;
  std::size_t stride_;
  /// For each short term and each word of a block: where its vector's entries of the left factor
  /// start, which of them is the word's, the word's place in the right factor, and the entry there.
  std::vector<std::size_t> starts_;
  std::vector<std::int64_t> lanes_;
  std::vector<std::size_t> places_;
  std::vector<double> repeated_;
  std::vector<Spread> spread_;
  std::vector<Stretched> stretched_;
};

void join(Feature& product, const Feature& left, const Feature& right) {
  const std::size_t channels = product.level() > 0 ? product.at_level(1).size() : 1;
  thread_local Joiner joiner(channels);
  if (joiner.channels() != channels) joiner = Joiner(channels);
  joiner.join(product, left, right);
}

// With the levels laid end to end, the word u v lies at index(u) d^|v| + index(v). So each level of
// the right factor makes one outer product with the whole of the left one.
void join_back(const Feature& partner, const Feature& left, const Feature& right, Feature& by_left,
               Feature& by_right) {
  for (int j = std::min(partner.level(), right.level()); j >= 0; --j) {
    cancellation_point();
    const std::size_t words = left.words_to(std::min(left.level(), partner.level() - j));
    const double* row = &partner.entries()[partner.words_to(j - 1)];
    const std::span<const double> factors = right.at_level(j);
    double* const by_words = by_left.entries().data();
    double* const by_factors = by_right.at_level(j).data();
    if (j == 0) return add_multiple(by_words, factors[0], row, words);
    for (std::size_t k = 0; k < words; ++k, row += factors.size()) {
      by_words[k] += dot_of(row, factors.data(), factors.size());
      add_multiple(by_factors, left.entries()[k], row, factors.size());
    }
  }
}

}  // namespace freesig::chen::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace freesig::chen {

HWY_EXPORT(join);
HWY_EXPORT(join_back);

void set_to_joined(Feature& product, const Feature& left, const Feature& right) {
  HWY_DYNAMIC_DISPATCH(join)(product, left, right);
}

void differentiate_join(const Feature& partner, const Feature& left, const Feature& right,
                        Feature& by_left, Feature& by_right) {
  HWY_DYNAMIC_DISPATCH(join_back)(partner, left, right, by_left, by_right);
}

}  // namespace freesig::chen
#endif
