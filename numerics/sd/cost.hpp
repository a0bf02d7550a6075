#pragma once

#include <cstddef>
#include <functional>
#include <type_traits>

#include "freesig/core/parallel.hpp"

// Memory and work as functions of the number of states.
namespace freesig::sd {

/// The bytes of one pair's tables, with `states` in all.
[[nodiscard]] double table_bytes(double states, double entry_bytes);
[[nodiscard]] double ball_bytes(long precision);
void require_table_memory(double states, double entry_bytes);

/// Multiply-adds, with the cells' own work counted as a few dozen more states.
[[nodiscard]] double triangle_work(double states);
[[nodiscard]] double rectangle_work(double row_states, double column_states);

/// Splits one computation's progress among its tables, by their work.
class Stages {
 public:
  Stages(const Control& control, double total_work) : control_(control), total_(total_work) {}

  /// The control for the next table, whose first columns hold fraction^power of its work. Below
  /// `threshold` it runs on one thread.
  [[nodiscard]] Control next(double work, double power, double threshold);

 private:
  const Control& control_;
  double total_;
  double done_ = 0;
};

/// Runs jobs side by side if their tables are small, and otherwise in turn with the threads inside
/// each. Either way they start in order.
void run_jobs(std::size_t count, double largest_work, const Control& control,
              const std::function<void(std::size_t index, unsigned worker, const Control&)>& job);

/// Starting threads costs about as much as this many multiply-adds.
template <class Value>
inline constexpr double parallel_work = std::is_same_v<Value, double> ? 1e7 : 1e5;

}  // namespace freesig::sd
