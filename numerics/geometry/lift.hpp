#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "freesig/core/ball.hpp"
#include "freesig/numerics/spec.hpp"

namespace freesig {

class Steps;

/// Two points of one path, by their numbers.
struct Chord {
  std::size_t from;
  std::size_t to;
};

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
  /// The derivative of that by a positive distance, or 1 if that is more.
  [[nodiscard]] virtual double stretch(double distance) const;
  /// As inner_products. Each must be accurate relative to the lengths of its two steps, or come
  /// from second_differences.
  virtual void products(const Steps& x, std::size_t row_begin, std::size_t row_end, const Steps& y,
                        double* out, std::size_t stride) const;
  /// out[j] is the slope between point i of x and point j of y. `out` has room for a row of
  /// y.points_high().
  virtual void slopes(const Steps& x, std::size_t i, const Steps& y, double* out) const;

  /// An opaque lift is any kernel in doubles. It has only `products` and the two functions below.
  [[nodiscard]] virtual bool is_opaque() const { return false; }
  /// The lifted lengths of some chords.
  [[nodiscard]] virtual std::vector<double> chords(const Steps& path,
                                                   std::span<const Chord> chords) const;
  /// The largest k(p, p) on a path, or 1 if that is more. Rounding grows with it.
  [[nodiscard]] virtual double magnitude(const Steps& /*path*/) const { return 1; }
};

/// exp(-r^2 / 2).
[[nodiscard]] const Lift& gaussian();

/// Null for the linear kernel.
[[nodiscard]] const Lift* lift_of(const KernelSpec& spec);
/// Whether the kernel has no values beyond doubles.
[[nodiscard]] bool has_opaque_lift(const KernelSpec& spec);

/// out[j] is the squared distance of point i of x and point j of y. `out` has room as for slopes.
void squared_distances(const Steps& x, std::size_t i, const Steps& y, double* out);
/// Row i of the inner products, from k at points i and i + 1 of x. A short step's are mostly
/// rounding, but neighbours share it with opposite signs, so a kernel feels only a few roundings.
void second_differences(const Steps& x, std::size_t i, const Steps& y, const double* before,
                        const double* after, double* out);

}  // namespace freesig
