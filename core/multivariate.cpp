#include "freesig/core/multivariate.hpp"

#include <fmt/core.h>

#include <memory>
#include <ostream>

#include "freesig/core/arithmetic_guard.hpp"
#include "freesig/core/error.hpp"
#include "freesig/core/flint.hpp"

// After flint.hpp, which brings in GMP first.
#include <flint/fmpq_mpoly.h>

namespace freesig {
namespace {

static_assert(sizeof(Multivariate) == sizeof(fmpq_mpoly_struct));

fmpq_mpoly_struct* mpoly(Multivariate& x) { return reinterpret_cast<fmpq_mpoly_struct*>(&x); }
const fmpq_mpoly_struct* mpoly(const Multivariate& x) {
  return reinterpret_cast<const fmpq_mpoly_struct*>(&x);
}

/// One ring for every value. It owns no memory and is only read, so threads share it.
const fmpq_mpoly_ctx_struct* mpoly_ring() {
  static const fmpq_mpoly_ctx_struct ring = [] {
    fmpq_mpoly_ctx_struct context;
    fmpq_mpoly_ctx_init(&context, Multivariate::max_variables, ORD_LEX);
    return context;
  }();
  return &ring;
}

slong variable_index(std::size_t index) {
  if (index >= Multivariate::max_variables) {
    throw LimitError(
        fmt::format("a polynomial has at most {} variables", Multivariate::max_variables));
  }
  return static_cast<slong>(index);
}

}  // namespace

Multivariate::Multivariate() { fmpq_mpoly_init(mpoly(*this), mpoly_ring()); }

Multivariate::Multivariate(const Rational& constant) : Multivariate() {
  fmpq value;
  fmpq_init(&value);
  fmpq_set_mpq(&value, raw(constant));
  fmpq_mpoly_set_fmpq(mpoly(*this), &value, mpoly_ring());
  fmpq_clear(&value);
}

Multivariate::Multivariate(const Multivariate& other) : Multivariate() { *this = other; }

Multivariate::Multivariate(Multivariate&& other) noexcept : Multivariate() {
  storage_.swap(other.storage_);
}

Multivariate& Multivariate::operator=(const Multivariate& other) {
  if (this != &other) {
    fmpq_mpoly_set(mpoly(*this), mpoly(other), mpoly_ring());
  }
  return *this;
}

Multivariate& Multivariate::operator=(Multivariate&& other) noexcept {
  storage_.swap(other.storage_);
  return *this;
}

Multivariate::~Multivariate() {
  free_caches_at_thread_exit();
  fmpq_mpoly_clear(mpoly(*this), mpoly_ring());
}

Multivariate Multivariate::variable(std::size_t index) {
  Multivariate result;
  fmpq_mpoly_gen(mpoly(result), variable_index(index), mpoly_ring());
  return result;
}

std::size_t Multivariate::terms() const {
  return static_cast<std::size_t>(fmpq_mpoly_length(mpoly(*this), mpoly_ring()));
}

std::vector<Multivariate::Monomial> Multivariate::monomials() const {
  std::vector<Monomial> all(terms());
  fmpq value;
  fmpq_init(&value);
  for (slong k = 0; k < std::ssize(all); ++k) {
    fmpq_mpoly_get_term_coeff_fmpq(&value, mpoly(*this), k, mpoly_ring());
    fmpq_get_mpq(raw(all[k].coefficient), &value);
    fmpq_mpoly_get_term_exp_ui(all[k].powers.data(), mpoly(*this), k, mpoly_ring());
  }
  fmpq_clear(&value);
  return all;
}

Rational Multivariate::constant() const {
  const std::array<ulong, max_variables> powers{};
  Rational result;
  fmpq value;
  fmpq_init(&value);
  fmpq_mpoly_get_coeff_fmpq_ui(&value, mpoly(*this), powers.data(), mpoly_ring());
  fmpq_get_mpq(raw(result), &value);
  fmpq_clear(&value);
  return result;
}

Multivariate Multivariate::derivative(std::size_t index) const {
  Multivariate result;
  fmpq_mpoly_derivative(mpoly(result), mpoly(*this), variable_index(index), mpoly_ring());
  return result;
}

Multivariate Multivariate::integral(std::size_t index) const {
  Multivariate result;
  fmpq_mpoly_integral(mpoly(result), mpoly(*this), variable_index(index), mpoly_ring());
  return result;
}

Multivariate Multivariate::substituted(std::size_t index, const Multivariate& value) const {
  const slong variable = variable_index(index);
  Multivariate result;
  Multivariate coefficient;
  for (slong k = fmpq_mpoly_degree_si(mpoly(*this), variable, mpoly_ring()); k >= 0; --k) {
    const auto power = static_cast<ulong>(k);
    fmpq_mpoly_get_coeff_vars_ui(mpoly(coefficient), mpoly(*this), &variable, &power, 1,
                                 mpoly_ring());
    result *= value;
    result += coefficient;
  }
  return result;
}

std::string Multivariate::to_string() const {
  const std::unique_ptr<char, void (*)(void*)> text(
      fmpq_mpoly_get_str_pretty(mpoly(*this), nullptr, mpoly_ring()), flint_free);
  return text.get();
}

Multivariate& Multivariate::operator+=(const Multivariate& other) {
  guard_arithmetic();
  fmpq_mpoly_add(mpoly(*this), mpoly(*this), mpoly(other), mpoly_ring());
  return *this;
}

Multivariate& Multivariate::operator-=(const Multivariate& other) {
  guard_arithmetic();
  fmpq_mpoly_sub(mpoly(*this), mpoly(*this), mpoly(other), mpoly_ring());
  return *this;
}

Multivariate& Multivariate::operator*=(const Multivariate& other) {
  guard_arithmetic();
  fmpq_mpoly_mul(mpoly(*this), mpoly(*this), mpoly(other), mpoly_ring());
  return *this;
}

Multivariate& Multivariate::operator/=(const Multivariate& other) {
  guard_arithmetic();
  Multivariate quotient;
  if (other.is_zero() ||
      fmpq_mpoly_divides(mpoly(quotient), mpoly(*this), mpoly(other), mpoly_ring()) == 0) {
    throw InputError("the quotient of these polynomials is not a polynomial");
  }
  storage_.swap(quotient.storage_);
  return *this;
}

void add_product(Multivariate& sum, const Multivariate& a, const Multivariate& b) { sum += a * b; }

std::ostream& operator<<(std::ostream& out, const Multivariate& value) {
  return out << value.to_string();
}

}  // namespace freesig
