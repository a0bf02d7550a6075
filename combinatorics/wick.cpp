#include "freesig/combinatorics/wick.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <map>
#include <string>
#include <unordered_map>
#include <utility>

#include "freesig/core/cancellation.hpp"
#include "freesig/core/error.hpp"

namespace freesig::wick {
namespace {

/// A trace with one character a factor: twice the letter's number, plus one for an adjoint.
using Cycle = std::string;

/// Coefficients of powers of N, for entries of variance 1 and traces that are not normalised.
using PowersOfN = std::vector<Integer>;

Cycle least_rotation(const Cycle& cycle) {
  const Cycle twice = cycle + cycle;
  std::string_view least = cycle;
  for (std::size_t i = 1; i < cycle.size(); ++i) {
    least = std::min(least, std::string_view(twice).substr(i, cycle.size()));
  }
  return Cycle(least);
}

Cycle transposed_cycle(const Cycle& cycle) {
  Cycle result(cycle.rbegin(), cycle.rend());
  for (char& factor : result) {
    factor = static_cast<char>(factor ^ 1);
  }
  return result;
}

/// Gaussian integration by parts: the first factor meets each other factor in turn, which splits a
/// trace in two or merges two traces.
class Contraction {
 public:
  explicit Contraction(Ensemble ensemble) : ensemble_(ensemble) {}

  /// Adds the expectation of the product of traces to `sum`.
  void add(std::vector<Cycle> cycles, PowersOfN& sum) {
    const std::size_t identities = std::erase(cycles, Cycle());
    const PowersOfN& value = expectation(std::move(cycles));
    sum.resize(std::max(sum.size(), value.size() + identities));
    for (std::size_t power = 0; power < value.size(); ++power) {
      sum[power + identities] += value[power];
    }
  }

 private:
  const PowersOfN& expectation(std::vector<Cycle> cycles) {
    cancellation_point();
    std::string key;
    for (Cycle& cycle : cycles) {
      cycle = least_rotation(cycle);
    }
    std::sort(cycles.begin(), cycles.end());
    for (const Cycle& cycle : cycles) {
      key.append(1, static_cast<char>(cycle.size())).append(cycle);
    }
    if (const auto known = known_.find(key); known != known_.end()) {
      return known->second;
    }
    if (known_.size() >= max_states) {
      throw LimitError(fmt::format(
          "this moment needs more than {} partial contractions; use a shorter word", max_states));
    }
    PowersOfN value = contract_first(cycles);
    return known_.emplace(std::move(key), std::move(value)).first->second;
  }

  PowersOfN contract_first(const std::vector<Cycle>& cycles) {
    PowersOfN sum;
    const char first = cycles[0][0];
    const char adjoint = ensemble_ == Ensemble::gue ? first : static_cast<char>(first ^ 1);
    for (std::size_t c = 0; c < cycles.size(); ++c) {
      for (std::size_t i = c == 0 ? 1 : 0; i < cycles[c].size(); ++i) {
        if (cycles[c][i] == adjoint) {
          add(contracted(cycles, c, i, false), sum);
        } else if (cycles[c][i] == first && ensemble_ == Ensemble::real_ginibre) {
          add(contracted(cycles, c, i, true), sum);
        }
      }
    }
    return sum;
  }

  /// tr(a U a* V) gives tr U tr V, and tr(a U) tr(a* V) gives tr(U V). A real matrix also meets
  /// itself, with a twist: both tr(a U a V) and tr(a U) tr(a V) then give tr(U V^T).
  static std::vector<Cycle> contracted(std::vector<Cycle> cycles, std::size_t c, std::size_t i,
                                       bool twisted) {
    const Cycle u = c == 0 ? cycles[0].substr(1, i - 1) : cycles[0].substr(1);
    const Cycle v = cycles[c].substr(i + 1) + cycles[c].substr(0, c == 0 ? 0 : i);
    if (c == 0 && !twisted) {
      cycles[0] = u;
      cycles.push_back(v);
      return cycles;
    }
    cycles[0] = u + (twisted ? transposed_cycle(v) : v);
    if (c != 0) {
      cycles.erase(cycles.begin() + static_cast<std::ptrdiff_t>(c));
    }
    return cycles;
  }

  Ensemble ensemble_;
  std::unordered_map<std::string, PowersOfN> known_{{"", PowersOfN{1}}};
};

}  // namespace

Trace parse_trace(std::string_view text) {
  Trace trace;
  for (std::size_t start = 0; start <= text.size();) {
    const std::size_t comma = std::min(text.find(',', start), text.size());
    const std::string_view item = text.substr(start, comma - start);
    Factor factor{0, item.ends_with('*')};
    const char* const end = item.data() + item.size() - (factor.adjoint ? 1 : 0);
    const auto [stop, error] = std::from_chars(item.data(), end, factor.letter);
    if (error != std::errc() || stop != end || factor.letter < 1) {
      throw InputError(
          fmt::format("letter {} of the word is '{}'; expected a positive integer, as in 1,2,2*,1*",
                      trace.size() + 1, item));
    }
    trace.push_back(factor);
    start = comma + 1;
  }
  return trace;
}

Trace trace_of(const Word& word) { return inner_product_trace({}, word); }

Trace inner_product_trace(const Word& left, const Word& right) {
  Trace trace;
  for (const int letter : transposed(left)) {
    trace.push_back({letter, true});
  }
  for (const int letter : right) {
    trace.push_back({letter, false});
  }
  return trace;
}

std::vector<Integer> coefficients(Ensemble ensemble, const std::vector<Trace>& traces) {
  std::size_t factors = 0;
  for (const Trace& trace : traces) {
    factors += trace.size();
  }
  if (factors > max_factors) {
    throw LimitError(
        fmt::format("the moment has {} factors; the limit is {}", factors, max_factors));
  }
  std::map<int, std::size_t> numbers;
  std::map<int, int> excess;  // of a matrix over its adjoint
  std::vector<Cycle> cycles;
  for (const Trace& trace : traces) {
    Cycle& cycle = cycles.emplace_back();
    for (const Factor& factor : trace) {
      const std::size_t number = numbers.emplace(factor.letter, numbers.size()).first->second;
      cycle +=
          static_cast<char>(2 * number + (factor.adjoint && ensemble != Ensemble::gue ? 1 : 0));
      excess[factor.letter] += factor.adjoint ? -1 : 1;
    }
  }
  for (const auto& [letter, count] : excess) {
    if (ensemble == Ensemble::complex_ginibre ? count != 0 : count % 2 != 0) {
      return {0};
    }
  }
  PowersOfN sum;
  Contraction(ensemble).add(cycles, sum);
  sum.resize(factors / 2 + traces.size() + 1);
  std::reverse(sum.begin(), sum.end());
  while (sum.size() > 1 && sum.back().is_zero()) {
    sum.pop_back();
  }
  return sum;
}

}  // namespace freesig::wick
