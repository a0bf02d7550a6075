#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <iosfwd>
#include <string>
#include <vector>

#include "freesig/core/operators.hpp"
#include "freesig/core/rational.hpp"

namespace freesig {

/// A polynomial over the rationals in the variables x1, x2, ..., which are indexed from 0. An index
/// of `max_variables` or more is a LimitError.
class Multivariate : public FieldOperators<Multivariate> {
 public:
  static constexpr std::size_t max_variables = 64;

  struct Monomial {
    Rational coefficient;
    std::array<unsigned long, max_variables> powers;
  };

  Multivariate();
  template <std::integral T>
  Multivariate(T constant) : Multivariate(Rational(constant)) {}
  Multivariate(const Rational& constant);
  Multivariate(const Multivariate& other);
  Multivariate(Multivariate&& other) noexcept;
  Multivariate& operator=(const Multivariate& other);
  Multivariate& operator=(Multivariate&& other) noexcept;
  ~Multivariate();

  static Multivariate variable(std::size_t index);

  [[nodiscard]] std::size_t terms() const;
  /// In lexicographic order, the highest power of x1 first.
  [[nodiscard]] std::vector<Monomial> monomials() const;
  /// The value where every variable is 0.
  [[nodiscard]] Rational constant() const;
  [[nodiscard]] bool is_zero() const { return terms() == 0; }
  [[nodiscard]] Multivariate derivative(std::size_t index) const;
  /// The antiderivative that vanishes where the variable is 0.
  [[nodiscard]] Multivariate integral(std::size_t index) const;
  [[nodiscard]] Multivariate substituted(std::size_t index, const Multivariate& value) const;
  [[nodiscard]] std::string to_string() const;

  Multivariate operator-() const { return 0 - *this; }
  Multivariate& operator+=(const Multivariate& other);
  Multivariate& operator-=(const Multivariate& other);
  Multivariate& operator*=(const Multivariate& other);
  /// Exact division: a remainder, or a zero divisor, is an InputError.
  Multivariate& operator/=(const Multivariate& other);
  friend bool operator==(const Multivariate& a, const Multivariate& b) { return (a - b).is_zero(); }

 private:
  // FLINT's fmpq_mpoly_struct.
  alignas(void*) std::array<std::byte, 56> storage_{};
};

void add_product(Multivariate& sum, const Multivariate& a, const Multivariate& b);
std::ostream& operator<<(std::ostream& out, const Multivariate& value);

}  // namespace freesig
