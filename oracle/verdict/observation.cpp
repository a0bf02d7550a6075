#include "freesig/oracle/verdict/observation.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "freesig/oracle/cases/allowance.hpp"
#include "freesig/oracle/text.hpp"

namespace freesig::oracle {

std::string_view to_string(Mishap mishap) {
  constexpr std::array<std::string_view, 7> names{"error",     "crash",       "hang", "no-answer",
                                                  "malformed", "out-of-turn", "noise"};
  return names.at(static_cast<std::size_t>(mishap));
}

std::string advice(Mishap mishap) {
  switch (mishap) {
    case Mishap::error:
      return "it reported an error on a valid input; decline with \"unsupported\" if that is meant";
    case Mishap::crash:
      return "it ended with a request unanswered";
    case Mishap::hang:
      return "it hangs, does not flush its answer, or needs a longer --timeout";
    case Mishap::no_answer:
      return "every request needs one line in reply";
    case Mishap::malformed:
      return R"(a reply is one line of JSON, such as {"id": "...", "value": 0.5})";
    case Mishap::out_of_turn:
      return "each request needs exactly one reply, with its own id";
    case Mishap::noise:
      return "standard output is for replies alone; print anything else to standard error";
  }
  return "";
}

std::string Observation::expected_text() const {
  if (verdict == Verdict::wrong_length) {
    return fmt::format("{} numbers", item.expected.size());
  }
  const std::string value = expected().to_string();
  return item.expected.size() == 1 ? value : fmt::format("{} at entry {}", value, worst);
}

std::string Observation::observed_text() const {
  if (verdict == Verdict::wrong_length) {
    return fmt::format("{} numbers", reply.values.size());
  }
  return quoted_line(reply.values.empty() ? reply.incidents.back().detail : observed().to_string());
}

std::string_view Observation::problem() const {
  if (verdict == Verdict::unanswered) {
    return to_string(reply.incidents.back().mishap);
  }
  if (verdict == Verdict::wrong_length) {
    return "wrong-length";
  }
  return verdict == Verdict::not_finite ? "not-finite" : "wrong-value";
}

double allowed_error(const Value& expected, double rounding, double tolerance) {
  const bool beyond_doubles = tolerance < std::numeric_limits<double>::epsilon() / 2;
  return tolerance + (beyond_doubles ? 0 : rounding / std::max(1.0, std::abs(expected.nearest)));
}

Observation observe(Case item, Reply reply, const Settings& settings) {
  const bool is_misshapen = !reply.values.empty() && reply.values.size() != item.expected.size();
  if (is_misshapen && (item.request.is_row() || item.request.quantity == Quantity::prefixes)) {
    return {std::move(item), std::move(reply), Verdict::wrong_length, 0, HUGE_VAL};
  }
  if (is_misshapen) {
    reply = Reply::after(Mishap::malformed, fmt::format("{} numbers where {} were expected",
                                                        reply.values.size(), item.expected.size()));
  }
  if (reply.values.empty() && !reply.unsupported && reply.incidents.empty()) {
    reply.incidents.push_back({Mishap::no_answer, "no answer"});
  }
  Observation seen{std::move(item), std::move(reply)};
  if (seen.reply.values.empty()) {
    const bool declined =
        seen.reply.unsupported ||
        (seen.item.may_refuse() && seen.reply.incidents.back().mishap == Mishap::error);
    seen.verdict = declined ? Verdict::declined : Verdict::unanswered;
    return seen;
  }
  seen.rounding = working_allowance(seen.request(), seen.item.rounding, settings);
  double worst_excess = -1;
  for (std::size_t i = 0; i < seen.item.expected.size(); ++i) {
    const Value& expected = seen.item.expected[i];
    const double error = relative_error(seen.reply.values[i], expected);
    const double excess = error / allowed_error(expected, seen.rounding, settings.tolerance);
    if (excess > worst_excess) {
      worst_excess = excess;
      seen.worst = i;
      seen.error = error;
    }
  }
  if (!seen.observed().is_finite()) {
    seen.verdict = Verdict::not_finite;
  } else {
    seen.verdict = worst_excess <= 1 ? Verdict::right : Verdict::wrong_value;
  }
  return seen;
}

// Errors of size r move an eigenvalue by at most side r, so the shifted matrix must be definite.
bool is_gram_matrix(std::span<const Value> entries, std::size_t side, double rounding) {
  Matrix<double> factor(side, side);
  for (std::size_t i = 0; i < side; ++i) {
    for (std::size_t j = 0; j <= i; ++j) {
      double rest = entries[i * side + j].nearest;
      if (std::abs(rest - entries[j * side + i].nearest) > 2 * rounding) {
        return false;
      }
      for (std::size_t k = 0; k < j; ++k) {
        rest -= factor(i, k) * factor(j, k);
      }
      factor(i, j) =
          i == j ? std::sqrt(rest + 2 * static_cast<double>(side) * rounding) : rest / factor(j, j);
    }
    if (!(factor(i, i) > 0)) {
      return false;
    }
  }
  return true;
}

}  // namespace freesig::oracle
