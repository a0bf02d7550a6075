#pragma once

#include <algorithm>
#include <cstddef>

#include "freesig/core/ring.hpp"
#include "freesig/numerics/sd/cell.hpp"
#include "freesig/numerics/sd/table.hpp"

namespace freesig::sd {

/// C += A B by one dot product an entry, for rings whose own arithmetic is the cost.
struct DotProduct {
  template <class Value>
  static void add(std::size_t rows, std::size_t columns, std::size_t depth, Block<Value> a,
                  Block<Value> b, Block<Value> c) {
    for (std::size_t i = 0; i < rows && depth > 0; ++i) {
      for (std::size_t j = 0; j < columns; ++j) {
        add_dot(c(i, j), &a(i, 0), static_cast<std::ptrdiff_t>(a.stride), &b(0, j), 1, depth);
      }
    }
  }
  template <class Value>
  static void add_shallow(std::size_t rows, std::size_t columns, std::size_t depth, Block<Value> a,
                          Block<Value> b, Block<Value> c) {
    add(rows, columns, depth, a, b, c);
  }
};

/// Solves one tile, given the sums over all vertices outside its two panels. A rule of one-state
/// vertices whose X and Z do not wait for the cell's sums can write a whole column in advance.
template <class Product, class Value, class Rule>
FREESIG_INLINE void solve_tile(const Column<Value>& column, std::size_t row_panel,
                               const Rule& rule) {
  Table<Value>& table = column.table;
  const Partition& rows = table.rows();
  const Partition& columns = table.columns();
  const bool diagonal = table.shape() == TableShape::triangle && row_panel == column.panel;
  const std::size_t top = rows.begin(row_panel);
  const std::size_t side = columns.begin(column.panel);
  const std::size_t height = table.height(row_panel);
  const std::size_t first_row = rows.first_vertex(row_panel);

  const Block<Value> sums{column.sums, height};
  const Block<Value> left{table.left(row_panel, side), height};
  const Block<Value> right{column.right + top, column.right_stride};
  const Block<Value> rows_own{table.before().left(row_panel, top), height};
  const Block<Value> columns_own = table.shape() == TableShape::triangle
                                       ? Block<Value>{column.right + side, column.right_stride}
                                       : Block<Value>{table.after().right(column.panel) + side,
                                                      table.after().right_stride(column.panel)};
  Value* const carry = table.carry().data() + top;
  std::fill_n(left.data, height * columns.size(column.panel), Value(0));

  for (std::size_t j = columns.first_vertex(column.panel);
       j < columns.first_vertex(column.panel + 1); ++j) {
    const std::size_t state = columns.offset(j) - side;
    const std::size_t sum = state * Rule::sums_per_state;
    const std::size_t width = (columns.offset(j + 1) - columns.offset(j)) * Rule::sums_per_state;
    if (!diagonal) {
      Product::add(rows.size(row_panel), width, state, left, columns_own.at(0, sum),
                   sums.at(0, sum));
    }
    const std::size_t end_row = diagonal ? j : rows.first_vertex(row_panel + 1);
    const auto cell_of = [&](std::size_t i, std::size_t row) FREESIG_INLINE_LAMBDA {
      return Cell<Value>{i,          j, sums.at(row, sum), left.at(row, state), right.at(row, sum),
                         carry + row};
    };
    if constexpr (requires { rule.write(cell_of(0, 0)); }) {
      const std::size_t count = end_row - first_row;
      for (std::size_t row = 0; row < count; ++row) {
        rule.write(cell_of(first_row + row, row));
      }
      Product::add(count, width, count, rows_own, right.at(0, sum), sums.at(0, sum));
      for (std::size_t row = 0; row < count; ++row) {
        rule.solve(Fixed<1>(), cell_of(first_row + row, row));
      }
      continue;
    }
    for (std::size_t i = end_row; i-- > first_row;) {
      const std::size_t row = rows.offset(i) - top;
      const Cell<Value> cell = cell_of(i, row);
      rule.with_states(i, [&](auto states) FREESIG_INLINE_LAMBDA {
        rule.solve(states, cell);
        Product::add_shallow(row, width, states, rows_own.at(0, row), cell.right, sums.at(0, sum));
      });
    }
  }
}

/// Solves a column of tiles. Nearly all of its work is the products here.
template <class Product, class Value, class Rule>
FREESIG_INLINE void solve_column(const Column<Value>& column, const Rule& rule) {
  const Table<Value>& table = column.table;
  const Partition& rows = table.rows();
  const bool triangle = table.shape() == TableShape::triangle;
  const std::size_t side = table.columns().begin(column.panel);
  const std::size_t width = table.columns().size(column.panel) * Rule::sums_per_state;
  const std::size_t last = table.shape() == TableShape::wrap ? column.panel : 0;

  for (std::size_t panel = triangle ? column.panel + 1 : rows.panels(); panel-- > last;) {
    const bool diagonal = triangle && panel == column.panel;
    if (!diagonal && !column.front.await(column.panel, rows.panels() - panel)) {
      return;
    }
    const std::size_t height = table.height(panel);
    const std::size_t below = rows.end(panel);
    const Block<Value> sums{column.sums, height};
    if (table.shape() == TableShape::wrap) {
      std::copy_n(table.left(panel, side), height * width, sums.data);
    } else {
      std::fill_n(sums.data, height * width, Value(0));
    }
    if (!diagonal) {
      Product::add(rows.size(panel), width, (triangle ? side : rows.states()) - below,
                   Block<Value>{table.before().left(panel, below), height},
                   Block<Value>{column.right + below, column.right_stride}, sums);
    }
    if (!triangle) {
      Product::add(
          rows.size(panel), width, side, Block<Value>{table.left(panel, 0), height},
          Block<Value>{table.after().right(column.panel), table.after().right_stride(column.panel)},
          sums);
    }
    solve_tile<Product>(column, panel, rule);
    column.front.publish(column.panel, rows.panels() - panel);
  }
}

}  // namespace freesig::sd
