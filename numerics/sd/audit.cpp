#include "freesig/numerics/sd/audit.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "freesig/numerics/problem/problem.hpp"

namespace freesig::sd {
namespace {

// The bound is evaluated in doubles, from sums and products of positive numbers alone. These cover
// their underflow, and their rounding for as many states as `most_audited_states`.
constexpr double underflow_cover = 0x1p-300;
constexpr double rounding_cover = 1 + 0x1p-12;
constexpr std::size_t most_audited_states = 1 << 24;
constexpr std::size_t most_audited_vertex_states = 1 << 14;

std::vector<double> covered(std::vector<double> sizes, std::size_t count) {
  sizes.resize(count);
  for (double& size : sizes) {
    size += underflow_cover;
  }
  return sizes;
}

/// The solution of nu = e_0 + nu |B| and lambda = nu + lambda |B|.
std::vector<double> entry_sensitivities(const std::vector<double>& feedback) {
  // The one subtraction, so its operand is rounded up first.
  const double slack = 1 - (1 + 0x1p-30) * std::reduce(feedback.begin(), feedback.end());
  const double gain = slack > 0 ? 1 / slack : HUGE_VAL;
  std::vector<double> row(feedback.size() + 1);
  row[0] = 1;
  for (int turn = 0; turn < 2; ++turn) {
    const double last = gain * std::reduce(row.begin(), row.end());
    for (std::size_t m = 0; m < feedback.size(); ++m) {
      row[m + 1] += row[m] + feedback[m] * last;
    }
  }
  return row;
}

/// The sums of the theorem, with `extra` added to each mu.
struct Tally {
  double extra;
  double products = 0;   // S
  double legs = 0;       // V
  double constants = 0;  // C
  double defects = 0;    // D
  double rows = 0;
  double columns = 0;

  /// A chain is the rectangle's rows or its columns, and the other pointer is null.
  void add(const Audit& own, const Ledger* as_rows, const Ledger* as_columns) {
    const Sensitivities& at = own.sensitivities;
    const auto both = [&](const Ledger* other, auto member, std::size_t k) {
      return (own.ledger.*member)[k] + (other == nullptr ? 0 : (other->*member)[k]) +
             underflow_cover;
    };
    for (std::size_t s = 0; s < at.partition.states(); ++s) {
      const double left = both(as_columns, &Ledger::left, s);
      products += left * (both(as_rows, &Ledger::right, s) +
                          extra * both(as_rows, &Ledger::plain_right, s));
      legs += left * (at.columns[s] + extra);
      rows += at.entry_rows[s] + at.exit_rows[s];
      columns += at.columns[s] + 1;
    }
    for (std::size_t j = 0; j < at.partition.vertices(); ++j) {
      const double last = at.columns[at.partition.offset(j + 1) - 1] + extra;
      constants += at.constants[j] * both(as_columns, &Ledger::left, at.partition.offset(j)) +
                   last * both(as_columns, &Ledger::solutions, j);
      defects += last * both(as_columns, &Ledger::defects, j);
    }
  }
};

/// The most roundings that a term meets on its way into R.
std::size_t roundings_in_a_sum(const Arithmetic& arithmetic, std::size_t states) {
  const std::size_t in_any_order = states + 3;
  return arithmetic.run == 0 ? in_any_order
                             : std::min(in_any_order, arithmetic.run + states / arithmetic.run +
                                                          Partition::capacity + 8);
}

}  // namespace

Ball Arithmetic::gamma(std::size_t roundings) const {
  const Ball sum = unit * roundings;
  return certainly_less(ldexp(sum, 1), 1) ? sum / (1 - sum) : unbounded();
}

Sensitivities::Sensitivities(const Chain<double>& sizes) : partition(sizes.partition()) {
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    cancellation_point();
    const std::size_t states = sizes[i].weights.size();
    const std::vector<double> feedback = covered(sizes[i].feedback, states - 1);
    const std::vector<double> entry = entry_sensitivities(feedback);
    const std::size_t first = columns.size();
    std::vector<double> weights = covered(sizes[i].weights, states);
    for (std::size_t c = 0; c < states; ++c) {
      columns.push_back(std::inner_product(entry.begin(), entry.end(), &weights[c], 0.0));
      weights.push_back(
          std::inner_product(feedback.begin(), feedback.end(), weights.data() + c + 1, 0.0) +
          underflow_cover);
    }
    for (std::size_t m = 0; m + 1 < states; ++m) {
      exit_rows.push_back(entry[m] + feedback[m] * entry.back());
    }
    // The origin's row holds the kernel itself.
    exit_rows.push_back(i == 0 ? 1 : columns[first]);
    entry_rows.insert(entry_rows.end(), entry.begin(), entry.end());
    constants.push_back(sizes[i].constant + underflow_cover);
    most_states = std::max(most_states, states);
  }
}

void Ledger::clear(const Partition& rows, const Partition& columns) {
  left.assign(columns.states(), 0);
  right.assign(rows.states(), 0);
  plain_right.assign(rows.states(), 0);
  solutions.assign(columns.vertices(), 0);
  defects.assign(columns.vertices(), 0);
}

Ball rounding_bound(const Arithmetic& arithmetic, const Ball& edge_error, const Audit& x,
                    const Audit& y, const Ledger& between) {
  const Precision rough(64);
  const std::size_t states =
      x.sensitivities.partition.states() + y.sensitivities.partition.states();
  const std::size_t q = std::max(x.sensitivities.most_states, y.sensitivities.most_states);
  if (states > most_audited_states || q > most_audited_vertex_states ||
      !certainly_less(edge_error, 1)) {
    return unbounded();
  }
  const Ball of_products = arithmetic.gamma(roundings_in_a_sum(arithmetic, states) + q + 4);
  const Ball of_legs = (1 + edge_error) * arithmetic.gamma(2 * q + 9) + ldexp(edge_error, 1);
  const Ball of_constants = arithmetic.gamma(q + 2);
  const Ball of_entries = arithmetic.floor * (128 * (states + 1));
  const auto jumps = [&](double extra) {
    Tally tally{extra};
    tally.add(x, &between, nullptr);
    tally.add(y, nullptr, &between);
    Ball sum = of_entries * Ball(tally.rows * tally.columns);
    add_product(sum, of_products, Ball(tally.products));
    add_product(sum, of_legs, Ball(tally.legs));
    add_product(sum, of_constants, Ball(tally.constants));
    add_product(sum, arithmetic.defect_unit, Ball(tally.defects));
    return sum * Ball(rounding_cover);
  };
  const Ball alone = jumps(0);
  const Ball together = jumps(1);
  return alone.is_finite() && together.is_finite() && certainly_less(together, 1)
             ? alone + together * together
             : unbounded();
}

}  // namespace freesig::sd
