#include "freesig/core/polynomial.hpp"

#include <memory>
#include <ostream>

#include "freesig/core/arithmetic_guard.hpp"
#include "freesig/core/error.hpp"
#include "freesig/core/flint.hpp"

namespace freesig {

Polynomial::Polynomial() { fmpq_poly_init(raw(*this)); }
Polynomial::Polynomial(const Polynomial& other) : Polynomial() { *this = other; }
Polynomial::Polynomial(Polynomial&& other) noexcept : Polynomial() { *this = std::move(other); }
Polynomial::~Polynomial() {
  free_caches_at_thread_exit();
  fmpq_poly_clear(raw(*this));
}

Polynomial::Polynomial(const Rational& constant) : Polynomial() {
  fmpq_poly_set_fmpq(raw(*this), FlintRational(constant).get());
}

Polynomial::Polynomial(const std::vector<Rational>& coefficients) : Polynomial() {
  for (std::size_t k = coefficients.size(); k-- > 0;) {
    fmpq_poly_set_coeff_fmpq(raw(*this), static_cast<slong>(k),
                             FlintRational(coefficients[k]).get());
  }
}

Polynomial& Polynomial::operator=(const Polynomial& other) {
  fmpq_poly_set(raw(*this), raw(other));
  return *this;
}

Polynomial& Polynomial::operator=(Polynomial&& other) noexcept {
  storage_.swap(other.storage_);
  return *this;
}

Polynomial Polynomial::variable() { return monomial(1, 1); }

Polynomial Polynomial::monomial(const Rational& coefficient, std::size_t degree) {
  Polynomial result;
  fmpq_poly_set_coeff_fmpq(raw(result), static_cast<slong>(degree),
                           FlintRational(coefficient).get());
  return result;
}

long Polynomial::degree() const { return fmpq_poly_degree(raw(*this)); }

bool Polynomial::equals(const Polynomial& other) const {
  return fmpq_poly_equal(raw(*this), raw(other)) != 0;
}

Rational Polynomial::coefficient(std::size_t k) const {
  FlintRational result;
  fmpq_poly_get_coeff_fmpq(result.get(), raw(*this), static_cast<slong>(k));
  return result.value();
}

std::vector<Rational> Polynomial::coefficients() const {
  std::vector<Rational> result(degree() + 1);
  for (std::size_t k = 0; k < result.size(); ++k) {
    result[k] = coefficient(k);
  }
  return result;
}

Polynomial Polynomial::derivative() const {
  Polynomial result;
  fmpq_poly_derivative(raw(result), raw(*this));
  return result;
}

Polynomial Polynomial::integral() const {
  Polynomial result;
  fmpq_poly_integral(raw(result), raw(*this));
  return result;
}

Polynomial Polynomial::composed_with(const Polynomial& inner) const {
  Polynomial result;
  fmpq_poly_compose(raw(result), raw(*this), raw(inner));
  return result;
}

std::string Polynomial::to_string() const {
  const std::unique_ptr<char, decltype(&flint_free)> text(fmpq_poly_get_str_pretty(raw(*this), "x"),
                                                          flint_free);
  return text.get();
}

Rational Polynomial::operator()(const Rational& x) const {
  FlintRational result;
  fmpq_poly_evaluate_fmpq(result.get(), raw(*this), FlintRational(x).get());
  return result.value();
}

Polynomial Polynomial::operator-() const {
  Polynomial result;
  fmpq_poly_neg(raw(result), raw(*this));
  return result;
}

Polynomial& Polynomial::operator+=(const Polynomial& other) {
  fmpq_poly_add(raw(*this), raw(*this), raw(other));
  return *this;
}

Polynomial& Polynomial::operator-=(const Polynomial& other) {
  fmpq_poly_sub(raw(*this), raw(*this), raw(other));
  return *this;
}

Polynomial& Polynomial::operator*=(const Polynomial& other) {
  guard_arithmetic();
  fmpq_poly_mul(raw(*this), raw(*this), raw(other));
  return *this;
}

Polynomial& Polynomial::operator/=(const Rational& divisor) { return *this *= 1 / divisor; }

Polynomial pow(const Polynomial& base, unsigned long exponent) {
  Polynomial result;
  fmpq_poly_pow(raw(result), raw(base), exponent);
  return result;
}

void add_product(Polynomial& sum, const Polynomial& a, const Polynomial& b) { sum += a * b; }

std::ostream& operator<<(std::ostream& out, const Polynomial& value) {
  return out << value.to_string();
}

}  // namespace freesig
