#include <algorithm>
#include <cmath>
#include <span>

#include "freesig/numerics/fock/path_tree.hpp"

// The derivative by a path. With K = <U_left U_right, C>, the left half meets C U_right^*, and the
// right half U_left^* C. So the partner C is carried down the tree by more products of features.
namespace freesig::fock {
namespace {

constexpr double most_slack = 100;

/// The longest way from the first of these points to the last, in two chords through one of them.
double longest_detour(const Matrix<double>& points, std::size_t first, std::size_t last) {
  const auto distance = [&](std::size_t a, std::size_t b) {
    double square = 0;
    for (std::size_t c = 0; c < points.columns(); ++c) {
      square += (points(a, c) - points(b, c)) * (points(a, c) - points(b, c));
    }
    return std::sqrt(square);
  };
  double longest = 0;
  for (std::size_t k = first; k < last; ++k) {
    longest = std::max(longest, distance(first, k) + distance(k, last));
  }
  return longest;
}

}  // namespace

void PathTree::allow_derivatives() {
  Matrix<double> points(lengths_.size() + 1, channels_);
  for (std::size_t k = 0; k < lengths_.size(); ++k) {
    for (std::size_t c = 0; c < channels_; ++c) {
      points(k + 1, c) = points(k, c) + lengths_[k] * directions_(k, c);
    }
  }
  reaches_ = bounds_;
  raise_reaches(root(), points);
}

// A derivative puts one more letter between a prefix and a suffix. So it is a level higher than the
// feature, and keeps what cancels there when a path retraces itself.
void PathTree::raise_reaches(const Node& node, const Matrix<double>& points) {
  const double detour = longest_detour(points, node.first, node.first + node.count);
  // That of two straight chords, less the slack that the error bounds have at high levels.
  Profile slope{std::min(1.0, detour)};
  for (double leading = 1, slack = 1; leading >= negligible_ && slope.size() <= level_limit;
       slack = std::min(2 * slack, most_slack)) {
    slope.push_back(std::min(1.0, leading / slack));
    leading *= detour / static_cast<double>(slope.size() - 1);
  }
  raise_to(reaches_[node.index], slope);
  if (node.count == 1) return;
  for (const Node& half : {node.left(), node.right()}) {
    raise_reaches(half, points);
    raise_to(reaches_[node.index], reaches_[half.index]);
  }
}

struct PathTree::Descent {
  std::span<const Part> parts;
  WickMultiplier multiplier;
  Matrix<double> by_segments;
};

void PathTree::descend(const Node& node, const Feature& partner, Descent& descent) const {
  if (node.count == 1) {
    segment_derivative(directions_.row(node.first), lengths_[node.first], partner,
                       descent.by_segments.row(node.first));
    return;
  }
  if (node.count >= 64) cancellation_point();
  const Profile norms = partner.profile();
  const auto carried = [&](const Node& half, const Node& other, bool is_left) {
    const Part& cofactor = descent.parts[other.index];
    Profile importance = reaches_[half.index];
    importance.resize(norms.size() + cofactor.norms.size());
    // A segment's derivative feels only the products above it, so their errors need no share.
    const double budget = tolerance_ / ((node.depth + 1) * (node.depth + 2));
    const Selection selection =
        select_terms(is_left ? norms : cofactor.norms, is_left ? cofactor.norms : norms, importance,
                     budget, channels_, level_limit);
    int level = 0;
    for (const Term& term : selection.kept) {
      level = std::max(level, term.contracted + (is_left ? term.right : term.left));
    }
    const Feature inverse = descent.multiplier.adjoint(cofactor.feature, level);
    return descent.multiplier.multiply(is_left ? partner : inverse, is_left ? inverse : partner,
                                       selection);
  };
  descend(node.left(), carried(node.left(), node.right(), true), descent);
  descend(node.right(), carried(node.right(), node.left(), false), descent);
}

Matrix<double> PathTree::differentiate(const Steps& steps, std::span<const Part> parts,
                                       const Feature& partner) const {
  Descent descent{parts, WickMultiplier(channels_), {lengths_.size(), channels_}};
  descend(root(), partner, descent);
  Matrix<double> by_steps(steps.size(), channels_);
  std::size_t segment = 0;
  for (std::size_t k = 0; k < steps.size(); ++k) {
    const double cuts = cuts_for(steps.lengths()[k]);
    for (const std::size_t end = segment + static_cast<std::size_t>(cuts); segment < end;
         ++segment) {
      for (std::size_t c = 0; c < channels_; ++c) {
        by_steps(k, c) += descent.by_segments(segment, c) / cuts;
      }
    }
  }
  return by_steps;
}

}  // namespace freesig::fock
