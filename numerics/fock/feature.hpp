#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "freesig/numerics/fock/profile.hpp"

namespace freesig::fock {

/// A path's unitary, written as the sum over words w of i^|w| c[w] times the Wick product of w and
/// cut at a level. The real numbers c are the feature: the kernel is their dot product.
class Feature {
 public:
  Feature() = default;
  /// All zero.
  Feature(std::size_t channels, int level);

  [[nodiscard]] int level() const { return static_cast<int>(starts_.size()) - 2; }
  /// The coefficients of the words of length m, in lexicographic order.
  [[nodiscard]] std::span<const double> at_level(int m) const {
    return {entries_.data() + starts_[m], starts_[m + 1] - starts_[m]};
  }
  [[nodiscard]] std::span<double> at_level(int m) {
    return {entries_.data() + starts_[m], starts_[m + 1] - starts_[m]};
  }
  /// All the levels, end to end. A vector's worth of zeros follows, for loads that overrun.
  [[nodiscard]] std::span<const double> entries() const {
    return {entries_.data(), starts_.back()};
  }
  [[nodiscard]] std::span<double> entries() { return {entries_.data(), starts_.back()}; }
  /// The number of words of at most this length, which may be -1.
  [[nodiscard]] std::size_t words_to(int m) const { return starts_[m + 1]; }
  /// The level is at most its own.
  [[nodiscard]] Feature cut_at(int level) const;
  [[nodiscard]] Profile profile() const;
  [[nodiscard]] double dot(const Feature& other) const;
  /// Pads with zeros to the level of a feature in as many channels, if that is higher.
  void rise_to(const Feature& other);
  void add(double weight, const Feature& other);

 private:
  std::vector<std::size_t> starts_{0};
  std::vector<double> entries_;
};

/// The words of at most this length.
[[nodiscard]] double word_count(std::size_t channels, int level);

/// The longest segment whose weights keep their accuracy. Longer steps are cut.
inline constexpr double longest_segment = 1.5;

/// (m + 1) J_{m+1}(2 length) / length, which is positive, for each m until it is below
/// `negligible`.
Profile segment_profile(double length, double negligible);

/// The feature of a segment along the unit vector `direction`, to the last level of `weights`.
Feature segment_feature(std::span<const double> direction, ProfileView weights);

/// Sets `by_vector` to the derivative of a segment's dot product with `partner`, by the segment's
/// vector. At length 0 the direction may be zero.
void segment_derivative(std::span<const double> direction, double length, const Feature& partner,
                        std::span<double> by_vector);

/// Multiplies features by Wick's rule. It keeps scratch space, so each thread needs its own.
class WickMultiplier {
 public:
  explicit WickMultiplier(std::size_t channels);

  [[nodiscard]] std::size_t channels() const { return channels_; }
  /// The feature of the two paths joined, summed over the selected terms only.
  Feature multiply(const Feature& left, const Feature& right, const Selection& selection);
  /// The feature of the path run backwards, cut at a level.
  Feature adjoint(const Feature& feature, int level);

 private:
  void add_term(Feature& product, const Feature& left, const Feature& right, Term term);
  /// For each word of this length, the index of its reversal.
  std::span<const std::size_t> reversal(int length);

  std::size_t channels_;
  std::vector<std::vector<std::size_t>> reversals_{{0}};
  std::vector<double> scratch_;
};

}  // namespace freesig::fock
