#pragma once

#include <array>
#include <cmath>
#include <cstddef>

#include "freesig/gpu/machine.hpp"
#include "freesig/numerics/accelerator.hpp"

namespace freesig::gpu {

/// Inner products of steps, computed where they are needed.
struct GeometryView {
  std::size_t channels;
  const double* increments;
  const double* start_high;  // null for the linear kernel
  const double* start_low;

  /// Those of several legs with one, which is read once.
  template <std::size_t Count>
  [[nodiscard]] FREESIG_INLINE std::array<double, Count> products(
      const std::array<device::Leg, Count>& legs, const device::Leg& other) const {
    std::array<double, Count> dots{};
    const double* v = increments + other.step * channels;
    for (std::size_t c = 0; c < channels; ++c) {
      FREESIG_UNROLL
      for (std::size_t k = 0; k < Count; ++k) {
        dots[k] += increments[legs[k].step * channels + c] * v[c];
      }
    }
    FREESIG_UNROLL
    for (std::size_t k = 0; k < Count; ++k) {
      dots[k] = (start_high == nullptr ? dots[k] : lifted(legs[k].step, other.step, dots[k])) *
                legs[k].scale * other.scale;
    }
    return dots;
  }

  /// A leg of scale 0 need name no real step.
  [[nodiscard]] FREESIG_INLINE double product(const device::Leg& a, const device::Leg& b) const {
    return a.scale == 0 || b.scale == 0 ? 0 : products<1>({a}, b)[0];
  }

 private:
  /// The second difference of exp(-r^2 / 2). Across a short step, a difference is taken by expm1 of
  /// the change in the exponent, so that it keeps its digits.
  [[nodiscard]] FREESIG_INLINE double lifted(std::size_t first, std::size_t second,
                                             double dot) const {
    double corner[4] = {};  // the exponents at the starts, then with u, v and both added
    double along_u = 0;
    double along_v = 0;
    double u_square = 0;
    double v_square = 0;
    for (std::size_t c = 0; c < channels; ++c) {
      const std::size_t i = first * channels + c;
      const std::size_t j = second * channels + c;
      const double u = increments[i];
      const double v = increments[j];
      const double gap = (start_high[i] - start_high[j]) + (start_low[i] - start_low[j]);
      const double gaps[4] = {gap, gap + u, gap - v, gap + u - v};
      for (std::size_t k = 0; k < 4; ++k) {
        corner[k] -= gaps[k] * gaps[k] / 2;
      }
      along_u -= u * (gap + u / 2);
      along_v += v * (gap - v / 2);
      u_square += u * u;
      v_square += v * v;
    }
    const auto difference = [](double exponent, double change) FREESIG_INLINE_LAMBDA {
      return exponent < -700 ? 0 : std::exp(exponent) * std::expm1(change);
    };
    if (u_square < 1 && v_square < 1) {
      return corner[0] < -400 ? 0
                              : difference(corner[0], along_u) * std::expm1(along_v) +
                                    difference(corner[0] + along_u + along_v, dot);
    }
    if (u_square < 1) {
      return difference(corner[2], along_u + dot) - difference(corner[0], along_u);
    }
    if (v_square < 1) {
      return difference(corner[1], along_v + dot) - difference(corner[0], along_v);
    }
    return (std::exp(corner[3]) - std::exp(corner[2])) -
           (std::exp(corner[1]) - std::exp(corner[0]));
  }
};

/// A job's geometry in a machine's memory.
class ResidentGeometry {
 public:
  template <class Machine>
  ResidentGeometry(Machine& machine, const device::Geometry& geometry)
      : increments_(machine, geometry.increments),
        high_(machine, geometry.start_high),
        low_(machine, geometry.start_low),
        view_{geometry.channels, increments_.data(),
              geometry.start_high.empty() ? nullptr : high_.data(), low_.data()} {}

  [[nodiscard]] const GeometryView& view() const { return view_; }

 private:
  Array<double> increments_;
  Array<double> high_;
  Array<double> low_;
  GeometryView view_;
};

}  // namespace freesig::gpu
