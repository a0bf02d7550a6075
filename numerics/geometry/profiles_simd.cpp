#include "freesig/numerics/geometry/profiles.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "freesig/numerics/geometry/profiles_simd.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h must come first.
#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace freesig::profiles::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::CappedTag<double, 8>;
using Vector = hn::Vec<Tag>;

HWY_INLINE Vector all(double value) { return hn::Set(Tag(), value); }

// Below exp(-200) a value changes no digit, and could breed slow subnormals.
constexpr double farthest = 200;

HWY_INLINE Vector decay(Vector t) {
  return hn::IfThenElseZero(t < all(farthest), hn::Exp(Tag(), hn::Neg(hn::Min(t, all(farthest)))));
}

void damped_polynomial(double rate, const std::array<double, 3>& polynomial, double* squares,
                       std::size_t count) {
  const auto [constant, linear, quadratic] = polynomial;
  for (std::size_t j = 0; j < count; j += hn::Lanes(Tag())) {
    const Vector t = hn::Min(hn::Sqrt(hn::LoadU(Tag(), squares + j) * all(rate)), all(farthest));
    const Vector factor = hn::MulAdd(hn::MulAdd(all(quadratic), t, all(linear)), t, all(constant));
    hn::StoreU(factor * decay(t), Tag(), squares + j);
  }
}

void damped_reciprocal(double* squares, std::size_t count) {
  for (std::size_t j = 0; j < count; j += hn::Lanes(Tag())) {
    const Vector r = hn::Sqrt(hn::LoadU(Tag(), squares + j));
    hn::StoreU(hn::IfThenElseZero(r > all(0), decay(r) / r), Tag(), squares + j);
  }
}

void inverse_power(double rate, double power, double* squares, std::size_t count) {
  for (std::size_t j = 0; j < count; j += hn::Lanes(Tag())) {
    const Vector growth = hn::Min(hn::LoadU(Tag(), squares + j) * all(rate), all(1e308));
    hn::StoreU(decay(all(power) * hn::Log1p(Tag(), growth)), Tag(), squares + j);
  }
}

}  // namespace freesig::profiles::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace freesig {
namespace profiles {

HWY_EXPORT(damped_polynomial);
HWY_EXPORT(damped_reciprocal);
HWY_EXPORT(inverse_power);

auto polynomial_kernel() { return &HWY_DYNAMIC_DISPATCH(damped_polynomial); }
auto reciprocal_kernel() { return &HWY_DYNAMIC_DISPATCH(damped_reciprocal); }
auto power_kernel() { return &HWY_DYNAMIC_DISPATCH(inverse_power); }

}  // namespace profiles

void apply_damped_polynomial(double rate, const std::array<double, 3>& polynomial, double* squares,
                             std::size_t count) {
  profiles::polynomial_kernel()(rate, polynomial, squares, count);
}

void apply_damped_reciprocal(double* squares, std::size_t count) {
  profiles::reciprocal_kernel()(squares, count);
}

void apply_inverse_power(double rate, double power, double* squares, std::size_t count) {
  profiles::power_kernel()(rate, power, squares, count);
}

}  // namespace freesig
#endif
