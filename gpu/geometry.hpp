#pragma once

#include <array>
#include <cmath>
#include <cstddef>

#include "freesig/gpu/machine.hpp"
#include "freesig/numerics/device/accelerator.hpp"

namespace freesig::gpu {

using Real = double;
using Mask = bool;
FREESIG_INLINE Real real(double value) { return value; }
FREESIG_INLINE Real exp_of(Real x) { return std::exp(x); }
FREESIG_INLINE Real expm1_of(Real x) { return std::expm1(x); }
FREESIG_INLINE Real least(Real a, Real b) { return a < b ? a : b; }
FREESIG_INLINE Real most(Real a, Real b) { return a < b ? b : a; }
FREESIG_INLINE Real choose(Mask mask, Real a, Real b) { return mask ? a : b; }
#include "freesig/numerics/geometry/gaussian_inl.hpp"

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
  /// The second difference of the Gaussian.
  [[nodiscard]] FREESIG_INLINE double lifted(std::size_t first, std::size_t second,
                                             double dot) const {
    double corner[4] = {};  // the squared distances at the starts, then with u, v and both added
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
        corner[k] += gaps[k] * gaps[k];
      }
      along_u -= u * (gap + u / 2);
      along_v += v * (gap - v / 2);
      u_square += u * u;
      v_square += v * v;
    }
    const double start = gaussian_of(corner[0]);
    const double end = gaussian_of(corner[2]);
    const double across = difference(start, end, along_v, v_square < 1);
    return u_square < 1 ? second_difference(start, end, across, growth(along_u),
                                            growth(along_u + dot), dot, v_square < 1)
                        : difference(gaussian_of(corner[1]), gaussian_of(corner[3]), along_v + dot,
                                     v_square < 1) -
                              across;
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
