#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "freesig/numerics/sd/adjoint.hpp"
#include "freesig/numerics/sd/path_group.hpp"

namespace freesig::sd {

/// A group of paths, and the derivatives by them of a weighted sum of kernels. A path's wrap is
/// linear in its detours through the partners, so it is solved once, for their weighted sum.
template <class Value>
struct GroupAdjoint : PathGroup<Value> {
  struct Sums {
    Matrix<double> derivative;
    /// By each step's inner product with itself, not yet in `derivative`.
    std::vector<double> by_squares;
  };

  std::vector<Sums> sums;  // one for each member
  Table<Value> wrap;

  void start(const RankedPaths& paths, std::size_t begin, std::size_t end, Role role,
             const Control& control);
  /// Completes each member's derivative.
  void finish(Role role, const Control& control);
};

/// The two rectangles between a row and a group of columns. Its memory is reused.
template <class Value>
class PairAdjoint {
 public:
  /// Returns the weighted sum of the kernels. It changes the row, but not the columns.
  Estimate solve(GroupAdjoint<Value>& row, const GroupAdjoint<Value>& columns,
                 std::span<const double> weights, const Control& control);
  /// Adds the rest of what `solve` found, to both sides.
  void add(GroupAdjoint<Value>& row, GroupAdjoint<Value>& columns, const Control& control);

 private:
  Table<Value> out_;
  Table<Value> back_;
  Matrix<Value> edges_;
  Matrix<Trace<Value>> traces_;
};

extern template struct GroupAdjoint<double>;
extern template struct GroupAdjoint<Lanes>;
extern template class PairAdjoint<double>;
extern template class PairAdjoint<Lanes>;

}  // namespace freesig::sd
