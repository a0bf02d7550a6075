#include "freesig/numerics/geometry/steps.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "freesig/core/error.hpp"
#include "freesig/numerics/geometry/extent.hpp"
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

/// What multiplies each column, in units of sigma.
std::vector<Twofold> column_factors(const TransformLayout& layout, const KernelSpec& spec) {
  std::vector<Twofold> factors(layout.columns(), Twofold{1});
  const bool is_unscaled = !spec.rbf_sigma && spec.channel_scales.empty() && spec.scale == 1;
  for (std::size_t c = is_unscaled ? layout.data_columns() : 0; c < factors.size(); ++c) {
    const bool is_as_before = c > 0 && c < layout.data_columns() && spec.channel_scales.empty();
    factors[c] = is_as_before ? factors[0] : two_doubles(layout.factor(c) / length_unit(spec));
  }
  return factors;
}

/// The same without rational arithmetic on each point. It subtracts first and scales afterwards.
RoundedPath round_double_path(const Matrix<double>& raw, const KernelSpec& spec,
                              std::span<const Twofold> factors) {
  RoundedPath result{Matrix<double>(raw.rows() - 1, raw.columns()),
                     Matrix<Twofold>(spec.rbf_sigma ? raw.rows() : 0, raw.columns())};
  for (std::size_t i = 0; i + 1 < raw.rows(); ++i) {
    for (std::size_t c = 0; c < raw.columns(); ++c) {
      result.increments(i, c) = (raw(i + 1, c) - raw(i, c)) * factors[c].word[0];
    }
  }
  for (std::size_t i = 0; i < result.points.rows(); ++i) {
    for (std::size_t c = 0; c < raw.columns(); ++c) {
      Twofold coordinate{{raw(i, c), spec.own_times && c + 1 == raw.columns() ? -raw(0, c) : 0}};
      two_sum(coordinate.word[0], coordinate.word[1]);
      result.points(i, c) = factors[c] * coordinate;
      if (!(std::abs(result.points(i, c).word[0]) <= longest_step)) {
        throw LimitError("a point lies more than 1e150 sigma from the origin; widen sigma");
      }
    }
  }
  return result;
}

RoundedPath round_path(const Path& path, const KernelSpec& spec, Merging merging) {
  if (has_double_corners(path, spec)) {
    const std::vector<Twofold> factors = column_factors(TransformLayout(path, spec), spec);
    if (std::ranges::all_of(factors, [](const Twofold& factor) {
          return std::abs(factor.word[0]) > 1e-100 && std::abs(factor.word[0]) < 1e100;
        })) {
      // Most paths need no copy.
      const bool is_as_given =
          merging == Merging::none && !has_time(spec) && !spec.lead_lag && !spec.base_point;
      return is_as_given ? round_double_path(*path.double_points(), spec, factors)
                         : round_double_path(double_corners(path, spec, merging), spec, factors);
    }
  }
  return round_exact_path(path, spec, merging);
}

std::size_t padded_width(std::size_t steps) {
  // One spare block, so that a vector can be loaded one place further on.
  return (steps / Steps::padding + 2) * Steps::padding;
}

}  // namespace

double euclidean_length(std::span<const double> step) {
  const double squares = std::inner_product(step.begin(), step.end(), step.begin(), 0.0);
  if (squares > 1e-280 && squares < 1e280) {
    return std::sqrt(squares);
  }
  return std::accumulate(step.begin(), step.end(), 0.0,
                         [](double length, double entry) { return std::hypot(length, entry); });
}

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
    lengths_.push_back(length);
  }
  lay_out_by_channel();
  if (!is_linear()) {
    points_high_ = points_low_ = Matrix<double>(channels(), padded_width(size()));
    for (std::size_t c = 0; c < channels(); ++c) {
      for (std::size_t i = 0; i <= size(); ++i) {
        points_high_(c, i) = rounded.points(i, c).word[0];
        points_low_(c, i) = rounded.points(i, c).word[1];
      }
    }
    lift_lengths();
  }
}

void Steps::keep_extent() { extent_ = extent(*this); }

void Steps::lift_lengths() {
  magnitude_ = lift_->magnitude(*this);
  if (lift_->is_opaque()) {
    std::vector<Chord> steps;
    for (std::size_t i = 0; i < size(); ++i) {
      steps.push_back({i, i + 1});
    }
    lengths_ = lift_->chords(*this, steps);
  } else {
    std::ranges::transform(lengths_, lengths_.begin(),
                           [&](double length) { return lift_->chord(length); });
  }
}

double Steps::stretch() const {
  double most = 1;
  for (std::size_t i = 0; !is_linear() && i < size(); ++i) {
    if (const double length = euclidean_length(increments_.row(i)); length > 0) {
      most = std::max(most, lift_->stretch(length));
    }
  }
  return most;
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
