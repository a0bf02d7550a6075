#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "freesig/numerics/fock/feature.hpp"
#include "freesig/numerics/fock/profile.hpp"
#include "freesig/numerics/geometry/steps.hpp"

namespace freesig::fock {

inline constexpr int level_limit = 127;
/// Covers the error's parts of third and higher order, since single segments attain the others.
inline constexpr double cubic_margin = 1.02;

/// The number of segments in a step.
inline double cuts_for(double length) { return std::max(1.0, std::ceil(length / longest_segment)); }

/// The number of segments, once long steps are cut.
double segment_count(const Steps& steps);

/// The last level at which length^m / m! is above the norm.
int line_level(double length, double least_norm);

/// A lower bound on the cost of a feature, which needs no survey.
double least_embedding_flops(const Steps& steps, double tolerance);

/// How closely a survey looks. A closer look gives sharper bounds, and so lower levels.
struct Resolution {
  double words;      ///< The most in one level of the survey's features.
  double tolerance;  ///< Of those features.
};

struct EmbeddingCost {
  double flops = 0;
  double feature_bytes = 0;
  double peak_bytes = 0;
  double tree_bytes = 0;  ///< Of all the parts together.
  int level = 0;          ///< The highest of any part, which may be above that of the whole.
};

/// The feature of some consecutive segments.
struct Part {
  Feature feature;
  Profile norms;
};

/// What an embedding holds: the whole path's feature, or the parts that a derivative needs.
enum class Keep : std::uint8_t { whole, parts, both };

struct Embedding {
  Feature feature;
  /// What the dropped terms can change in a kernel with any of the partners, to second order.
  double truncation = 0;
  double rounding = 0;
  std::vector<Part> parts{};  ///< In preorder.
};

/// A path halved again and again down to its segments, with a bound on the profile of each part.
/// The bounds tell how accurately each part is needed, before any large feature is computed.
class PathTree {
 public:
  /// Finds the bounds from low-level features. `tolerance` is this path's share of the error.
  /// No value if the path is too large for any level.
  static std::optional<PathTree> survey(const Steps& steps, double tolerance,
                                        Resolution resolution);

  /// Makes all that follows accurate enough for derivatives too.
  void allow_derivatives();

  /// How much each level of a partner's feature matters.
  [[nodiscard]] const Profile& profile() const { return reach(0); }

  /// What `embed` would cost; `partners` bounds the profile of every path that the feature will
  /// meet.
  [[nodiscard]] EmbeddingCost cost(ProfileView partners) const;
  [[nodiscard]] Embedding embed(ProfileView partners, Keep keep = Keep::whole) const;
  /// The derivative of the feature's dot product with `partner`, whose norm is at most 1, by the
  /// steps that were surveyed.
  [[nodiscard]] Matrix<double> differentiate(const Steps& steps, std::span<const Part> parts,
                                             const Feature& partner) const;

 private:
  struct Node {
    std::size_t index;
    std::size_t first;
    std::size_t count;
    int depth;
    double share;  ///< The nodes of one depth have shares that sum to at most 1.

    [[nodiscard]] Node left() const { return {index + 1, first, count / 2, depth + 1, share / 2}; }
    [[nodiscard]] Node right() const {
      return {index + 2 * (count / 2), first + count / 2, count - count / 2, depth + 1, share / 2};
    }
    /// Sums to less than 1 over the tree. Most goes near the root, where the work is.
    [[nodiscard]] double error_share() const { return share / ((depth + 1) * (depth + 2)); }
  };
  struct Sketch;
  struct Pass;
  struct Descent;

  PathTree(const Steps& steps, double tolerance, Resolution resolution);
  [[nodiscard]] Node root() const;
  [[nodiscard]] double rounding() const;
  [[nodiscard]] double least_importance() const;
  [[nodiscard]] const Profile& reach(std::size_t index) const {
    return (reaches_.empty() ? bounds_ : reaches_)[index];
  }
  Sketch sketch(const Node& node, WickMultiplier& multiplier);
  Part evaluate(const Node& node, ProfileView importance, Pass& pass) const;
  Part evaluate_root(ProfileView partners, Pass& pass) const;
  void raise_reaches(const Node& node, const Matrix<double>& points);
  void descend(const Node& node, const Feature& partner, Descent& descent) const;

  std::size_t channels_;
  double tolerance_;
  double negligible_;
  double sketch_tolerance_;
  int sketch_level_;
  bool bounded_ = true;
  std::vector<double> lengths_;
  Matrix<double> directions_;
  std::vector<Profile> bounds_;   ///< In preorder.
  std::vector<Profile> reaches_;  ///< The bounds, raised to allow for derivatives; or empty.
};

}  // namespace freesig::fock
