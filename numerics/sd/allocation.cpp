#include "freesig/numerics/sd/allocation.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <queue>
#include <utility>

#include "freesig/core/cancellation.hpp"
#include "freesig/numerics/sd/cell.hpp"

namespace freesig::sd {
namespace {

// Up to this length, the feedback of rational states sums to less than 1 in magnitude.
constexpr double longest_rational_piece = 1.25;

// No machine holds a table of this side, so estimates past it need not be refined.
constexpr double impossible_states = 1e8;

// log((2q)! binom(2q - 1, q)), the constant in the error of a Pade approximant to exp.
double log_pade_constant(std::size_t states) {
  thread_local std::vector<double> table{0, std::log(2.0)};
  while (table.size() <= states) {
    const auto q = static_cast<double>(table.size());
    table.push_back(table.back() + std::log(4 * (2 * q - 1) * (2 * q - 1)));
  }
  return table[states];
}

/// The estimated error of a step, as its states grow.
struct StepError {
  double log_length;  // of one piece
  double length;
  double log_pieces;
  bool rational;

  [[nodiscard]] double log_error(std::size_t states) const {
    const auto q = static_cast<double>(states);
    if (rational) {
      return log_pieces + 2 * q * log_length - log_pade_constant(states) + 0.4 * length * length;
    }
    // Kapteyn's bound on the Bessel function in the first weight left out.
    const double order = q + 2;
    const double log_ratio = std::min(0.0, log_length + std::log(2 / order));
    const double root = std::sqrt(-std::expm1(2 * log_ratio));
    return order * (log_ratio + root - std::log1p(root)) + std::log(2 * order) - log_length;
  }

  /// An error below budget * length keeps the derivative by a short step accurate too.
  [[nodiscard]] std::size_t least_states(double log_budget, std::size_t most) const {
    auto states =
        static_cast<std::size_t>(rational ? 1 : std::min(2 * length + 1, impossible_states));
    while (states < most && length < impossible_states &&
           log_error(states) > log_budget + std::min(0.0, log_length)) {
      ++states;
    }
    return states;
  }
};

StepError whole(double log_length) { return {log_length, std::exp(log_length), 0, false}; }

StepError cut(double log_length, double longest) {
  const double log_excess = log_length - std::log(longest);
  if (log_excess <= 0) {
    return {log_length, std::exp(log_length), 0, true};
  }
  const double log_pieces =
      log_excess > 40 ? log_excess : std::log(std::ceil(std::exp(log_excess)));
  return {log_length - log_pieces, std::exp(log_length - log_pieces), log_pieces, true};
}

/// Adds a state where the error per state is largest, until the budget is met or none can be added.
bool meet_budget(std::span<const StepError> errors, double log_budget, std::size_t most,
                 std::span<Allotment> allotments) {
  const auto share = [&](std::size_t k) {
    return std::exp(errors[k].log_error(allotments[k].states) - log_budget);
  };
  std::priority_queue<std::pair<double, std::size_t>> largest;
  double total = 0;
  const auto account = [&](std::size_t k) {
    cancellation_point();
    const double part = share(k);
    total += part;
    if (allotments[k].states < most) {
      largest.emplace(part / allotments[k].pieces, k);
    }
  };
  for (std::size_t k = 0; k < errors.size(); ++k) {
    account(k);
  }
  while (total > 1 && !largest.empty()) {
    const auto [part, k] = largest.top();
    if (part * allotments[k].pieces < 1e-3 / static_cast<double>(errors.size())) {
      break;  // the excess lies in steps that can take no more states
    }
    largest.pop();
    total -= part * allotments[k].pieces;
    ++allotments[k].states;
    account(k);
  }
  return total <= 1;
}

}  // namespace

std::vector<Allotment> allocate(std::span<const double> log_lengths, double log_budget,
                                StateKinds kinds) {
  const std::size_t most =
      kinds == StateKinds::unrolled ? max_double_states : std::numeric_limits<int>::max();
  std::vector<Allotment> allotments(log_lengths.size());
  std::vector<StepError> errors(log_lengths.size());
  for (double longest = longest_rational_piece;; longest *= 0.93) {
    for (std::size_t k = 0; k < errors.size(); ++k) {
      const auto allot = [&](const StepError& error) {
        cancellation_point();
        return Allotment{std::round(std::exp(error.log_pieces)),
                         error.least_states(log_budget, most), error.rational};
      };
      errors[k] =
          kinds == StateKinds::polynomial ? whole(log_lengths[k]) : cut(log_lengths[k], longest);
      allotments[k] = allot(errors[k]);
      if (kinds == StateKinds::any && allotments[k].pieces > 1 &&
          allotments[k].pieces < impossible_states) {
        const Allotment uncut = allot(whole(log_lengths[k]));
        if (total_states({&uncut, 1}) <= total_states({&allotments[k], 1})) {
          errors[k] = whole(log_lengths[k]);
          allotments[k] = uncut;
        }
      }
    }
    if (total_states(allotments) > impossible_states ||
        meet_budget(errors, log_budget, most, allotments)) {
      return allotments;
    }
  }
}

double total_states(std::span<const Allotment> allotments) {
  double total = 0;
  for (const Allotment& allotment : allotments) {
    total += allotment.pieces * static_cast<double>(allotment.states);
  }
  return total;
}

}  // namespace freesig::sd
