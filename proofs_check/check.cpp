#include "freesig/proofs_check/check.hpp"

#include <algorithm>
#include <chrono>
#include <exception>

#include "freesig/core/error.hpp"

namespace freesig::proofs {
namespace {

/// Unwinds a claim whose status is settled.
struct ClaimEnded : std::exception {};

/// Carries an exception of the caller's past the handler for the claim's own errors.
struct PollThrew : std::exception, std::nested_exception {};

}  // namespace

Result Check::run(const Claim& claim, Depth depth, const Ingredients& ingredients,
                  const std::function<void()>& poll) {
  const auto start = std::chrono::steady_clock::now();
  const Precision precision(2 * first_precision);
  Check check(depth, ingredients, poll);
  Result& result = check.result_;
  result.claim = claim;
  try {
    claim.run(check);
    check.conclude();
  } catch (const ClaimEnded&) {
    // The result already says why it ended.
  } catch (const PollThrew& cancellation) {
    cancellation.rethrow_nested();
  } catch (const Error& error) {
    result.status = Status::failed;
    result.problem = error.what();
  }
  result.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  return std::move(result);
}

void Check::decide(const std::function<Truth()>& attempt, const std::string& instance) {
  expect(settle(attempt, instance) == Truth::yes, "{}", instance);
}

void Check::decide_bound(const std::function<Ball()>& error, const std::function<Ball()>& bound,
                         const std::string& instance) {
  Ball found;
  Ball allowed;
  decide(
      [&] {
        found = abs(error());
        allowed = bound();
        return less_equal(found, allowed);
      },
      instance);
  measure(found.to_double(), allowed.to_double());
}

void Check::measure(double error, double bound) {
  closest_ = std::max(closest_.value_or(0), bound > 0 ? error / bound : 0);
}

void Check::refute(bool reproduced, std::string counterexample) {
  if (!reproduced) {
    end(Status::failed, "the counterexample was not reproduced: " + counterexample);
  }
  result_.counterexamples.push_back(std::move(counterexample));
}

void Check::refute_by_balls(const std::function<Truth()>& attempt, std::string counterexample) {
  const bool reproduced = settle(attempt, counterexample) == Truth::yes;
  refute(reproduced, std::move(counterexample));
}

void Check::skip(std::string reason) { end(Status::skipped, std::move(reason)); }

void Check::count_instance() {
  ++result_.instances;
  try {
    poll_();
  } catch (...) {
    throw PollThrew();
  }
}

void Check::fail(const std::string& instance) { end(Status::failed, "false for " + instance); }

void Check::end(Status status, std::string problem) {
  result_.status = status;
  result_.problem = std::move(problem);
  throw ClaimEnded();
}

Truth Check::settle(const std::function<Truth()>& attempt, const std::string& instance) {
  for (long bits = first_precision; bits <= last_precision; bits *= 2) {
    const Precision precision(bits);
    if (const Truth answer = attempt(); answer != Truth::unknown) {
      return answer;
    }
  }
  end(Status::undecided, fmt::format("not decided at {} bits: {}", last_precision, instance));
}

void Check::conclude() {
  if (result_.instances == 0 || result_.range.empty()) {
    end(Status::failed, "the claim checked no instance, or did not state its range");
  }
  if (result_.claim.is_erratum() == result_.counterexamples.empty()) {
    end(Status::failed, "an erratum needs both a counterexample and a repair");
  }
  if (closest_) {
    note(fmt::format("The largest error was {:.3g} of its bound.", *closest_));
  }
  result_.status = result_.claim.is_erratum() ? Status::refuted_as_printed : Status::holds;
}

}  // namespace freesig::proofs
