#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include "freesig/numerics/schemes/column.hpp"

namespace freesig::schemes {

/// A scheme's value from the shipped rules and tiles, on one thread, in a field that is neither
/// doubles nor rationals. The field needs its own require_divisor.
template <class Value>
Value value_over(Scheme scheme, const Matrix<Value>& inner_products) {
  const std::size_t nodes = inner_products.rows() + 1;
  std::vector<Value> integrals(nodes, Value(0));
  ColumnData<Value> data{scheme, 0, {nodes + 1, nodes + 1, Value(0)}, 0, integrals.data(), nullptr};
  for (std::size_t step = 1; step < nodes; ++step) {
    std::ranges::copy(inner_products.row(step - 1), &data.products(step, 1));
  }
  const sd::Partition partition(std::vector<std::size_t>(nodes, 1));
  sd::Table<Value> triangle;
  triangle.solve_triangle(
      partition, sd::Right::discard,
      [&](const sd::Column<Value>& column) { solve_column_with<sd::DotProduct>(column, data); },
      {.threads = 1}, sums_for(scheme));
  return triangle.carry().front();
}

}  // namespace freesig::schemes
