#include "freesig/numerics/api/spec_gradient.hpp"

#include <cmath>
#include <numeric>

#include "freesig/numerics/problem/problem.hpp"

namespace freesig {

void SpecGradientSum::add(const Steps& path, const Matrix<double>& slopes) {
  for (std::size_t c = 0; c < moments_.size(); ++c) {
    // Without a lift, each path can be moved alone.
    double coordinate = path.is_linear()
                            ? 0
                            : (path.points_high()(c, 0) - reference_.points_high()(c, 0)) +
                                  (path.points_low()(c, 0) - reference_.points_low()(c, 0));
    double moment = 0;
    double coordinates = 0;
    double terms = 0;
    for (std::size_t i = 0; i <= path.size(); ++i) {
      coordinate += i > 0 ? path.increments()(i - 1, c) : 0;
      moment += coordinate * slopes(i, c);
      coordinates += std::abs(coordinate);
      terms += std::abs(coordinate * slopes(i, c));
    }
    moments_[c] += moment;
    coordinates_ += coordinates;
    terms_ += terms * static_cast<double>(path.size() + 4);
  }
}

SpecGradient SpecGradientSum::total(const KernelSpec& spec, double error) const {
  const std::size_t columns = moments_.size() - (has_time(spec) ? 1 : 0);
  SpecGradient result{.scales = std::vector<double>(columns / (spec.lead_lag ? 2 : 1)),
                      .error = error * coordinates_ + unit_roundoff * terms_};
  for (std::size_t column = 0; column < columns; ++column) {
    const std::size_t c = column % result.scales.size();
    const Rational scale = spec.scale * (spec.channel_scales.empty() ? 1 : spec.channel_scales[c]);
    // A kernel is even in each scale, so it is flat at 0.
    result.scales[c] += moments_[column] == 0 ? 0 : moments_[column] / scale.to_double();
  }
  if (has_time(spec)) {
    result.time_weight = moments_.back() / spec.time_weight.to_double();
  }
  if (spec.rbf_sigma) {
    result.rbf_sigma = -std::reduce(moments_.begin(), moments_.end()) / spec.rbf_sigma->to_double();
  }
  return result;
}

}  // namespace freesig
