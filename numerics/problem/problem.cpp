#include "freesig/numerics/problem/problem.hpp"

#include <cmath>
#include <numbers>

#include "freesig/core/error.hpp"
#include "freesig/numerics/runtime/tuning.hpp"

namespace freesig {

double shifted(double value, long exponent) {
  return exponent == 0 ? value
                       : std::ldexp(value, static_cast<int>(std::clamp(exponent, -4096L, 4096L)));
}

Estimate shifted(const Estimate& estimate, long exponent) {
  return {shifted(estimate.value, exponent), shifted(estimate.truncation, exponent),
          shifted(estimate.rounding, exponent), estimate.route};
}

Estimate rounded(const Ball& ball, long exponent) {
  const Ball scaled = ldexp(ball, -exponent);
  const double value = scaled.to_double();
  return {value, scaled.radius().upper_double(), unit_roundoff * std::abs(value)};
}

long exponent_for(const Ball& ball) {
  if (ball.upper_abs().upper_double() < 0x1p900) {
    return 0;
  }
  const double exponent = log(ball.upper_abs()).to_double() * std::numbers::log2e;
  if (!(exponent < 0x1p60)) {
    throw LimitError("even the logarithm of the kernel is too large; scale the paths down");
  }
  return std::lround(exponent);
}

const Scaled* Problem::known(Pair pair) const {
  const std::size_t place = x_sources[pair.row].place;
  return !diagonal.empty() && place == y_sources[pair.column].place ? &diagonal[place] : nullptr;
}

double Problem::effort() const {
  if (output != Output::derivative) {
    return 1;
  }
  const std::span<const double> weights = pairs.weights->entries();
  return tuning::values_in_a_derivative *
         (1 - static_cast<double>(std::ranges::count(weights, 0.0)) /
                  static_cast<double>(weights.size()));
}

void require_finite(const Estimate& estimate) {
  if (!std::isfinite(estimate.value) || !std::isfinite(estimate.error())) {
    throw LimitError(
        "the result overflows a double; scale the paths down, normalise, or ask for certified "
        "digits");
  }
}

}  // namespace freesig
