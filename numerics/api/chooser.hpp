#pragma once

#include <bitset>
#include <cstddef>
#include <vector>

#include "freesig/numerics/api/blocks.hpp"
#include "freesig/numerics/problem/route.hpp"
#include "freesig/numerics/routes/list.hpp"

namespace freesig {

/// The one place where routes are chosen. Each block of a problem takes the cheapest route, and
/// each pair whose error is then too large takes the cheapest one that it has not tried.
class Chooser {
 public:
  /// Prices the problem, whose sources are numbered from 0. Throws LimitError if no route takes it.
  Chooser(const Problem& problem, const Control& control, routes::List routes = routes::all());

  /// The predicted time on one core, if no pair needs a second route.
  [[nodiscard]] double seconds() const;
  /// The value of KernelSpec::method that makes every block take the route chosen for it.
  [[nodiscard]] Method method() const;
  /// Gives notice if the job is long, and says whether it did.
  bool announce(const Control& control) const;
  /// Certified results are balls, and their values hold only the routes.
  /// Every result is accurate and, unless the problem takes exponents, finite. Otherwise it throws.
  [[nodiscard]] Solution solve(const Control& control) const;

 private:
  using Tried = std::bitset<64>;
  struct Choice {
    std::size_t route = 0;
    Offer offer;
  };
  /// A pair of the whole problem that is not yet solved.
  struct Open {
    Pair pair;
    Tried tried;
    bool has_overflowed = false;
  };

  [[nodiscard]] Choice choose(const Problem& problem, Tried tried, const Control& control) const;
  /// Adds a block to the whole, by another route if its own gives up.
  void solve_block(const Problem& block, const Choice& choice, Tried tried, Solution& whole,
                   const Control& control) const;
  /// Moves what is accurate of a block's solution into the whole, and lists the rest.
  void collect(const Problem& block, Solution part, std::size_t route, Tried tried, Solution& whole,
               std::vector<Open>& open) const;
  void climb(std::vector<Open> open, Solution& whole, const Control& control) const;
  [[nodiscard]] std::string advice(const Control& control) const;

  Problem problem_;
  routes::List routes_;
  Blocks blocks_;
  /// One for each block, or a single one for the whole problem.
  std::vector<Choice> choices_;
};

/// Gives notice if this much work on one core is a long wait. `advice` is asked only then.
bool announce_wait(double seconds, const Control& control, const char* what,
                   const std::function<std::string()>& advice);

}  // namespace freesig
