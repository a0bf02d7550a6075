#pragma once

#include <algorithm>
#include <cstddef>
#include <limits>
#include <utility>
#include <vector>

#include "freesig/core/multivariate.hpp"
#include "freesig/core/operators.hpp"

namespace freesig::symbolic {

/// A power series in many variables, by its homogeneous parts up to a degree. As in Series, a
/// constant is known to every degree, and a result to the lower degree of its operands.
class Graded : public FieldOperators<Graded> {
 public:
  Graded(int constant = 0) : parts_{Multivariate(constant)} {}
  static Graded variable(std::size_t index, std::size_t degree) {
    Graded value;
    value.degree_ = degree;
    value.parts_.resize(std::min<std::size_t>(degree + 1, 2), Multivariate::variable(index));
    return value;
  }

  [[nodiscard]] Multivariate part(std::size_t k) const { return k < parts_.size() ? parts_[k] : 0; }

  Graded operator-() const { return *this * -1; }
  Graded& operator+=(const Graded& other) {
    reach(other, std::max(parts_.size(), other.parts_.size()) - 1);
    for (std::size_t k = 0; k < parts_.size(); ++k) {
      parts_[k] += other.part(k);
    }
    return *this;
  }
  Graded& operator-=(const Graded& other) { return *this += -other; }
  Graded& operator*=(const Graded& other) {
    reach(other, parts_.size() + other.parts_.size() - 2);
    for (std::size_t k = parts_.size(); k-- > 0;) {
      parts_[k] = parts_[k] * other.parts_[0] + lower_products(other, k);
    }
    return *this;
  }
  /// The divisor's constant term must not be zero.
  Graded& operator/=(const Graded& other) {
    reach(other, other.parts_.size() == 1 ? parts_.size() - 1 : other.degree_);
    for (std::size_t k = 0; k < parts_.size(); ++k) {
      parts_[k] = (parts_[k] - lower_products(other, k)) / other.parts_[0];
    }
    return *this;
  }

  friend void add_product(Graded& sum, const Graded& a, const Graded& b) { sum += a * b; }
  /// Every divisor in a scheme starts with 1.
  friend void require_divisor(const Graded& /*divisor*/) {}

 private:
  void reach(const Graded& other, std::size_t wanted) {
    degree_ = std::min(degree_, other.degree_);
    parts_.resize(std::min(degree_, wanted) + 1);
  }

  /// Part k of the product, without the term of the other's constant.
  [[nodiscard]] Multivariate lower_products(const Graded& other, std::size_t k) const {
    Multivariate sum;
    for (std::size_t j = 1; j <= k && j < other.parts_.size(); ++j) {
      add_product(sum, parts_[k - j], other.parts_[j]);
    }
    return sum;
  }

  std::vector<Multivariate> parts_;
  std::size_t degree_ = std::numeric_limits<std::size_t>::max();
};

}  // namespace freesig::symbolic
