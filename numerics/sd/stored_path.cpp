#include "freesig/numerics/sd/stored_path.hpp"

#include <algorithm>
#include <cmath>

namespace freesig::sd {

std::vector<Ball> ball_lengths(const ExactSteps& steps) {
  std::vector<Ball> lengths;
  for (std::size_t k = 0; k < steps.size(); ++k) {
    const std::vector<Ball> step(steps.increments().row(k).begin(),
                                 steps.increments().row(k).end());
    Ball square;
    add_dot(square, step.data(), 1, step.data(), 1, step.size());
    if (!steps.is_linear() && !square.is_zero()) {
      // A short chord is the difference of two values near 1.
      const double cancelled = std::max(0.0, -1.5 * log(square).to_double());
      const Precision guard(Precision::current() + 8 + std::lround(cancelled));
      square = ldexp(1 - steps.lift()->value(square), 1);
    }
    lengths.push_back(sqrt_nonnegative(square));
  }
  return lengths;
}

}  // namespace freesig::sd
