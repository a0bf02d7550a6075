#pragma once

#include <deque>
#include <span>
#include <vector>

#include "freesig/numerics/problem/problem.hpp"

namespace freesig {

/// A problem cut into blocks whose paths are of like size, so that a large path makes only its own
/// row and column dearer. The blocks of the largest paths come first.
class Blocks {
 public:
  explicit Blocks(const Problem& whole);
  Blocks(const Blocks&) = delete;
  Blocks& operator=(const Blocks&) = delete;

  [[nodiscard]] std::span<const Problem> all() const { return blocks_; }
  /// Whether all paths are known to be of about unit size or less.
  [[nodiscard]] bool are_small() const { return are_small_; }
  /// The pair of the whole problem that is likely to have the largest kernel.
  [[nodiscard]] Pair largest() const { return largest_; }

 private:
  struct SizeClass {
    std::vector<Steps> steps;
    std::vector<Source> sources;
  };

  void add(const Problem& whole, const SizeClass& rows, const SizeClass& columns, Shape shape);

  std::deque<SizeClass> classes_;
  std::deque<Matrix<double>> weights_;
  std::vector<Problem> blocks_;
  bool are_small_ = false;
  Pair largest_;
};

/// Where a pair of a block lies in the whole problem.
[[nodiscard]] inline Pair place_of(const Problem& block, Pair pair) {
  return {block.x_sources[pair.row].place, block.y_sources[pair.column].place};
}

}  // namespace freesig
