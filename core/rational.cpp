#include "freesig/core/rational.hpp"

#include <mpfr.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <ostream>

#include "freesig/core/arithmetic_guard.hpp"
#include "freesig/core/flint.hpp"
#include "freesig/core/multiprecision.hpp"

namespace freesig {
namespace {

std::size_t words_of(const Rational& x) {
  return mpz_size(mpq_numref(raw(x))) + mpz_size(mpq_denref(raw(x)));
}

}  // namespace

mpq_ptr raw(Rational& x) { return inner(x).backend().data(); }
mpq_srcptr raw(const Rational& x) { return inner(x).backend().data(); }

Rational::Rational() { new (storage_.data()) mpq_rational(); }
Rational::Rational(const Integer& value) {
  guard_arithmetic(mpz_size(raw(value)));
  new (storage_.data()) mpq_rational(inner(value));
}
Rational::Rational(const Rational& other) {
  guard_arithmetic(words_of(other));
  new (storage_.data()) mpq_rational(inner(other));
}
Rational::Rational(Rational&& other) noexcept : Rational() { inner(*this).swap(inner(other)); }
Rational::~Rational() { inner(*this).~mpq_rational(); }

Rational::Rational(const Integer& numerator, const Integer& denominator) {
  guard_arithmetic();
  new (storage_.data()) mpq_rational(inner(numerator), inner_divisor(denominator));
}

Rational& Rational::operator=(const Rational& other) {
  inner(*this) = inner(other);
  return *this;
}

Rational& Rational::operator=(Rational&& other) noexcept {
  inner(*this).swap(inner(other));
  return *this;
}

Rational Rational::from_double(double value) {
  guard_arithmetic(1);
  if (!std::isfinite(value)) {
    throw InputError("NaN or infinity where a finite number is needed");
  }
  Rational result;
  inner(result) = value;
  return result;
}

Integer Rational::numerator() const {
  Integer result;
  mpq_get_num(raw(result), raw(*this));
  return result;
}

Integer Rational::denominator() const {
  Integer result;
  mpq_get_den(raw(result), raw(*this));
  return result;
}

int Rational::sign() const { return inner(*this).sign(); }
int Rational::compare(const Rational& other) const { return inner(*this).compare(inner(other)); }
std::string Rational::to_string() const {
  guard_arithmetic();
  return inner(*this).str();
}

double Rational::to_double() const {
  guard_arithmetic(words_of(*this));
  constexpr int double_bits = std::numeric_limits<double>::digits;
  const mpz_srcptr top = mpq_numref(raw(*this));
  const mpz_srcptr bottom = mpq_denref(raw(*this));
  if (std::max(mpz_sizeinbase(top, 2), mpz_sizeinbase(bottom, 2)) <= double_bits) {
    return mpz_get_d(top) / mpz_get_d(bottom);
  }
  // Rounding to odd at a higher precision makes the second rounding correct, subnormals included.
  MPFR_DECL_INIT(odd, 64);
  const bool inexact = mpfr_set_q(odd, raw(*this), MPFR_RNDZ) != 0;
  if (inexact && mpfr_min_prec(odd) < 64) {
    (sign() > 0 ? mpfr_nextabove : mpfr_nextbelow)(odd);
  }
  return mpfr_get_d(odd, MPFR_RNDN);
}

Rational Rational::operator-() const {
  Rational result;
  inner(result) = -inner(*this);
  return result;
}

Rational& Rational::operator+=(const Rational& other) {
  guard_arithmetic(words_of(*this) + words_of(other));
  inner(*this) += inner(other);
  return *this;
}

Rational& Rational::operator-=(const Rational& other) {
  guard_arithmetic(words_of(*this) + words_of(other));
  inner(*this) -= inner(other);
  return *this;
}

Rational& Rational::operator*=(const Rational& other) {
  guard_arithmetic(words_of(*this) + words_of(other));
  inner(*this) *= inner(other);
  return *this;
}

Rational& Rational::operator/=(const Rational& other) {
  guard_arithmetic(words_of(*this) + words_of(other));
  inner(*this) /= inner_divisor(other);
  return *this;
}

Rational abs(const Rational& value) { return value.sign() < 0 ? -value : value; }

Rational pow(const Rational& base, long exponent) {
  const long size = std::abs(exponent);
  const Integer top = pow(base.numerator(), size);
  const Integer bottom = pow(base.denominator(), size);
  return exponent < 0 ? Rational(bottom, top) : Rational(top, bottom);
}

Integer floor(const Rational& value) {
  Integer result;
  mpz_fdiv_q(raw(result), mpq_numref(raw(value)), mpq_denref(raw(value)));
  return result;
}

Integer ceil(const Rational& value) { return -floor(-value); }

void add_product(Rational& sum, const Rational& a, const Rational& b) {
  add_dot(sum, &a, 0, &b, 0, 1);
}

void add_dot(Rational& sum, const Rational* a, std::ptrdiff_t stride_a, const Rational* b,
             std::ptrdiff_t stride_b, std::size_t count) {
  mpq_rational product;
  for (std::ptrdiff_t i = 0; i < static_cast<std::ptrdiff_t>(count); ++i) {
    if (!a[i * stride_a].is_zero() && !b[i * stride_b].is_zero()) {
      guard_arithmetic(words_of(sum) + words_of(a[i * stride_a]) + words_of(b[i * stride_b]));
      product = inner(a[i * stride_a]) * inner(b[i * stride_b]);
      inner(sum) += product;
    }
  }
}

std::ostream& operator<<(std::ostream& out, const Rational& value) {
  return out << value.to_string();
}

}  // namespace freesig
