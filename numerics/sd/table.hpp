#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <utility>
#include <vector>

#include "freesig/core/parallel.hpp"
#include "freesig/numerics/runtime/buffer.hpp"
#include "freesig/numerics/runtime/wavefront.hpp"
#include "freesig/numerics/sd/partition.hpp"

// The storage and schedule of every recurrence here. Each has two block-triangular tables, a left
// X and a right Z, and its cell (i, j) needs the sum of X_ik Z_kj over the vertices k in between.
namespace freesig::sd {

template <class Value>
inline constexpr std::size_t row_padding = 1;
template <>
inline constexpr std::size_t row_padding<double> = 24;

template <class Value>
class Table;

/// One column of tiles, to be solved from the bottom up.
template <class Value>
struct Column {
  Table<Value>& table;
  std::size_t panel;
  Value* right;  // this column of Z, column-major
  std::size_t right_stride;
  Value* sums;       // scratch for one tile
  Wavefront& front;  // counts the tiles that each column has solved or lacks
};

template <class Value>
using ColumnSolver = std::function<void(const Column<Value>&)>;

/// Z is read only within its own column, unless a rectangle is to be solved above it.
enum class Right : std::uint8_t { discard, keep };

/// A triangle holds the cells within one row of vertices. A rectangle holds those between two such
/// rows. A wrap holds those that leave a row at its end and come back at its start, for at most one
/// full turn.
enum class TableShape : std::uint8_t { triangle, rectangle, wrap };

/// The partitions and triangles given to a table must outlive it. Its memory is reused.
template <class Value>
class Table {
 public:
  /// Each state of a column gathers `sums_per_state` sums, from as many columns of Z.
  void solve_triangle(const Partition& partition, Right right, const ColumnSolver<Value>& solve,
                      const Control& control, std::size_t sums_per_state = 1) {
    shape_ = TableShape::triangle;
    rows_ = columns_ = &partition;
    before_ = after_ = this;
    carry_.assign(partition.states(), Value(0));
    for (std::size_t vertex = 1; vertex <= partition.vertices(); ++vertex) {
      carry_[partition.offset(vertex) - 1] = Value(1);
    }
    lay_out_left();
    run(right, sums_per_state, solve, control);
  }

  /// `before` is the rows' triangle and `after` the columns', which must have kept its Z. Every
  /// entry comes out multiplied by `weight`.
  void solve_rectangle(const Table& before, const Table& after, const Value& weight, Right right,
                       const ColumnSolver<Value>& solve, const Control& control) {
    stand_between(TableShape::rectangle, before, after);
    carry_ = before.carry_;
    for (Value& entry : carry_) {
      entry *= weight;
    }
    run(right, 1, solve, control);
  }

  /// Clears X and the carry, which then gather what the wrap's cells receive from outside their
  /// row of vertices. `own` is that row's triangle, with its Z.
  void start_wrap(const Table& own) {
    stand_between(TableShape::wrap, own, own);
    std::fill_n(left_.data(), left_offsets_.back(), Value(0));
    carry_.assign(rows_->states(), Value(0));
  }
  void solve_wrap(const ColumnSolver<Value>& solve, const Control& control) {
    run(Right::discard, 1, solve, control);
  }

  /// Takes over the memory for X of a triangle that will serve only as a rectangle's `after`.
  void take_left_storage(Table& donor) {
    left_ = std::exchange(donor.left_, {});
    scratch_ = std::exchange(donor.scratch_, {});
  }

  [[nodiscard]] TableShape shape() const { return shape_; }
  [[nodiscard]] const Partition& rows() const { return *rows_; }
  [[nodiscard]] const Partition& columns() const { return *columns_; }
  [[nodiscard]] const Table& before() const { return *before_; }
  [[nodiscard]] const Table& after() const { return *after_; }

  /// The stride between columns in a row panel of X. It is padded for the vector products.
  [[nodiscard]] std::size_t height(std::size_t row_panel) const {
    constexpr std::size_t padding = row_padding<Value>;
    return (rows_->size(row_panel) + padding - 1) / padding * padding;
  }
  /// The top of a row panel of X, at the column of a state.
  [[nodiscard]] Value* left(std::size_t row_panel, std::size_t state) const {
    return left_.data() + left_offsets_[row_panel] +
           (state - first_column(row_panel)) * height(row_panel);
  }
  [[nodiscard]] Value* right(std::size_t column_panel) const {
    return right_.data() + right_offsets_[column_panel];
  }
  /// Odd, so that the columns of Z fall in different cache sets.
  [[nodiscard]] std::size_t right_stride(std::size_t column_panel) const {
    return (shape_ == TableShape::triangle ? rows_->end(column_panel) : rows_->states()) | 1U;
  }
  /// For each row, the boundary column of X at the first vertex not yet solved.
  [[nodiscard]] std::vector<Value>& carry() { return carry_; }
  [[nodiscard]] const std::vector<Value>& carry() const { return carry_; }

 private:
  [[nodiscard]] std::size_t first_column(std::size_t row_panel) const {
    return shape_ == TableShape::triangle ? rows_->begin(row_panel) : 0;
  }
  [[nodiscard]] std::size_t last_column(std::size_t row_panel) const {
    return shape_ == TableShape::wrap ? rows_->end(row_panel) : columns_->states();
  }

  void stand_between(TableShape shape, const Table& before, const Table& after) {
    shape_ = shape;
    rows_ = before.rows_;
    columns_ = after.columns_;
    before_ = &before;
    after_ = &after;
    lay_out_left();
  }

  void lay_out_left() {
    left_offsets_.assign(1, 0);
    for (std::size_t panel = 0; panel < rows_->panels(); ++panel) {
      left_offsets_.push_back(left_offsets_.back() +
                              height(panel) * (last_column(panel) - first_column(panel)));
    }
    left_.reserve(left_offsets_.back());
  }

  void run(Right right, std::size_t sums_per_state, const ColumnSolver<Value>& solve,
           const Control& control) {
    std::size_t tallest = 0;
    for (std::size_t panel = 0; panel < rows_->panels(); ++panel) {
      tallest = std::max(tallest, height(panel));
    }
    std::size_t widest = 0;
    right_offsets_.assign(1, 0);
    for (std::size_t panel = 0; panel < columns_->panels(); ++panel) {
      const std::size_t width = columns_->size(panel) * sums_per_state;
      widest = std::max(widest, width);
      right_offsets_.push_back(right_offsets_.back() + width * right_stride(panel));
    }
    const bool kept = right == Right::keep;
    right_.reserve(kept ? right_offsets_.back() : 0);

    scratch_.resize(std::max<std::size_t>(scratch_.size(), worker_count(control)));
    Wavefront front(columns_->panels());
    front.run(control, [&](std::size_t panel, unsigned worker) {
      Value* sums = scratch_[worker].reserve(widest * (tallest + (kept ? 0 : rows_->states() + 1)));
      Value* z = kept ? this->right(panel) : sums + widest * tallest;
      solve({*this, panel, z, right_stride(panel), sums, front});
    });
  }

  TableShape shape_ = TableShape::triangle;
  const Partition* rows_ = nullptr;
  const Partition* columns_ = nullptr;
  const Table* before_ = nullptr;
  const Table* after_ = nullptr;
  Buffer<Value> left_;
  Buffer<Value> right_;
  std::vector<Buffer<Value>> scratch_;
  std::vector<std::size_t> left_offsets_;
  std::vector<std::size_t> right_offsets_;
  std::vector<Value> carry_;
};

}  // namespace freesig::sd
