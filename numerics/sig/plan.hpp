#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "freesig/numerics/geometry/extent.hpp"
#include "freesig/numerics/problem/pair_set.hpp"

// Chooses the degree and the cutting of long steps before a solve.
namespace freesig::sig {

/// One of the equal parts of a step.
struct Piece {
  std::size_t step;
  double fraction;
};

struct CutPath {
  const Steps* steps;
  Extent extent;
  Repetition repeated;
  double length = 0;
  std::vector<Piece> pieces{};
  double longest_piece = 0;
  /// The sum over the pieces of (length / longest_piece)^(degree + 1).
  double moment = 0;

  [[nodiscard]] std::size_t size() const { return pieces.size(); }
};

struct PathPair {
  const CutPath* x;
  const CutPath* y;
};

struct SweepPlan {
  std::size_t degree = 0;
  std::vector<CutPath> xs;
  /// Empty for a symmetric Gram matrix.
  std::vector<CutPath> ys;

  [[nodiscard]] PathPair pair(Pair which) const {
    return {&xs[which.row], &(ys.empty() ? xs : ys)[which.column]};
  }
};

/// For each path of one side, the longest reach that a piece may have.
struct Cutting {
  std::vector<double> reach_limits;
  double pieces = 0;
  double steps = 0;
};

struct Choice {
  std::size_t degree = 0;
  /// Multiply-adds in one sweep of every pair.
  double work = 0;
  Cutting x;
  Cutting y;
};

class Planner {
 public:
  Planner(const PairSet& pairs, double tolerance);

  /// The mean cost of a pair, in sweeps.
  [[nodiscard]] double sweeps() const { return sweeps_; }
  /// The cheapest of these degrees that is expected to meet the tolerance over `tightening`.
  [[nodiscard]] Choice choose(double tightening, std::span<const std::size_t> degrees) const;
  [[nodiscard]] SweepPlan cut(const Choice& choice) const;

 private:
  struct Collection {
    explicit Collection(std::span<const Steps> steps);
    /// The most that any of these paths weighs on the other side's steps, relative to a straight
    /// line of the largest diameter.
    [[nodiscard]] double weight(std::size_t m) const;
    /// Of every `stride`-th path.
    [[nodiscard]] Cutting cutting(const Collection& other, std::size_t m, double target,
                                  std::size_t stride) const;
    [[nodiscard]] std::vector<CutPath> cut(const Collection& other, const Cutting& how,
                                           std::size_t m) const;

    std::vector<CutPath> paths;
    /// For each, the most that its dropped terms are expected to be amplified.
    std::vector<double> gains;
    double diameter = 0;
  };

  /// If `is_sampled`, it only serves to compare degrees.
  [[nodiscard]] Choice choice_at(std::size_t degree, double tightening, bool is_sampled) const;
  [[nodiscard]] const Collection& columns() const { return ys_.paths.empty() ? xs_ : ys_; }

  Collection xs_;
  Collection ys_;
  double target_;
  double density_;
  double sweeps_ = 1;
};

}  // namespace freesig::sig
