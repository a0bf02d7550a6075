#pragma once

#include <cmath>
#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "freesig/core/matrix.hpp"
#include "freesig/numerics/chen/algebra.hpp"
#include "freesig/numerics/chen/level_norms.hpp"
#include "freesig/numerics/geometry/steps.hpp"

// A path is halved down to short runs of steps, whose signatures are multiplied on the way back.
namespace freesig::chen {

/// Bounds, level by level, for a signature that was computed in part.
struct Bounds {
  LevelNorms norms;
  LevelNorms dropped;
  LevelNorms rounding;
  /// If asked for: the true derivative by any one entry of a step, and what is dropped of that.
  LevelNorms slopes;
  LevelNorms dropped_slopes;

  /// What a partner's errors meet. Where both paths err, each is charged half. With slopes, it
  /// bounds both the true signature and its derivative.
  [[nodiscard]] LevelNorms reach() const;
};

/// The products of a tree, which a derivative goes back through.
struct Part {
  Feature signature;
  std::size_t steps = 0;
  std::vector<Part> halves{};
};

/// How accurately a signature is needed.
struct Aim {
  /// Bounds every signature that it will meet.
  LevelNorms partners;
  /// What an error at each level of a part is guessed to do to those kernels.
  LevelNorms importance;
  double tolerance = 0;
  bool has_slopes = false;
  bool keeps_parts = false;
  /// No part goes higher, whatever the error.
  int most_level = LevelNorms::count;
  double most_seconds = HUGE_VAL;
};

struct Signed {
  Part whole;
  Bounds bounds;
  /// As predicted.
  double seconds = 0;
};

/// Each part is cut at the lowest level that the aim allows. No value if it would take too long, or
/// a level would not fit in memory.
[[nodiscard]] std::optional<Signed> sign(const Steps& path, const Aim& aim);

struct Signing {
  const Steps* path;
  const Aim* aim;
  std::optional<Signed> result{};
};

/// As `sign`, without slopes or parts. It leaves out the paths whose tensors are too large for
/// lanes.
void sign_in_lanes(std::span<Signing> paths);

// What the two trees share.

[[nodiscard]] double depths_for(std::size_t steps);
/// Of the tolerance, for a part that has this fraction of the steps.
[[nodiscard]] double share_of(double fraction, double depths);
/// The most that any term of a run's signature takes.
[[nodiscard]] inline double run_roundings(std::size_t steps, int level) {
  return static_cast<double>(steps) + 4 * level;
}
/// The last levels of a root are computed for their bounds' sake. This drops those whose true norms
/// do not matter, and returns the level that is left.
[[nodiscard]] int trim(Bounds& bounds, int level, const Aim& aim);

/// The derivative of the dot product of a path's signature with `partner`, by its steps.
[[nodiscard]] Matrix<double> differentiate(const Matrix<double>& steps, const Feature& partner);
/// The same for a tree whose parts were kept. The partner's level is at most the tree's.
[[nodiscard]] Matrix<double> differentiate(const Matrix<double>& steps, const Part& whole,
                                           const Feature& partner);

}  // namespace freesig::chen
