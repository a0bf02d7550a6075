#pragma once

#include <functional>
#include <limits>
#include <string>

#include "freesig/core/parallel.hpp"
#include "freesig/numerics/problem/problem.hpp"

namespace freesig {

/// A route's answer to a problem: a way to solve it, or none.
struct Offer {
  /// The predicted time on one core. It uses no clock, so that a rerun takes the same route.
  double seconds = std::numeric_limits<double>::infinity();
  std::function<Solution(const Problem&, const Control&)> solve = nullptr;
  /// Why there is no way, if the route is meant for such problems and the user can do something.
  std::string refusal{};

  static Offer refused(std::string reason) { return {.refusal = std::move(reason)}; }
};

/// A route's arithmetic. Those from `proved_doubles` on certify their kernels.
enum class Rung : std::uint8_t { doubles, twofold, proved_doubles, words, balls };

/// Whether a route gives whole kernels, those cut at `KernelSpec::level`, or either.
enum class Levels : std::uint8_t { whole, cut, either };

/// One method. It knows nothing of the chooser or of other routes.
struct Route {
  const char* name;
  /// The route may decline without a reason once it sees that it cannot beat `budget` seconds.
  Offer (*price)(const Problem& problem, double budget, const Control& control);
  Rung rung = Rung::doubles;
  /// The value of `KernelSpec::method` that insists on it, if any.
  Method method = Method::automatic;
  bool on_device = false;
  Levels levels = Levels::whole;
  /// Its work is mostly path by path, and blocks of paths would repeat it.
  bool embeds_paths = false;
};

/// Solves the pairs one by one: all threads share a single pair, and otherwise each takes its own.
/// `solve` gives a ball.
[[nodiscard]] Solution enclose_each(const Problem& problem, const Control& control,
                                    const std::function<Ball(Pair, const Control&)>& solve);

/// A kernel and its derivatives by the steps of both paths. They are divided by 2^exponent.
struct PairDerivative {
  Estimate kernel;
  Matrix<double> x;
  Matrix<double> y;
  /// Of each derivative by a point.
  double error = 0;
  long exponent = 0;
};

/// Whether a pair's kernel and derivatives are accurate enough.
[[nodiscard]] bool accepts(const Problem& problem, Pair pair, const PairDerivative& found);
/// Adds a pair to the solution's derivative, or to those left out.
void add(Solution& solution, const Problem& problem, Pair pair, const PairDerivative& found);
/// Adds every pair that has a weight, in order.
[[nodiscard]] Solution differentiate_each(
    const Problem& problem, const Control& control,
    const std::function<PairDerivative(Pair, const Control&)>& solve);

/// What a route returns if it finds that it cannot solve the problem after all.
[[nodiscard]] Solution unsolved(const Problem& problem);

/// Rounding errs by at most about this many times more in a derivative than in a kernel of size 1.
inline constexpr double rounding_slope_gain = 4;

/// The derivative of a kernel with K(x, x) = 1, by a solver that leaves that constant out, and
/// whose derivatives by one pair are truncated by at most `gain` times its tolerance.
class UnitKernelDerivative {
 public:
  /// Truncation may take `share` of the limit.
  UnitKernelDerivative(const Problem& problem, double gain, double share);

  [[nodiscard]] double tolerance() const { return tolerance_; }
  [[nodiscard]] Solution finish(GramDerivative derivative) const;

 private:
  double constant_ = 0;
  double truncation_ = 0;
  double limit_ = 0;
  double tolerance_ = 0;
};

}  // namespace freesig
