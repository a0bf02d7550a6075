#include "freesig/numerics/geometry/steps.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "freesig/core/error.hpp"
#include "freesig/numerics/geometry/transforms.hpp"
#include "freesig/numerics/runtime/words.hpp"

namespace freesig {
namespace {

// The product of two such lengths is still a double.
constexpr double longest_step = 1e150;
// Past this, two doubles no longer place an exact point to within the rounding of sigma.
constexpr double farthest_exact_point = 0x1p52;

using Twofold = Words<2>;

Twofold two_doubles(const Rational& value) {
  const double high = value.to_double();
  return {{high, std::isfinite(high) ? (value - Rational::from_double(high)).to_double() : 0}};
}

/// The transformed path in units of sigma. Only RBF needs the points.
struct RoundedPath {
  Matrix<double> increments;
  Matrix<Twofold> points;
};

RoundedPath round_exact_path(const Path& path, const KernelSpec& spec, Merging merging) {
  const Matrix<Rational> exact = transformed_points(path, spec, merging, length_unit(spec));
  RoundedPath result{Matrix<double>(exact.rows() - 1, exact.columns()),
                     Matrix<Twofold>(spec.rbf_sigma ? exact.rows() : 0, exact.columns())};
  for (std::size_t c = 0; c < exact.columns(); ++c) {
    for (std::size_t i = 0; i + 1 < exact.rows(); ++i) {
      result.increments(i, c) = (exact(i + 1, c) - exact(i, c)).to_double();
    }
    for (std::size_t i = 0; i < result.points.rows(); ++i) {
      result.points(i, c) = two_doubles(exact(i, c));
      if (std::abs(result.points(i, c).word[0]) > farthest_exact_point) {
        throw LimitError(
            "a point lies more than 2^52 sigma from the origin, too far for doubles; centre the "
            "data, widen sigma, or ask for certified digits");
      }
    }
  }
  return result;
}

/// The same without rational arithmetic on each point. It subtracts first and scales afterwards.
RoundedPath round_double_path(const Path& path, const KernelSpec& spec, Merging merging,
                              const Twofold& factor) {
  const TransformLayout layout(path, spec);
  const Matrix<double> raw = double_corners(path, spec, merging);
  const Twofold tick =
      spec.add_time ? two_doubles(layout.time_step() / length_unit(spec)) : Twofold{};
  RoundedPath result{Matrix<double>(raw.rows() - 1, raw.columns()),
                     Matrix<Twofold>(spec.rbf_sigma ? raw.rows() : 0, raw.columns())};
  for (std::size_t i = 0; i < raw.rows(); ++i) {
    for (std::size_t c = 0; c < raw.columns(); ++c) {
      const Twofold& unit = c == layout.data_columns() ? tick : factor;
      if (i > 0) {
        result.increments(i - 1, c) = (raw(i, c) - raw(i - 1, c)) * unit.word[0];
      }
      if (spec.rbf_sigma) {
        result.points(i, c) = unit * Twofold{raw(i, c)};
        if (!(std::abs(result.points(i, c).word[0]) <= longest_step)) {
          throw LimitError("a point lies more than 1e150 sigma from the origin; widen sigma");
        }
      }
    }
  }
  return result;
}

RoundedPath round_path(const Path& path, const KernelSpec& spec, Merging merging) {
  if (has_double_corners(path, spec)) {
    const bool unscaled = spec.scale == 1 && !spec.rbf_sigma;
    const Twofold factor = unscaled ? Twofold{1} : two_doubles(spec.scale / length_unit(spec));
    if (std::abs(factor.word[0]) > 1e-100 && std::abs(factor.word[0]) < 1e100) {
      return round_double_path(path, spec, merging, factor);
    }
  }
  return round_exact_path(path, spec, merging);
}

double euclidean_length(std::span<const double> step) {
  const double squares = std::inner_product(step.begin(), step.end(), step.begin(), 0.0);
  if (squares > 1e-280 && squares < 1e280) {
    return std::sqrt(squares);
  }
  return std::accumulate(step.begin(), step.end(), 0.0,
                         [](double length, double entry) { return std::hypot(length, entry); });
}

std::size_t padded_width(std::size_t steps) {
  // One spare block, so that a vector can be loaded one place further on.
  return (steps / Steps::padding + 2) * Steps::padding;
}

}  // namespace

Steps::Steps(const Path& path, const KernelSpec& spec, Merging merging) : lift_(lift_of(spec)) {
  RoundedPath rounded = round_path(path, spec, merging);
  increments_ = std::move(rounded.increments);
  lengths_.reserve(increments_.rows());
  for (std::size_t i = 0; i < increments_.rows(); ++i) {
    const double length = euclidean_length(increments_.row(i));
    if (!(length <= longest_step)) {
      throw LimitError(
          "a step is longer than 1e150, so its inner products overflow; scale the data down");
    }
    lengths_.push_back(is_linear() ? length : lift_->chord(length));
  }
  lay_out_by_channel();
  if (is_linear()) {
    return;
  }
  points_high_ = points_low_ = Matrix<double>(channels(), padded_width(size()));
  for (std::size_t c = 0; c < channels(); ++c) {
    for (std::size_t i = 0; i <= size(); ++i) {
      points_high_(c, i) = rounded.points(i, c).word[0];
      points_low_(c, i) = rounded.points(i, c).word[1];
    }
  }
}

void Steps::lay_out_by_channel() {
  by_channel_ = Matrix<double>(channels(), padded_width(size()));
  for (std::size_t i = 0; i < size(); ++i) {
    for (std::size_t c = 0; c < channels(); ++c) {
      by_channel_(c, i) = increments_(i, c);
    }
  }
}

Steps Steps::reversed() const {
  Steps result = *this;
  std::ranges::reverse(result.lengths_);
  for (std::size_t i = 0; i < size(); ++i) {
    std::ranges::transform(increments_.row(size() - 1 - i), result.increments_.row(i).begin(),
                           std::negate<>());
  }
  result.lay_out_by_channel();
  for (std::size_t c = 0; c < points_high_.rows(); ++c) {
    std::ranges::reverse(result.points_high_.row(c).first(size() + 1));
    std::ranges::reverse(result.points_low_.row(c).first(size() + 1));
  }
  return result;
}

}  // namespace freesig
