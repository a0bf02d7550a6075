#pragma once

#include <functional>

#include "freesig/core/matrix.hpp"
#include "freesig/numerics/sd/chain.hpp"
#include "freesig/numerics/sd/cost.hpp"
#include "freesig/numerics/sd/diagram_rule.hpp"
#include "freesig/numerics/sd/table.hpp"

// The diagram recurrence for a pair of paths, over any ring: each path's own triangle, then the
// rectangle between them.
namespace freesig::sd {

/// Runs on the best instruction set present.
void solve_diagram_column(const Column<double>& column, const DiagramRule<double>& rule);

template <class Value>
void solve_diagram_column(const Column<Value>& column, const DiagramRule<Value>& rule) {
  solve_column<DotProduct>(column, rule);
}

template <class Value>
ColumnSolver<Value> column_solver(const DiagramRule<Value>& rule) {
  return [&rule](const Column<Value>& column) { solve_diagram_column(column, rule); };
}

template <class Value>
void solve_own(Table<Value>& table, const Chain<Value>& chain, const Matrix<Value>& edges,
               Right right, const Control& control) {
  table.solve_triangle(chain.partition(), right,
                       column_solver(DiagramRule<Value>{chain, chain, edges}), control);
}

/// Returns the kernel of the two chains, one after the other.
template <class Value>
Value solve_between(Table<Value>& table, const DiagramRule<Value>& rule, const Table<Value>& before,
                    const Table<Value>& after, const Control& control) {
  table.solve_rectangle(before, after, Value(1), Right::discard, column_solver(rule), control);
  return table.carry().front();
}

/// The inner products of steps within and between two paths.
template <class Value>
struct PairProducts {
  Matrix<Value> xx;
  Matrix<Value> xy;
  Matrix<Value> yy;
};

/// The kernel of x followed by y run backwards. `read` is shown the rectangle between them.
template <class Value>
Value solve_pair(const Chain<Value>& x, const Chain<Value>& y, const PairProducts<Value>& products,
                 const Control& control,
                 const std::function<void(const Table<Value>&)>& read = nullptr) {
  constexpr double parallel = parallel_work<Value>;
  const auto x_states = static_cast<double>(x.partition().states());
  const auto y_states = static_cast<double>(y.partition().states());
  Stages stages(control, triangle_work(x_states + y_states));
  const Chain<Value> backwards = y.reversed();

  Table<Value> after;
  solve_own(after, backwards, edge_weights(backwards, backwards, products.yy), Right::keep,
            stages.next(triangle_work(y_states), 3, parallel));
  Table<Value> before;
  before.take_left_storage(after);
  solve_own(before, x, edge_weights(x, x, products.xx), Right::discard,
            stages.next(triangle_work(x_states), 3, parallel));
  Table<Value> between;
  Value kernel =
      solve_between(between, {x, backwards, edge_weights(x, backwards, products.xy)}, before, after,
                    stages.next(rectangle_work(x_states, y_states), 1.5, parallel));
  if (read) {
    read(between);
  }
  return kernel;
}

}  // namespace freesig::sd
