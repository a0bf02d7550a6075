#pragma once

#include <cmath>
#include <cstddef>

#include "freesig/numerics/sd/audit.hpp"
#include "freesig/numerics/sd/diagram_rule.hpp"

namespace freesig::sd {

/// The size that a ring's errors are relative to, as a double. It is at least about |x|.
FREESIG_INLINE double size_of(double x) { return std::abs(x); }

/// The same in the arithmetic's `defect_unit`.
template <class Value>
FREESIG_INLINE double defect_size_of(const Value& x) {
  return size_of(x);
}

/// The diagram recurrence on midpoints, which enters each cell's magnitudes in a ledger.
template <class Value>
struct AuditedRule {
  static constexpr std::size_t sums_per_state = 1;
  static constexpr bool unrolled = std::is_same_v<Value, double>;

  DiagramRule<Value> plain;
  const Sensitivities& rows;
  const Sensitivities& columns;
  Ledger& ledger;

  template <class Body>
  FREESIG_INLINE void with_states(std::size_t i, const Body& body) const {
    if constexpr (unrolled) {
      plain.with_states(i, body);
    } else {
      body(plain.rows[i].weights.size());
    }
  }

  template <class Count>
  FREESIG_INLINE void solve(Count states, const Cell<Value>& cell) const {
    const std::size_t top = rows.partition.offset(cell.i);
    const std::size_t side = columns.partition.offset(cell.j);
    const double* const by_row = &rows.exit_rows[top];
    solve_diagram_cell(states, plain.rows[cell.i], plain.columns[cell.j],
                       plain.edges(cell.j, cell.i), cell,
                       [&](const auto& solved, const auto& found) FREESIG_INLINE_LAMBDA {
                         double solution = 0;
                         double sum = 0;
                         for (std::size_t m = 0; m < states; ++m) {
                           Value defect = solved[m];
                           defect -= found[m];
                           solution += by_row[m] * size_of(solved[m]);
                           sum += by_row[m] * defect_size_of(defect);
                         }
                         ledger.solutions[cell.j] += solution;
                         ledger.defects[cell.j] += sum;
                       });
    auto right = zeros<double>(states);
    auto plain_right = zeros<double>(states);
    for (std::size_t c = 0; side + c < columns.partition.offset(cell.j + 1); ++c) {
      double left = 0;
      for (std::size_t m = 0; m < states; ++m) {
        left += by_row[m] * size_of(cell.left(m, c));
        const double size = size_of(cell.right(m, c));
        right[m] += size * columns.columns[side + c];
        plain_right[m] += size;
      }
      ledger.left[side + c] += left;
    }
    for (std::size_t m = 0; m < states; ++m) {
      ledger.right[top + m] += right[m];
      ledger.plain_right[top + m] += plain_right[m];
    }
  }
};

/// The length of the runs in which it adds up products of doubles.
inline constexpr std::size_t run_of_doubles = 256;

/// Runs on the best instruction set present.
void solve_audited_column(const Column<double>& column, const AuditedRule<double>& rule);

}  // namespace freesig::sd
