#include "freesig/core/series.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <ostream>

#include "freesig/core/arithmetic_guard.hpp"
#include "freesig/core/error.hpp"
#include "freesig/core/flint.hpp"

namespace freesig {
namespace {

slong length_at(std::size_t order) { return static_cast<slong>(order) + 1; }

}  // namespace

Series::Series(Polynomial terms, std::size_t order) : terms_(std::move(terms)) { cut(order); }

void Series::cut(std::size_t order) {
  order_ = std::min(order_, order);
  fmpq_poly_truncate(raw(terms_), length_at(order_));
}

Rational Series::coefficient(std::size_t k) const {
  if (k > order_) {
    throw InputError(fmt::format("a series of order {} has no coefficient {}", order_, k));
  }
  return terms_.coefficient(k);
}

Series& Series::operator+=(const Series& other) {
  terms_ += other.terms_;
  cut(other.order_);
  return *this;
}

Series& Series::operator-=(const Series& other) {
  terms_ -= other.terms_;
  cut(other.order_);
  return *this;
}

Series& Series::operator*=(const Series& other) {
  guard_arithmetic();
  order_ = std::min(order_, other.order_);
  // FLINT allocates the length it is asked for, however short the product.
  const slong length =
      std::min(length_at(order_), std::max(terms_.degree() + other.terms_.degree() + 1, 0L));
  fmpq_poly_mullow(raw(terms_), raw(terms_), raw(other.terms_), length);
  return *this;
}

Series& Series::operator/=(const Series& other) {
  guard_arithmetic();
  const Rational constant = other.coefficient(0);
  if (constant.is_zero()) {
    throw InputError("division by a series whose constant term is zero");
  }
  cut(other.order_);
  if (other.terms_.degree() == 0) {
    terms_ /= constant;
  } else if (order_ == unlimited) {
    throw InputError("a quotient of series needs an order");
  } else {
    fmpq_poly_div_series(raw(terms_), raw(terms_), raw(other.terms_), length_at(order_));
  }
  return *this;
}

void add_product(Series& sum, const Series& a, const Series& b) { sum += a * b; }

void add_dot(Series& sum, const Series* a, std::ptrdiff_t stride_a, const Series* b,
             std::ptrdiff_t stride_b, std::size_t count) {
  Series product;
  for (std::ptrdiff_t i = 0; i < static_cast<std::ptrdiff_t>(count); ++i) {
    product = a[i * stride_a];
    sum += product *= b[i * stride_b];
  }
}

std::ostream& operator<<(std::ostream& out, const Series& value) {
  out << value.polynomial();
  return value.order() == Series::unlimited ? out : out << " + O(x^" << value.order() + 1 << ")";
}

}  // namespace freesig
