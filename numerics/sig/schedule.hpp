#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

#include "freesig/numerics/sig/plan.hpp"

// What values and derivatives share: the order of the pairs, and when to solve again.
namespace freesig::sig {

// Larger pairs go one at a time, so that threads share each and progress is reported often.
inline constexpr double most_batched_cells = 1 << 22;
// With fewer pairs, too many lanes of a batch would idle.
inline constexpr std::size_t fewest_batched_pairs = 5;

/// How many times too large the truncation is. There is no use in going far below the rounding.
inline double excess(const Estimate& estimate, double tolerance, double scale) {
  return estimate.truncation / std::max(tolerance * std::max(1.0, scale), estimate.rounding);
}

/// Plans and solves until solve(plan), which returns the largest excess, has met the tolerance.
template <class Solve>
void refine(std::span<const Steps> xs, std::span<const Steps> ys, double tolerance,
            const Solve& solve) {
  for (double tightening = 1;;) {
    const double ratio = solve(make_plan(xs, ys, tolerance, tightening));
    if (ratio <= 1) {
      return;
    }
    // Values that are mostly error overstate the amplification, so no one step goes too far.
    tightening *= std::min(4 * ratio, 1e6);
  }
}

inline double cell_count(const PathPair& pair) {
  return static_cast<double>(pair.x->size()) * static_cast<double>(pair.y->size());
}

inline PathPair only_pair(const Plan& plan) { return {plan.xs.data(), plan.columns().data()}; }

/// The lanes' lag wastes a fixed number of columns, so the longer path should be y.
inline bool is_better_swapped(const PathPair& pair) { return pair.x->size() > pair.y->size(); }

/// The entries that a Gram matrix needs, numbered so that neighbours have paths of similar sizes.
class Entries {
 public:
  Entries(const Plan& plan, bool symmetric)
      : symmetric_(symmetric),
        xs_(plan.xs),
        ys_(plan.columns()),
        rows_(by_size(xs_)),
        columns_(by_size(ys_)) {}

  [[nodiscard]] bool is_symmetric() const { return symmetric_; }
  [[nodiscard]] std::size_t size() const {
    return is_symmetric() ? triangle(rows_.size()) : rows_.size() * columns_.size();
  }
  [[nodiscard]] PathPair operator[](std::size_t k) const {
    if (!is_symmetric()) {
      return {&xs_[rows_[k / columns_.size()]], &ys_[columns_[k % columns_.size()]]};
    }
    const auto row = static_cast<std::size_t>((std::sqrt(static_cast<double>(8 * k + 1)) - 1) / 2);
    return {&xs_[rows_[row]], &ys_[columns_[k - triangle(row)]]};
  }
  /// A pair's row and column in the matrix.
  [[nodiscard]] std::pair<std::size_t, std::size_t> place(const PathPair& pair) const {
    return {pair.x - xs_.data(), pair.y - ys_.data()};
  }

 private:
  static std::size_t triangle(std::size_t side) { return side * (side + 1) / 2; }
  static std::vector<std::size_t> by_size(std::span<const CutPath> paths) {
    std::vector<std::size_t> order(paths.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](std::size_t k) { return paths[k].size(); });
    return order;
  }

  bool symmetric_;
  std::span<const CutPath> xs_;
  std::span<const CutPath> ys_;
  std::vector<std::size_t> rows_;
  std::vector<std::size_t> columns_;
};

}  // namespace freesig::sig
