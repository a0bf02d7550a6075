#pragma once

#include <algorithm>
#include <cstddef>

#include "freesig/core/matrix.hpp"
#include "freesig/numerics/sd/diagram_rule.hpp"
#include "freesig/numerics/sd/lanes.hpp"

// The kernel is a trace, so the diagrams outside an edge are those inside it when the vertices are
// read round a circle. The adjoint of the table is therefore the same recurrence, continued for one
// more turn. These are the two steps that the recurrence itself lacks.
namespace freesig::sd {

/// A detour through another path, out by one rectangle and back by a second that kept its Z.
template <class Value>
struct Detour {
  const Table<Value>& out;
  const Table<Value>& back;
  Table<Value>& wrap;
};

/// Adds the detour's sums to one column of the wrap's tiles.
template <class Product, class Value>
FREESIG_INLINE void add_detour_by(const Detour<Value>& detour, std::size_t column_panel) {
  constexpr std::size_t padding = row_padding<Value>;
  constexpr std::size_t strip = 3 * padding;
  const auto& [out, back, wrap] = detour;
  const Partition& path = wrap.rows();
  const std::size_t width = path.size(column_panel);
  const Block<Value> z{back.right(column_panel), back.right_stride(column_panel)};
  for (std::size_t panel = column_panel; panel < path.panels(); ++panel) {
    const Block<Value> x{out.left(panel, 0), out.height(panel)};
    const Block<Value> sums{wrap.left(panel, path.begin(column_panel)), wrap.height(panel)};
    const bool diagonal = panel == column_panel;
    for (std::size_t c = 0; c < width; c += diagonal ? strip : width) {
      // Cells above the diagonal span more than a turn, and are never read.
      const std::size_t top = (c - std::min(c, max_double_states - 1)) / padding * padding;
      Product::add(path.size(panel) - top, std::min(diagonal ? strip : width, width - c),
                   out.columns().states(), x.at(top, 0), z.at(0, c), sums.at(top, c));
    }
  }
}

/// What the kernel owes to the edges between two vertices i and j.
template <class Value>
struct Trace {
  Value by_edge;
  /// Lengthening a step inserts one more leg just after it. These are the derivatives by the
  /// lengths of i and j, over the edge weight, from the legs that end at the other.
  Value by_row_leg;
  Value by_column_leg;
};

/// The two ways round the circle between the vertices of `rows` and those of `columns`.
template <class Value>
struct Circle {
  const Chain<Value>& rows;
  const Chain<Value>& columns;
  const Table<Value>& out;
  const Table<Value>& back;
  /// Entry (j, i), as for edge weights. If `out` is a triangle, only for i < j.
  Matrix<Trace<Value>>& traces;
};

/// X_ij of a table, for a vertex i of this panel, and its first column once past j.
template <class Value>
struct Passage {
  Block<Value> x;
  const Value* past;

  FREESIG_INLINE Passage(const Table<Value>& table, std::size_t panel, std::size_t i,
                         std::size_t j) {
    const Partition& columns = table.columns();
    const std::size_t row = table.rows().offset(i);
    x = {table.left(panel, columns.offset(j)) + (row - table.rows().begin(panel)),
         table.height(panel)};
    past = j + 1 == columns.vertices() ? &table.carry()[row]
                                       : &x(0, columns.offset(j + 1) - columns.offset(j));
  }
};

/// by_edge is trace(T_i X_ij T_j X_ji), taken a column of X_ij T_j at a time.
template <class Value, class Rows>
FREESIG_INLINE Trace<Value> trace_cell(Rows rows, const Vertex<Value>& from,
                                       const Vertex<Value>& to, const Passage<Value>& out,
                                       const Passage<Value>& back) {
  const std::size_t last = to.weights.size() - 1;
  Trace<Value> trace{Value(0), Value(0), Value(0)};
  auto last_column = zeros<Value>(rows);
  auto column = zeros<Value>(rows);
  auto entered = zeros<Value>(rows);
  for (std::size_t c = 0; c <= last; ++c) {
    const Value feedback = c < to.feedback.size() ? to.feedback[c] : Value(0);
    for (std::size_t a = 0; a < rows; ++a) {
      add_product(last_column[a], to.weights[c], out.x(a, c));
      column[a] = c < last ? out.x(a, c) : last_column[a];
      add_product(column[a], feedback, out.x(a, last));
    }
    add_product(trace.by_row_leg, column[rows - 1], back.past[c]);
    apply_vertex(from, rows, column.data(), entered.data());
    Value sum(0);
    for (std::size_t a = 0; a < rows; ++a) {
      add_product(sum, entered[a], back.x(c, a));
    }
    trace.by_edge += sum;
  }
  apply_vertex(from, rows, out.past, entered.data());
  for (std::size_t a = 0; a < rows; ++a) {
    add_product(trace.by_column_leg, back.x(last, a), entered[a]);
  }
  return trace;
}

/// Fills the traces of one panel of rows. The origins have no edges, and are left out.
template <class Value>
FREESIG_INLINE void fill_traces(const Circle<Value>& circle, std::size_t panel) {
  const Partition& rows = circle.rows.partition();
  const Partition& columns = circle.columns.partition();
  const bool triangle = circle.out.shape() == TableShape::triangle;
  const std::size_t first = std::max<std::size_t>(rows.first_vertex(panel), 1);
  std::size_t column_panel = 0;
  for (std::size_t j = 1; j < columns.vertices(); ++j) {
    column_panel += j == columns.first_vertex(column_panel + 1) ? 1 : 0;
    const std::size_t end = std::min(rows.first_vertex(panel + 1), triangle ? j : rows.vertices());
    for (std::size_t i = first; i < end; ++i) {
      with_fixed(circle.rows[i].weights.size(), [&](auto states) FREESIG_INLINE_LAMBDA {
        circle.traces(j, i) =
            trace_cell(states, circle.rows[i], circle.columns[j], Passage(circle.out, panel, i, j),
                       Passage(circle.back, column_panel, j, i));
      });
    }
  }
}

// The same on the best instruction set present.
void add_detour(const Detour<double>& detour, std::size_t column_panel);
void add_detour(const Detour<Lanes>& detour, std::size_t column_panel);
void trace_panel(const Circle<double>& circle, std::size_t panel);
void trace_panel(const Circle<Lanes>& circle, std::size_t panel);

}  // namespace freesig::sd
