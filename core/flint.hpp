#pragma once

// FLINT's C interface, for the few .cpp files that need more than the value types offer.

#include <gmp.h>  // Before FLINT 3, which declares its GMP conversions only if it has seen this.

#include <flint/flint.h>
#include <flint/fmpq.h>
#include <flint/fmpq_poly.h>
#include <flint/fmpz.h>
#if __FLINT_RELEASE >= 30000
#include <flint/arb.h>
#include <flint/arb_hypgeom.h>
#include <flint/arb_mat.h>
#else
#include <arb.h>
#include <arb_hypgeom.h>
#include <arb_mat.h>
#endif

#include "freesig/core/arithmetic_guard.hpp"
#include "freesig/core/ball.hpp"
#include "freesig/core/polynomial.hpp"

namespace freesig {

static_assert(sizeof(Ball) == sizeof(arb_struct) && alignof(Ball) == alignof(arb_struct));
static_assert(sizeof(Polynomial) == sizeof(fmpq_poly_struct));
static_assert(sizeof(Integer) == sizeof(mpz_t) && sizeof(Rational) == sizeof(mpq_t));

inline arb_ptr raw(Ball& x) { return reinterpret_cast<arb_ptr>(&x); }
inline arb_srcptr raw(const Ball& x) { return reinterpret_cast<arb_srcptr>(&x); }
inline fmpq_poly_struct* raw(Polynomial& x) { return reinterpret_cast<fmpq_poly_struct*>(&x); }
inline const fmpq_poly_struct* raw(const Polynomial& x) {
  return reinterpret_cast<const fmpq_poly_struct*>(&x);
}

// These reach through Boost's back ends, so they are defined beside them.
mpz_ptr raw(Integer& x);
mpz_srcptr raw(const Integer& x);
mpq_ptr raw(Rational& x);
mpq_srcptr raw(const Rational& x);

/// A temporary fmpq, for passing a Rational to FLINT or taking one back.
class FlintRational {
 public:
  FlintRational() { fmpq_init(&value_); }
  explicit FlintRational(const Rational& value) : FlintRational() {
    fmpq_set_mpq(&value_, raw(value));
  }
  FlintRational(const FlintRational&) = delete;
  FlintRational& operator=(const FlintRational&) = delete;
  ~FlintRational() {
    free_caches_at_thread_exit();
    fmpq_clear(&value_);
  }

  fmpq* get() { return &value_; }
  [[nodiscard]] Rational value() const {
    Rational result;
    fmpq_get_mpq(raw(result), &value_);
    return result;
  }

 private:
  fmpq value_{};
};

}  // namespace freesig
