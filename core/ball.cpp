#include "freesig/core/ball.hpp"

#include <algorithm>
#include <cmath>

#include "freesig/core/arithmetic_guard.hpp"
#include "freesig/core/error.hpp"
#include "freesig/core/flint.hpp"
#include "freesig/core/limits.hpp"

namespace freesig {
namespace {

thread_local long working_bits = 128;

std::size_t working_words() { return static_cast<std::size_t>(working_bits) / FLINT_BITS; }

template <class Function, class... Balls>
Ball rounded(Function function, const Balls&... arguments) {
  guard_arithmetic();
  Ball result;
  function(raw(result), raw(arguments)..., working_bits);
  return result;
}

// One end of the ball, by an Arb function that rounds it outwards.
Ball bound(void (*function)(arf_ptr, arb_srcptr, slong), const Ball& x) {
  guard_arithmetic(working_words());
  Ball result;
  function(arb_midref(raw(result)), raw(x), working_bits);
  return result;
}

Truth truth(int proved, int disproved) {
  if (proved != 0) {
    return Truth::yes;
  }
  return disproved != 0 ? Truth::no : Truth::unknown;
}

}  // namespace

Precision::Precision(long bits) : previous_(working_bits) {
  require_at_most(static_cast<double>(bits), limits::precision_bits, "the precision in bits");
  working_bits = std::max(bits, 2L);
}
Precision::~Precision() { working_bits = previous_; }
long Precision::current() { return working_bits; }

Ball::Ball(double value) { arb_set_d(raw(*this), value); }
Ball::Ball(const Integer& value) { arf_set_mpz(arb_midref(raw(*this)), raw(value)); }
Ball::Ball(const Rational& value) {
  guard_arithmetic();
  arb_set_fmpq(raw(*this), FlintRational(value).get(), working_bits);
}
Ball::Ball(const Ball& other) {
  guard_arithmetic(working_words());
  arb_set(raw(*this), raw(other));
}
Ball::~Ball() {
  if (ARF_HAS_PTR(arb_midref(raw(*this)))) {  // Arb keeps the freed words for this thread.
    free_caches_at_thread_exit();
  }
  arb_clear(raw(*this));
}

Ball& Ball::operator=(const Ball& other) {
  arb_set(raw(*this), raw(other));
  return *this;
}

void Ball::assign(long value) { arb_set_si(raw(*this), value); }
void Ball::assign(unsigned long value) { arb_set_ui(raw(*this), value); }

Ball Ball::pi() { return rounded(arb_const_pi); }

bool Ball::is_zero() const { return arb_is_zero(raw(*this)) != 0; }
bool Ball::is_exact() const { return arb_is_exact(raw(*this)) != 0; }
bool Ball::is_finite() const { return arb_is_finite(raw(*this)) != 0; }
bool Ball::contains(const Ball& other) const { return arb_contains(raw(*this), raw(other)) != 0; }
bool Ball::overlaps(const Ball& other) const { return arb_overlaps(raw(*this), raw(other)) != 0; }
bool Ball::contains(const Rational& value) const {
  return arb_contains_fmpq(raw(*this), FlintRational(value).get()) != 0;
}

Ball Ball::midpoint() const {
  Ball result;
  arb_get_mid_arb(raw(result), raw(*this));
  return result;
}

Ball Ball::radius() const {
  Ball result;
  arb_get_rad_arb(raw(result), raw(*this));
  return result;
}

Ball Ball::upper_abs() const { return bound(arb_get_abs_ubound_arf, *this); }
Ball Ball::lower_abs() const { return bound(arb_get_abs_lbound_arf, *this); }

double Ball::to_double() const { return arf_get_d(arb_midref(raw(*this)), ARF_RND_NEAR); }

double Ball::upper_double() const {
  const Ball upper = bound(arb_get_ubound_arf, *this);
  return is_finite() ? arf_get_d(arb_midref(raw(upper)), ARF_RND_CEIL) : HUGE_VAL;
}

Rational Ball::exact_midpoint() const {
  if (!is_finite()) {
    throw LimitError("the enclosure is not finite");
  }
  if (const arf_srcptr middle = arb_midref(raw(*this)); arf_is_zero(middle) == 0) {
    require_at_most(std::abs(fmpz_get_d(ARF_EXPREF(middle))), limits::precision_bits,
                    "the size of a binary exponent");
  }
  FlintRational result;
  arf_get_fmpq(result.get(), arb_midref(raw(*this)));
  return result.value();
}

long Ball::accuracy_bits() const {
  constexpr long far = ARF_PREC_EXACT / 4;
  if (!is_finite()) {
    return -far;
  }
  const Ball relative = (radius() / max(1, lower_abs())).upper_abs();
  return -std::clamp<long>(arf_abs_bound_lt_2exp_si(arb_midref(raw(relative))), -far, far);
}

void Ball::add_error(const Ball& error) { arb_add_error(raw(*this), raw(error)); }

Ball Ball::operator-() const {
  Ball result;
  arb_neg(raw(result), raw(*this));
  return result;
}

Ball& Ball::operator+=(const Ball& other) {
  guard_arithmetic(working_words());
  arb_add(raw(*this), raw(*this), raw(other), working_bits);
  return *this;
}

Ball& Ball::operator-=(const Ball& other) {
  guard_arithmetic(working_words());
  arb_sub(raw(*this), raw(*this), raw(other), working_bits);
  return *this;
}

Ball& Ball::operator*=(const Ball& other) {
  guard_arithmetic(working_words());
  arb_mul(raw(*this), raw(*this), raw(other), working_bits);
  return *this;
}

Ball& Ball::operator/=(const Ball& other) {
  guard_arithmetic(working_words());
  arb_div(raw(*this), raw(*this), raw(other), working_bits);
  return *this;
}

Truth less(const Ball& a, const Ball& b) {
  return truth(arb_lt(raw(a), raw(b)), arb_ge(raw(a), raw(b)));
}

Truth less_equal(const Ball& a, const Ball& b) {
  return truth(arb_le(raw(a), raw(b)), arb_gt(raw(a), raw(b)));
}

Ball abs(const Ball& x) {
  Ball result;
  arb_abs(raw(result), raw(x));
  return result;
}

Ball max(const Ball& a, const Ball& b) { return rounded(arb_max, a, b); }
Ball min(const Ball& a, const Ball& b) { return rounded(arb_min, a, b); }
Ball sqrt(const Ball& x) { return rounded(arb_sqrt, x); }
Ball sqrt_nonnegative(const Ball& x) { return rounded(arb_sqrtpos, x); }
Ball exp(const Ball& x) { return rounded(arb_exp, x); }
Ball expm1(const Ball& x) { return rounded(arb_expm1, x); }
Ball log(const Ball& x) { return rounded(arb_log, x); }
Ball sin(const Ball& x) { return rounded(arb_sin, x); }
Ball cos(const Ball& x) { return rounded(arb_cos, x); }
Ball pow(const Ball& base, long exponent) { return rounded(arb_pow, base, Ball(exponent)); }
Ball bessel_j(long order, const Ball& x) { return rounded(arb_hypgeom_bessel_j, Ball(order), x); }
Ball bessel_i(long order, const Ball& x) { return rounded(arb_hypgeom_bessel_i, Ball(order), x); }

Ball ldexp(const Ball& x, long exponent) {
  Ball result;
  arb_mul_2exp_si(raw(result), raw(x), exponent);
  return result;
}

void add_product(Ball& sum, const Ball& a, const Ball& b) {
  guard_arithmetic(working_words());
  arb_addmul(raw(sum), raw(a), raw(b), working_bits);
}

void add_dot(Ball& sum, const Ball* a, std::ptrdiff_t stride_a, const Ball* b,
             std::ptrdiff_t stride_b, std::size_t count) {
  guard_arithmetic(count * working_words());
  if (count > 0) {
    arb_dot(raw(sum), raw(sum), 0, raw(*a), stride_a, raw(*b), stride_b, static_cast<slong>(count),
            working_bits);
  }
}

}  // namespace freesig
