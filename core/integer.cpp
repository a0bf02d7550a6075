#include "freesig/core/integer.hpp"

#include <ostream>

#include "freesig/core/arithmetic_guard.hpp"
#include "freesig/core/flint.hpp"
#include "freesig/core/multiprecision.hpp"

namespace freesig {

mpz_ptr raw(Integer& x) { return inner(x).backend().data(); }
mpz_srcptr raw(const Integer& x) { return inner(x).backend().data(); }

Integer::Integer() { new (storage_.data()) mpz_int(); }
Integer::Integer(const Integer& other) { new (storage_.data()) mpz_int(inner(other)); }
Integer::Integer(Integer&& other) noexcept : Integer() { inner(*this).swap(inner(other)); }
Integer::~Integer() { inner(*this).~mpz_int(); }

Integer& Integer::operator=(const Integer& other) {
  inner(*this) = inner(other);
  return *this;
}

Integer& Integer::operator=(Integer&& other) noexcept {
  inner(*this).swap(inner(other));
  return *this;
}

void Integer::assign(long value) { inner(*this) = value; }
void Integer::assign(unsigned long value) { inner(*this) = value; }

Integer Integer::parse(std::string_view text) {
  const bool negative = text.starts_with('-');
  const std::string digits(text.substr(negative || text.starts_with('+') ? 1 : 0));
  if (digits.empty() || digits.find_first_not_of("0123456789") != std::string::npos) {
    throw InputError("'" + std::string(text) + "' is not an integer");
  }
  Integer result;
  mpz_set_str(raw(result), digits.c_str(), 10);  // Boost would read a leading 0 as octal.
  return negative ? -result : result;
}

int Integer::sign() const { return inner(*this).sign(); }
int Integer::compare(const Integer& other) const { return inner(*this).compare(inner(other)); }
std::size_t Integer::bit_length() const { return is_zero() ? 0 : mpz_sizeinbase(raw(*this), 2); }
double Integer::to_double() const { return Rational(*this).to_double(); }
std::string Integer::to_string() const {
  guard_arithmetic();
  return inner(*this).str();
}

long Integer::to_long() const {
  if (mpz_fits_slong_p(raw(*this)) == 0) {
    throw LimitError("an integer of " + std::to_string(bit_length()) + " bits is too large here");
  }
  return inner(*this).convert_to<long>();
}

Integer Integer::operator-() const {
  Integer result;
  inner(result) = -inner(*this);
  return result;
}

Integer& Integer::operator+=(const Integer& other) {
  guard_arithmetic(mpz_size(raw(*this)) + mpz_size(raw(other)));
  inner(*this) += inner(other);
  return *this;
}

Integer& Integer::operator-=(const Integer& other) {
  inner(*this) -= inner(other);
  return *this;
}

Integer& Integer::operator*=(const Integer& other) {
  guard_arithmetic(mpz_size(raw(*this)) + mpz_size(raw(other)));
  inner(*this) *= inner(other);
  return *this;
}

Integer& Integer::operator/=(const Integer& other) {
  guard_arithmetic(mpz_size(raw(*this)) + mpz_size(raw(other)));
  inner(*this) /= inner_divisor(other);
  return *this;
}

Integer& Integer::operator%=(const Integer& other) {
  inner(*this) %= inner_divisor(other);
  return *this;
}

Integer abs(const Integer& value) { return value.sign() < 0 ? -value : value; }

Integer pow(const Integer& base, long exponent) {
  guard_arithmetic();
  if (exponent < 0) {
    throw InputError("a negative power of an integer is not an integer");
  }
  Integer result;
  mpz_pow_ui(raw(result), raw(base), exponent);
  return result;
}

Integer gcd(const Integer& a, const Integer& b) {
  Integer result;
  inner(result) = gcd(inner(a), inner(b));
  return result;
}

Integer lcm(const Integer& a, const Integer& b) {
  Integer result;
  inner(result) = lcm(inner(a), inner(b));
  return result;
}

Integer factorial(unsigned long n) {
  guard_arithmetic();
  Integer result;
  mpz_fac_ui(raw(result), n);
  return result;
}

Integer binomial(unsigned long n, unsigned long k) {
  guard_arithmetic();
  Integer result;
  mpz_bin_uiui(raw(result), n, k);
  return result;
}

void add_product(Integer& sum, const Integer& a, const Integer& b) {
  mpz_addmul(raw(sum), raw(a), raw(b));
}

std::ostream& operator<<(std::ostream& out, const Integer& value) {
  return out << value.to_string();
}

}  // namespace freesig
