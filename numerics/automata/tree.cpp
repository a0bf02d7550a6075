#include "freesig/numerics/automata/tree.hpp"

#include <algorithm>
#include <utility>

#include "freesig/core/limits.hpp"
#include "freesig/numerics/problem/problem.hpp"
#include "freesig/numerics/runtime/tuning.hpp"

namespace freesig::automata {
namespace {

/// Below this, rounding errors would be kept as states.
constexpr double noise = 100 * unit_roundoff;
/// Above this, products of errors would not be negligible.
constexpr double loosest_tolerance = 1e-3;
/// Of the tolerance. The chain sets the cost of every kernel, so it takes all that is left.
constexpr double share_of_the_tree = 0.7;

bool is_small(std::size_t channels, int level) {
  return states_of_feature(channels, level) <= tuning::most_states_of_a_feature;
}

}  // namespace

Compressor::Compressor(const Steps& path, double tolerance, double most_seconds, double most_spent)
    : path_(path),
      tolerance_(std::min(tolerance, loosest_tolerance)),
      most_seconds_(most_seconds),
      most_spent_(most_spent) {
  const double longest = path.size() == 0 ? 0 : std::ranges::max(path.lengths());
  depths_ = std::ceil(std::log2(static_cast<double>(path.size() + 1))) +
            std::ceil(std::log2(1 + longest / fock::longest_segment)) + 2;
}

// Half is spread evenly over the depths. The rest goes mostly near the root, where the work is.
double Compressor::allowance_for(double share) const {
  return share_of_the_tree * tolerance_ * share * (1 / depths_ + 0.4 * std::sqrt(share)) / 2;
}

template <class Work>
void Compressor::spend(Part& part, double allowance, const Work& work) const {
  Account spent;
  work(std::max(allowance, noise), spent);
  const double unavoidable = allowance < noise ? std::min(spent.dropped, noise) : 0;
  part.account += {spent.dropped - unavoidable, spent.seconds};
  part.rounding += noise + unavoidable;
}

void Compressor::convert(Part& part, double allowance) const {
  if (part.is_plain()) {
    spend(part, allowance, [&](double allowed, Account& account) {
      part.automaton = reduced(of_feature(part.feature, path_.channels()), allowed, account);
    });
    part.norms.clear();
  }
}

std::optional<Part> Compressor::line(std::span<const double> direction, double length,
                                     double share) const {
  if (length > fock::longest_segment) {
    const std::optional<Part> half = line(direction, length / 2, share / 2);
    return half ? join(*half, *half, share) : std::nullopt;
  }
  // From the first weight left out on, each is under half the one before.
  const double allowance = std::min(allowance_for(share), 1e-4);
  Part part{.norms = fock::segment_profile(length, allowance / 2), .rounding = 4 * unit_roundoff};
  const int level = static_cast<int>(part.norms.size()) - 1;
  double next = 2;
  for (int m = 1; m <= level + 1; ++m) next *= length / m;
  part.account = {next, tuning::seconds_of_a_plain_part};
  if (is_small(path_.channels(), level)) {
    part.feature = fock::segment_feature(direction, part.norms);
  } else {
    part.automaton = of_segment(direction, std::exchange(part.norms, {}));
  }
  return part;
}

std::optional<Part> Compressor::join(Part left, Part right, double share) const {
  const std::size_t channels = path_.channels();
  const double allowance = allowance_for(share);
  Part part{.steps = left.steps + right.steps};
  if (left.is_plain() && right.is_plain()) {
    const fock::Selection selection =
        fock::select_terms(left.norms, right.norms, {}, allowance, channels, 2 * 64);
    if (is_small(channels, selection.level)) {
      thread_local fock::WickMultiplier multiplier(channels);
      if (multiplier.channels() != channels) multiplier = fock::WickMultiplier(channels);
      part.feature = multiplier.multiply(left.feature, right.feature, selection);
      part.norms = part.feature.profile();
      part.account = {fock::weighted_sum(selection.dropped, {}),
                      tuning::seconds_of_a_plain_part + selection.flops * tuning::flop_seconds};
      part.rounding = 4 * unit_roundoff;
    }
  }
  if (!part.is_plain()) {
    convert(left, allowance / 2);
    convert(right, allowance / 2);
    const auto states = static_cast<double>(left.automaton.states() + right.automaton.states());
    const auto d = static_cast<double>(channels);
    if (states > tuning::most_states || !fits_in_memory(tuning::join_bytes(states, d)) ||
        left.account.seconds + right.account.seconds + tuning::least_join_seconds(states, d) >
            most_spent_) {
      return std::nullopt;
    }
    spend(part, allowance, [&](double allowed, Account& account) {
      part.automaton = joined(left.automaton, right.automaton, allowed / 16, account);
      if (share < 1) part.automaton = reduced(part.automaton, allowed, account);
    });
  }
  part.join_seconds = part.account.seconds;
  part.lower_join_seconds = std::max(left.join_seconds, right.join_seconds);
  for (const Part* half : {&left, &right}) {
    part.account += half->account;
    part.rounding += half->rounding;
  }
  if (!(part.account.dropped <= tolerance_)) return std::nullopt;
  return part;
}

std::optional<Part> Compressor::join(Part left, Part right) const {
  const double share =
      static_cast<double>(left.steps + right.steps) / static_cast<double>(path_.size());
  std::optional<Part> part = join(std::move(left), std::move(right), share);
  // A short part says little about the whole, and has cost little.
  if (part && !part->is_plain() && part->account.seconds > most_seconds_ / 6 &&
      projected_seconds(*part, tuning::least_pace_of_joins) - part->account.seconds >
          most_seconds_) {
    return std::nullopt;
  }
  return part;
}

std::optional<Part> Compressor::part(std::size_t first, std::size_t count) const {
  if (count > 1) {
    if (count >= 32) cancellation_point();
    std::optional<Part> left = part(first, count / 2);
    std::optional<Part> right = left ? part(first + count / 2, count - count / 2) : std::nullopt;
    return left && right ? join(std::move(*left), std::move(*right)) : std::nullopt;
  }
  const double length = count == 0 ? 0 : path_.lengths()[first];
  std::vector<double> direction(path_.channels());
  for (std::size_t c = 0; length > 0 && c < direction.size(); ++c) {
    direction[c] = path_.increments()(first, c) / length;
  }
  std::optional<Part> step =
      line(direction, length, 1 / static_cast<double>(std::max<std::size_t>(path_.size(), 1)));
  if (step) step->steps = count;
  return step;
}

std::size_t Compressor::parent_of(std::size_t count) const {
  std::size_t parent = path_.size();
  while (parent / 2 > count) parent /= 2;
  return parent;
}

std::optional<Part> Compressor::extend(Part start, std::size_t count) const {
  std::optional<Part> left = std::move(start);
  while (left && left->steps < count) {
    std::optional<Part> right = part(left->steps, parent_of(left->steps) - left->steps);
    left = right ? join(std::move(*left), std::move(*right)) : std::nullopt;
  }
  return left;
}

Compressed Compressor::finish(Part whole) const {
  // The chain does the second half of the reduction. No kernel feels that all words are reversed.
  spend(whole, (tolerance_ - whole.account.dropped) / 3, [&](double allowed, Account& account) {
    whole.automaton = trimmed_and_reversed(
        whole.is_plain() ? of_feature(whole.feature, path_.channels()) : std::move(whole.automaton),
        allowed, account);
  });
  Chain chain;
  spend(whole, tolerance_ - whole.account.dropped, [&](double allowed, Account& account) {
    chain = Chain(whole.automaton, allowed, account);
  });
  return {std::move(chain), whole.account.dropped, whole.rounding, whole.account.seconds};
}

double Compressor::projected_seconds(const Part& part, double pace) const {
  double copies = static_cast<double>(path_.size()) / static_cast<double>(part.steps);
  double seconds = copies * part.account.seconds;
  for (double join = part.join_seconds; copies > 1.5;) {
    seconds += (join *= pace) * (copies /= 2);
  }
  return seconds;
}

}  // namespace freesig::automata
