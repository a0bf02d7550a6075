#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <span>
#include <vector>

#include "freesig/numerics/problem/pair_set.hpp"
#include "freesig/numerics/sd/planned_path.hpp"

namespace freesig::sd {

/// Planned paths, ranked so that those sharing a vector are alike in size.
struct RankedPaths {
  std::span<const Steps> steps;
  std::vector<PlannedPath> plans;
  /// Only the paths that have some weight are planned and ranked.
  std::vector<std::size_t> by_rank;
  double largest_states = 0;
  double mean_states = 0;
};

/// The columns of these ranks, in groups that share a vector, and the rows that meet them.
struct ColumnBlock {
  std::size_t begin;
  std::size_t end;
  std::size_t lanes;
  std::size_t rows;

  [[nodiscard]] std::size_t groups() const { return (end - begin + lanes - 1) / lanes; }
  [[nodiscard]] std::size_t first_rank(std::size_t group) const {
    return std::min(begin + group * lanes, end);
  }
};

/// How a pair set is solved: a block of columns is held, and every row passes across it. A
/// symmetric set is solved above its diagonal, and on it unless it has weights, since K(x, x) is
/// constant. The two paths of a pair in a paired set have the same rank.
class Layout {
 public:
  Layout(const PairSet& pairs, double tolerance, const Control& control);

  [[nodiscard]] const RankedPaths& xs() const { return xs_; }
  [[nodiscard]] const RankedPaths& ys() const { return pairs_.is_symmetric() ? xs_ : ys_; }
  [[nodiscard]] const RankedPaths& rows() const { return transposed_ ? ys() : xs_; }
  [[nodiscard]] const RankedPaths& columns() const { return transposed_ ? xs_ : ys(); }
  /// Whether eight pairs are solved at once.
  [[nodiscard]] bool in_lanes() const { return in_lanes_; }
  [[nodiscard]] bool is_transposed() const { return transposed_; }
  [[nodiscard]] double largest_states() const { return xs_.largest_states + ys().largest_states; }
  /// By ranks.
  [[nodiscard]] Pair pair(std::size_t row, std::size_t column) const;
  /// The weights of a row against a group, or nothing if none is to be solved.
  [[nodiscard]] std::vector<double> weights(std::size_t row, const ColumnBlock& block,
                                            std::size_t group) const;
  /// Each held path takes the memory of `tables` tables.
  void for_each_block(double tables, const Control& control,
                      const std::function<void(const ColumnBlock&, const Control&)>& solve) const;
  /// The ranks of a paired set, in groups. A group takes the memory of `tables` tables.
  [[nodiscard]] ColumnBlock all_pairs(double tables) const;

 private:
  [[nodiscard]] std::size_t rows_before(std::size_t rank) const;

  PairSet pairs_;
  RankedPaths xs_;
  RankedPaths ys_;
  bool in_lanes_ = false;
  bool transposed_ = false;
};

}  // namespace freesig::sd
