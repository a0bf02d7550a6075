#pragma once

#include <fmt/core.h>

#include <functional>
#include <optional>
#include <string>
#include <utility>

#include "freesig/core/ball.hpp"
#include "freesig/proofs_check/claim.hpp"
#include "freesig/proofs_check/registry.hpp"

namespace freesig::proofs {

inline constexpr long first_precision = 64;
inline constexpr long last_precision = 1024;

/// What a claim is handed: the things to check, how far to go, and a record of what it found. The
/// first instance that fails ends the claim. A claim that checks no instance or states no range
/// fails too, as does an erratum that reproduces no counterexample.
class Check {
 public:
  /// Runs the claim. `poll` is called between instances, and may throw to cancel.
  static Result run(const Claim& claim, Depth depth, const Ingredients& ingredients,
                    const std::function<void()>& poll);

  [[nodiscard]] const Ingredients& with() const { return *ingredients_; }

  template <class T>
  [[nodiscard]] T size(T quick, T deep) const {
    return depth_ == Depth::deep ? deep : quick;
  }

  /// States exactly what the claim covers. Call it first, so that a failure reports it too.
  template <class... Args>
  void covers(fmt::format_string<Args...> text, Args&&... args) {
    result_.range = fmt::format(text, std::forward<Args>(args)...);
  }

  /// One instance of the statement (for an erratum, of the repair). The text names the instance.
  template <class... Args>
  void expect(bool holds, fmt::format_string<Args...> instance, Args&&... args) {
    count_instance();
    if (!holds) {
      fail(fmt::format(instance, std::forward<Args>(args)...));
    }
  }

  /// One instance decided by balls. `attempt` runs at doubling working precisions, from
  /// first_precision to last_precision, until it answers; otherwise the claim is undecided.
  void decide(const std::function<Truth()>& attempt, const std::string& instance);

  /// One instance of error <= bound. The result notes how close the errors came, since a bound that
  /// they never near has hardly been tried.
  void decide_bound(const std::function<Ball()>& error, const std::function<Ball()>& bound,
                    const std::string& instance);
  /// Counts towards that note, for a bound that is decided in another way.
  void measure(double error, double bound);

  /// A counterexample to the printed statement. The claim fails unless it is reproduced.
  void refute(bool reproduced, std::string counterexample);

  /// The same, decided by balls.
  void refute_by_balls(const std::function<Truth()>& attempt, std::string counterexample);

  void note(std::string text) { result_.notes.push_back(std::move(text)); }
  void plot(Curve curve) { result_.curves.push_back(std::move(curve)); }

  /// Ends the claim with the status `skipped`.
  [[noreturn]] void skip(std::string reason);

 private:
  Check(Depth depth, const Ingredients& ingredients, std::function<void()> poll)
      : depth_(depth), ingredients_(&ingredients), poll_(std::move(poll)) {}

  void count_instance();
  [[noreturn]] void fail(const std::string& instance);
  [[noreturn]] void end(Status status, std::string problem);
  Truth settle(const std::function<Truth()>& attempt, const std::string& instance);
  void conclude();

  Depth depth_;
  const Ingredients* ingredients_;
  std::function<void()> poll_;
  Result result_;
  std::optional<double> closest_;
};

}  // namespace freesig::proofs
