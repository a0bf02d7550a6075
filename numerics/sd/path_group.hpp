#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "freesig/numerics/sd/lanes.hpp"
#include "freesig/numerics/sd/layout.hpp"

namespace freesig::sd {

/// A row of a Gram matrix is one path, in every lane. Columns take a lane each, and run backwards.
/// Partners are the rows of a paired set, which take a lane each too.
enum class Role : std::uint8_t { row, column, partner };

/// The paths that share a `Value`, which is double or Lanes, with their own triangle.
template <class Value>
struct PathGroup {
  struct Member {
    std::size_t index;
    const Steps* steps;
    const PlannedPath* plan;
    Chain<double> chain;
  };

  std::vector<Member> members;
  Chain<Value> chain;
  Matrix<Value> edges;
  Table<Value> own;

  /// Takes the paths of the ranks [begin, end).
  void solve(const RankedPaths& paths, std::size_t begin, std::size_t end, Role role, Right right,
             const Control& control);
  /// Of a row or of partners.
  [[nodiscard]] std::size_t member_in(std::size_t lane) const {
    return members.size() == 1 ? 0 : lane;
  }
  /// The weights of the edges from a row to these columns.
  [[nodiscard]] Matrix<Value> edges_from(const PathGroup& row) const;
};

extern template struct PathGroup<double>;
extern template struct PathGroup<Lanes>;

}  // namespace freesig::sd
