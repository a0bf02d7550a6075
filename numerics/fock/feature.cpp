#include "freesig/numerics/fock/feature.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "freesig/core/cancellation.hpp"
#include "freesig/numerics/fock/thin_product.hpp"
#include "freesig/numerics/runtime/product.hpp"

namespace freesig::fock {
namespace {

constexpr std::size_t overrun = 8;

/// 0F1(; m + 2; -length^2), which lies in (0, 1]. A weight is length^m / m! times this.
double bessel_factor(double length, double m) {
  double correction = 0;
  double term = 1;
  for (int r = 1; std::abs(term) > 0x1p-60; ++r) {
    term *= -length * length / (r * (r + m + 1));
    correction += term;
  }
  return 1 + correction;
}

}  // namespace

Feature::Feature(std::size_t channels, int level) : starts_(level + 2) {
  std::size_t words = 1;
  for (int m = 0; m <= level; ++m, words *= channels) starts_[m + 1] = starts_[m] + words;
  cancellable_resize(entries_, starts_.back() + overrun);
}

Feature Feature::cut_at(int level) const {
  Feature result(level > 0 ? at_level(1).size() : 1, level);
  std::copy_n(entries_.begin(), words_to(level), result.entries_.begin());
  return result;
}

Profile Feature::profile() const {
  Profile norms(level() + 1);
  for (int m = 0; m <= level(); ++m) norms[m] = std::sqrt(dot_product(at_level(m), at_level(m)));
  return norms;
}

double Feature::dot(const Feature& other) const {
  double sum = 0;
  for (int m = std::min(level(), other.level()); m >= 0; --m) {
    sum += dot_product(at_level(m), other.at_level(m));
  }
  return sum;
}

void Feature::rise_to(const Feature& other) {
  if (other.starts_.size() > starts_.size()) {
    starts_ = other.starts_;
    entries_.resize(other.entries_.size());
  }
}

void Feature::add(double weight, const Feature& other) {
  rise_to(other);
  for (std::size_t k = 0; k < other.entries_.size(); ++k) entries_[k] += weight * other.entries_[k];
}

double word_count(std::size_t channels, int level) {
  double words = 0;
  for (int m = 0; m <= level; ++m) words = words * static_cast<double>(channels) + 1;
  return words;
}

Profile segment_profile(double length, double negligible) {
  Profile weights;
  for (double leading = 1; leading >= negligible;) {
    const auto m = static_cast<double>(weights.size());
    weights.push_back(leading * bessel_factor(length, m));
    leading *= length / (m + 1);
  }
  return weights;
}

Feature segment_feature(std::span<const double> direction, ProfileView weights) {
  Feature feature(direction.size(), static_cast<int>(weights.size()) - 1);
  feature.at_level(0)[0] = weights[0];
  for (int m = 1; m <= feature.level(); ++m) {
    auto out = feature.at_level(m).begin();
    const double ratio = weights[m] / weights[m - 1];
    for (const double prefix : feature.at_level(m - 1)) {
      for (const double letter : direction) *out++ = ratio * prefix * letter;
    }
  }
  return feature;
}

// Level m of the feature is a[m] v^m, where a[m] is a function of |v|^2 whose derivative is
// -a[m + 1] (m + 1) / (m + 2). Horner's rule over the levels gives the derivative of the powers.
void segment_derivative(std::span<const double> direction, double length, const Feature& partner,
                        std::span<double> by_vector) {
  const std::size_t channels = direction.size();
  const int top = partner.level();
  Profile a(top + 2);
  double factorial = 1;
  for (int m = 0; m <= top + 1; factorial *= ++m) a[m] = bessel_factor(length, m) / factorial;
  std::vector<double> v(direction.begin(), direction.end());
  for (double& entry : v) entry *= length;
  const Feature powers = segment_feature(v, Profile(top + 1, 1));

  std::ranges::fill(by_vector, 0);
  std::vector<double> horner(partner.at_level(top).size());
  double by_square = 0;
  for (int m = top; m >= 0; --m) {
    const std::span<const double> words = partner.at_level(m);
    by_square -= a[m + 1] * (m + 1) / (m + 2) * dot_product(words, powers.at_level(m));
    for (std::size_t prefix = 0; m > 0 && prefix < words.size() / channels; ++prefix) {
      double contracted = 0;
      for (std::size_t c = 0; c < channels; ++c) {
        const double entry = horner[prefix * channels + c] + a[m] * words[prefix * channels + c];
        by_vector[c] += powers.at_level(m - 1)[prefix] * entry;
        contracted += entry * v[c];
      }
      horner[prefix] = contracted;
    }
  }
  for (std::size_t c = 0; c < channels; ++c) by_vector[c] += 2 * by_square * v[c];
}

WickMultiplier::WickMultiplier(std::size_t channels) : channels_(channels) {}

Feature WickMultiplier::multiply(const Feature& left, const Feature& right,
                                 const Selection& selection) {
  Feature product(channels_, selection.level);
  // Backwards, the small terms of the high levels are added first, which loses less to rounding.
  std::for_each(selection.kept.rbegin(), selection.kept.rend(),
                [&](Term term) { add_term(product, left, right, term); });
  return product;
}

Feature WickMultiplier::adjoint(const Feature& feature, int level) {
  Feature result(channels_, level);
  for (int m = 0; m <= level; ++m) {
    std::ranges::transform(reversal(m), result.at_level(m).begin(),
                           [words = feature.at_level(m), sign = m % 2 == 0 ? 1.0 : -1.0](
                               std::size_t word) { return sign * words[word]; });
  }
  return result;
}

// product[A, B] += (-1)^k sum over K of left[A, K] right[K reversed, B], where K has k letters.
void WickMultiplier::add_term(Feature& product, const Feature& left, const Feature& right,
                              Term term) {
  const std::span<const std::size_t> reversed = reversal(term.contracted);
  const std::size_t depth = reversed.size();
  const std::size_t rows = left.at_level(term.left).size();
  const std::size_t columns = right.at_level(term.right).size();
  const double* a = left.at_level(term.left + term.contracted).data();
  const double* b = right.at_level(term.contracted + term.right).data();
  double* out = product.at_level(term.left + term.right).data();
  const double sign = term.contracted % 2 == 0 ? 1 : -1;

  if (rows * depth * columns >= 1U << 20U) cancellation_point();

  // The sign and the reversal go into a copy of the smaller factor.
  scratch_.resize(depth * std::min(rows, columns));
  if (rows <= columns) {
    for (std::size_t i = 0; i < rows; ++i) {
      for (std::size_t k = 0; k < depth; ++k) {
        scratch_[i * depth + k] = sign * a[i * depth + reversed[k]];
      }
    }
    a = scratch_.data();
  } else {
    for (std::size_t k = 0; k < depth; ++k) {
      for (std::size_t j = 0; j < columns; ++j) {
        scratch_[k * columns + j] = sign * b[reversed[k] * columns + j];
      }
    }
    b = scratch_.data();
  }
  add_packed_product(rows, columns, depth, a, b, out);
}

std::span<const std::size_t> WickMultiplier::reversal(int length) {
  while (std::ssize(reversals_) <= length) {
    const std::vector<std::size_t>& shorter = reversals_.back();
    std::vector<std::size_t> longer;
    longer.reserve(shorter.size() * channels_);
    for (const std::size_t prefix : shorter) {
      for (std::size_t last = 0; last < channels_; ++last) {
        longer.push_back(last * shorter.size() + prefix);
      }
    }
    reversals_.push_back(std::move(longer));
  }
  return reversals_[length];
}

}  // namespace freesig::fock
