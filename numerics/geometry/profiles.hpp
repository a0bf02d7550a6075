#pragma once

#include <array>
#include <cstddef>

// Functions of the squared distance, in vectors. Each replaces `count` squares by its values, and
// may run on to the next multiple of eight.
namespace freesig {

/// With t = sqrt(rate square): exp(-t) times the polynomial in t.
void apply_damped_polynomial(double rate, const std::array<double, 3>& polynomial, double* squares,
                             std::size_t count);
/// exp(-r) / r for the distance r, and 0 where that is 0.
void apply_damped_reciprocal(double* squares, std::size_t count);
/// (1 + rate square)^-power.
void apply_inverse_power(double rate, double power, double* squares, std::size_t count);

}  // namespace freesig
