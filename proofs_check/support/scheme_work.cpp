#include "freesig/proofs_check/support/scheme_work.hpp"

#include <algorithm>

#include "freesig/core/operators.hpp"
#include "freesig/numerics/schemes/over_ring.hpp"

namespace freesig::proofs {
namespace {

thread_local SchemeWork work_so_far;

/// A number of which only this is known: whether it is always zero, and its longest chain.
class Counted : public FieldOperators<Counted> {
 public:
  Counted(int value = 0) : is_zero_(value == 0) {}

  [[nodiscard]] std::size_t chain() const { return chain_; }

  Counted operator-() const { return *this; }
  Counted& operator+=(const Counted& other) {
    is_zero_ = is_zero_ && other.is_zero_;
    chain_ = std::max(chain_, other.chain_);
    return *this;
  }
  Counted& operator-=(const Counted& other) { return *this += other; }
  Counted& operator*=(const Counted& other) { return multiply(other, work_so_far.others); }
  Counted& operator/=(const Counted& other) { return *this *= other; }

  friend void add_product(Counted& sum, Counted a, const Counted& b) {
    sum += a.multiply(b, work_so_far.terms);
  }
  friend void require_divisor(const Counted& /*divisor*/) {}

 private:
  Counted& multiply(const Counted& other, std::size_t& count) {
    is_zero_ = is_zero_ || other.is_zero_;
    chain_ = is_zero_ ? 0 : std::max(chain_, other.chain_) + 1;
    count += is_zero_ ? 0 : 1;
    return *this;
  }

  bool is_zero_;
  std::size_t chain_ = 0;
};

}  // namespace

SchemeWork counted_scheme(Scheme scheme, std::size_t steps) {
  work_so_far = {};
  work_so_far.chain = schemes::value_over(scheme, Matrix<Counted>(steps, steps, 1)).chain();
  return work_so_far;
}

}  // namespace freesig::proofs
