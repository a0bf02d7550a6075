#pragma once

#include <array>
#include <cstddef>

#include "freesig/numerics/fock/feature.hpp"

namespace freesig::chen {

/// The norm of each level of a tensor, or a bound on it.
struct LevelNorms {
  static constexpr int count = 32;

  std::array<double, count> at{};
  /// The sum of all the higher ones.
  double rest = 0;

  static LevelNorms of(const fock::Feature& tensor);
  /// Bounds any path of this length.
  static LevelNorms of_length(double length);

  LevelNorms& operator+=(const LevelNorms& other);
  friend LevelNorms operator+(LevelNorms a, const LevelNorms& b) { return a += b; }
  friend LevelNorms operator*(double factor, LevelNorms norms);
  /// Bounds Chen's product. It is quicker if the first factor has few levels.
  friend LevelNorms operator*(const LevelNorms& a, const LevelNorms& b);
  void raise_to(const LevelNorms& other);

  /// Bounds the dot product of two tensors.
  [[nodiscard]] double dot(const LevelNorms& other) const;
  [[nodiscard]] LevelNorms above(int level) const;
  [[nodiscard]] LevelNorms up_to(int level) const;
  /// Of the tensor with one more letter.
  [[nodiscard]] LevelNorms lifted() const;
  /// The lowest level above which the dot product is within the allowance, or else `count`.
  [[nodiscard]] int level_for(const LevelNorms& other, double allowance) const;
};

}  // namespace freesig::chen
