#include "freesig/numerics/automata/automaton.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>

#include "freesig/numerics/runtime/tuning.hpp"

namespace freesig::automata {
namespace {

/// No sum over the lengths of words goes further. What is left then counts as dropped.
constexpr int longest_word = 2000;

double norm_of(const Block& block) { return std::sqrt(dot_product(block.entries, block.entries)); }

/// C = stop_left' start_right - sum_c L_c C R_c sums Wick's contractions, one length a sweep.
Block contractions(const Automaton& left, const Automaton& right, double allowance,
                   Account& account) {
  const std::size_t channels = left.channels();
  // Entry (i, k * channels + c) is -L_c(i, k), to meet the rows that `advance` gives.
  Block interleaved(left.states(), left.states() * channels);
  for (std::size_t n = 0; n < left.letters.rows; ++n) {
    for (std::size_t k = 0; k < left.states(); ++k) {
      interleaved.row(n / channels)[k * channels + n % channels] = -left.letters.row(n)[k];
    }
  }
  Block term(left.states(), right.states());
  set_product(term.rows, term.stride(), 1, left.stop.transposed(), right.start.row(0), term.row(0));
  Block sum = term;
  for (int length = 0; norm_of(term) > allowance && length < longest_word; ++length) {
    const Block advanced = right.advance(term);
    set_product(term.rows, term.stride(), advanced.rows, interleaved.view(), advanced.row(0),
                term.row(0));
    account.charge_product(advanced.rows, term.columns, term.rows + term.columns);
    std::ranges::transform(sum.entries, term.entries, sum.entries.begin(), std::plus<>());
  }
  account.dropped += norm_of(term);
  return sum;
}

}  // namespace

Block Automaton::advance(const Block& rows) const {
  Block result(rows.rows * channels(), states());
  set_product(rows.rows, channels() * result.stride(), states(), rows.view(), letters.row(0),
              result.row(0));
  return result;
}

void Account::charge_product(std::size_t rows, std::size_t columns, std::size_t depth) {
  seconds += tuning::block_product_seconds(static_cast<double>(rows * padded(columns)),
                                           static_cast<double>(depth));
}

Factors Account::factored(const Block& matrix, double allowance) {
  const auto entries = static_cast<double>(matrix.entries.size());
  Factors found = factor(matrix, allowance);
  seconds += tuning::factoring_seconds(entries, static_cast<double>(found.pivots.size()));
  return found;
}

Automaton of_segment(std::span<const double> direction, fock::ProfileView weights) {
  // State m is the m-th tensor power of the direction.
  Automaton segment(weights.size(), direction.size());
  std::ranges::copy(weights, segment.start.entries.begin());
  segment.stop.entries[0] = 1;
  for (std::size_t n = direction.size(); n < segment.letters.rows; ++n) {
    segment.letters.row(n)[n / direction.size() - 1] = direction[n % direction.size()];
  }
  return segment;
}

double states_of_feature(std::size_t channels, int level) {
  return fock::word_count(channels, level / 2) + fock::word_count(channels, level - level / 2 - 1);
}

// The first states remember the prefix that was read, and the others stand for the suffix to come.
Automaton of_feature(const fock::Feature& feature, std::size_t channels) {
  const int half = feature.level() / 2;
  const std::size_t prefixes = feature.words_to(half);
  const std::size_t shorter = feature.words_to(half - 1);
  Automaton result(prefixes + feature.words_to(feature.level() - half - 1), channels);
  result.start.entries[0] = 1;
  std::copy_n(feature.entries().begin(), prefixes, result.stop.entries.begin());
  for (std::size_t n = 0; n < shorter * channels; ++n) result.letters.row(n)[n + 1] = 1;
  for (int m = 0; half + 1 + m <= feature.level(); ++m) {
    const std::size_t words = feature.at_level(m).size();
    const std::size_t first = prefixes + feature.words_to(m - 1);
    for (std::size_t n = 0; n < (prefixes - shorter) * channels; ++n) {
      std::copy_n(&feature.at_level(half + 1 + m)[n * words], words,
                  result.letters.row(shorter * channels + n) + first);
    }
    if (m == 0) {
      result.stop.entries[first] = 1;
      continue;
    }
    const std::size_t rests = words / channels;
    for (std::size_t word = 0; word < words; ++word) {
      result.letters.row((first + word) * channels + word / rests)[first - rests + word % rests] =
          1;
    }
  }
  return result;
}

// A_c is [L_c, C R_c; 0, R_c], the start is (start_left, 0), and the stop is (C stop, stop).
Automaton joined(const Automaton& left, const Automaton& right, double allowance,
                 Account& account) {
  const Block link = contractions(left, right, allowance, account);
  const Block across = right.advance(link);
  const std::size_t first = left.states();
  Automaton result(first + right.states(), left.channels());
  std::copy_n(left.start.row(0), first, result.start.row(0));
  std::copy_n(right.stop.row(0), right.states(), result.stop.row(0) + first);
  for (std::size_t i = 0; i < first; ++i) {
    result.stop.entries[i] = dot_product(right.stop.entries, {link.row(i), link.stride()});
  }
  for (std::size_t n = 0; n < left.letters.rows; ++n) {
    std::copy_n(across.row(n), right.states(),
                std::copy_n(left.letters.row(n), first, result.letters.row(n)));
  }
  for (std::size_t n = 0; n < right.letters.rows; ++n) {
    std::copy_n(right.letters.row(n), right.states(),
                result.letters.row(left.letters.rows + n) + first);
  }
  return result;
}

// Let Z have a row `start A_u` for each word u. Its columns are the states as functions of the
// prefix, and Z = Q R makes the largest of them orthonormal. Reversed, those are the new states.
Automaton trimmed_and_reversed(const Automaton& automaton, double allowance, Account& account) {
  const std::size_t channels = automaton.channels();
  // The rows of one length are compressed before they advance. The smallest kept state must still
  // be known to a digit or so.
  Block reached = automaton.start;
  Block front = automaton.start;
  double missed = 0;
  for (int length = 0; front.rows > 0 && length < longest_word; ++length) {
    account.charge_product(front.rows * channels, front.columns, front.columns);
    Factors next = account.factored(automaton.advance(front), allowance / 16);
    missed += next.rest * next.rest;
    front = std::move(next.weights);
    reached.append(front);
  }
  const Factors kept = account.factored(reached, allowance);
  account.dropped += kept.rest + std::sqrt(missed) + norm_of(front);

  // With S the pivots, the new letters are R A_c[:, S] R[:, S]^-1.
  const std::size_t states = kept.pivots.size();
  const Block advanced = automaton.advance(kept.weights);
  account.charge_product(states * channels, automaton.states() + 4 * states, automaton.states());
  Automaton result(states, channels);
  const std::size_t length = channels * padded(states);
  for (std::size_t j = 0; j < states; ++j) {
    const std::size_t pivot = kept.pivots[j];
    const double inverse = 1 / kept.weights.row(j)[pivot];
    double* const row = result.letters.row(j * channels);
    set_product(1, length, j, {kept.weights.row(0) + pivot, 0, kept.weights.stride()},
                result.letters.row(0), row);
    for (std::size_t c = 0; c < channels; ++c) {
      for (std::size_t i = 0; i < states; ++i) {
        double& entry = row[c * padded(states) + i];
        entry = (advanced.row(i * channels + c)[pivot] - entry) * inverse;
      }
    }
    double stop = automaton.start.entries[pivot];
    for (std::size_t k = 0; k < j; ++k) stop -= kept.weights.row(k)[pivot] * result.stop.entries[k];
    result.stop.entries[j] = stop * inverse;
    result.start.entries[j] =
        dot_product(automaton.stop.entries, {kept.weights.row(j), kept.weights.stride()});
  }
  return result;
}

Automaton reduced(const Automaton& automaton, double allowance, Account& account) {
  // The second pass sets the size of the result, so it has most of the allowance.
  return trimmed_and_reversed(trimmed_and_reversed(automaton, 0.25 * allowance, account),
                              0.6 * allowance, account);
}

}  // namespace freesig::automata
