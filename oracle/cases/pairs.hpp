#pragma once

#include <algorithm>
#include <map>
#include <utility>
#include <vector>

#include "freesig/oracle/request.hpp"

// The pairs of paths that a Gram matrix or an MMD is made of.
namespace freesig::oracle {

/// Applies `solve` once to each distinct pair, since a large batch repeats a few paths.
template <class Solve>
auto over_pairs(const std::vector<Points>& xs, const std::vector<Points>& ys, Solve solve) {
  using Result = decltype(solve(Path(xs[0]), Path(ys[0])));
  using Key = std::vector<double>;
  std::map<std::pair<Key, Key>, Result> known;
  Matrix<Result> results(xs.size(), ys.size());
  for (std::size_t i = 0; i < xs.size(); ++i) {
    for (std::size_t j = 0; j < ys.size(); ++j) {
      const Key x(xs[i].entries().begin(), xs[i].entries().end());
      const Key y(ys[j].entries().begin(), ys[j].entries().end());
      const auto [entry, is_new] = known.try_emplace(std::minmax(x, y));
      if (is_new) {
        entry->second = solve(Path(xs[i]), Path(ys[j]));
      }
      results(i, j) = entry->second;
    }
  }
  return results;
}

/// The three blocks of the unbiased MMD^2: calls visit(entry, weight) off the two diagonals.
template <class Solve, class Visit>
void visit_mmd_terms(const Request& request, Solve solve, Visit visit) {
  const auto block = [&](const auto& rows, const auto& columns, bool across) {
    const auto entries = over_pairs(rows, columns, solve);
    const Rational weight(across ? -2 : 1, rows.size() * (columns.size() - (across ? 0 : 1)));
    for (std::size_t i = 0; i < rows.size(); ++i) {
      for (std::size_t j = 0; j < columns.size(); ++j) {
        if (across || i != j) {
          visit(entries(i, j), weight);
        }
      }
    }
  };
  block(request.xs, request.xs, false);
  block(request.ys, request.ys, false);
  block(request.xs, request.ys, true);
}

}  // namespace freesig::oracle
