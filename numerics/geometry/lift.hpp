#pragma once

#include <cstddef>

#include "freesig/core/ball.hpp"
#include "freesig/numerics/spec.hpp"

namespace freesig {

class Steps;

/// A static kernel k that depends on the distance between two points, in units of its width. It is
/// 1 at distance 0. A lift needs only its two functions in balls: those in doubles round them,
/// unless they are overridden for speed.
class Lift {
 public:
  virtual ~Lift() = default;

  [[nodiscard]] virtual Ball value(const Ball& squared_distance) const = 0;
  /// The derivative of k(p, q) by p is q - p times this.
  [[nodiscard]] virtual Ball slope(const Ball& squared_distance) const = 0;

  /// How far apart two points are once lifted.
  [[nodiscard]] virtual double chord(double distance) const;
  /// As inner_products. Each must be accurate relative to the lengths of its two steps.
  virtual void products(const Steps& x, std::size_t row_begin, std::size_t row_end, const Steps& y,
                        double* out, std::size_t stride) const;
  /// out[j] is the slope between point i of x and point j of y. `out` has room for a row of
  /// y.points_high().
  virtual void slopes(const Steps& x, std::size_t i, const Steps& y, double* out) const;
};

/// exp(-r^2 / 2).
[[nodiscard]] const Lift& gaussian();

/// Null for the linear kernel.
[[nodiscard]] const Lift* lift_of(const KernelSpec& spec);

}  // namespace freesig
