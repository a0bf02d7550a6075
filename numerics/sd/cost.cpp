#include "freesig/numerics/sd/cost.hpp"

#include <cmath>

#include "freesig/core/ball.hpp"
#include "freesig/core/limits.hpp"
#include "freesig/numerics/runtime/polled_for.hpp"
#include "freesig/numerics/runtime/tuning.hpp"

namespace freesig::sd {

double table_bytes(double states, double entry_bytes) {
  // Half a square, with padding, the inner products and the edge weights.
  return 0.7 * states * states * entry_bytes;
}

double ball_bytes(long precision) {
  constexpr long inline_bits = 128;
  return sizeof(Ball) + (precision > inline_bits ? 16 + static_cast<double>(precision) / 8 : 0);
}

void require_table_memory(double states, double entry_bytes) {
  require_memory(table_bytes(states, entry_bytes), "the Schwinger-Dyson table",
                 "use fewer or shorter steps (see --scale), or ask for less accuracy");
}

double triangle_work(double states) {
  return states * states * (states / 3 + tuning::cell_work_in_states) / 2;
}

double rectangle_work(double row_states, double column_states) {
  return triangle_work(row_states + column_states) - triangle_work(row_states) -
         triangle_work(column_states);
}

Control Stages::next(double work, double power, double threshold) {
  Control stage{work < threshold ? 1 : control_.threads};
  if (control_.progress) {
    stage.progress = [this, work, power, start = done_](double fraction) {
      control_.report((start + work * std::pow(fraction, power)) / total_);
    };
  }
  done_ += work;
  return stage;
}

void run_jobs(std::size_t count, double largest_work, const Control& control,
              const std::function<void(std::size_t, unsigned, const Control&)>& job) {
  if (count > 1 &&
      largest_work < (count >= worker_count(control) ? tuning::largest_work_for_one_thread
                                                     : tuning::least_work_for_all_threads)) {
    const bool is_shared =
        static_cast<double>(count) * largest_work >= tuning::least_work_side_by_side;
    polled_for(count, {is_shared ? control.threads : 1, control.progress},
               [&](std::size_t index, unsigned worker) { job(index, worker, {1}); });
    return;
  }
  Stages stages(control, static_cast<double>(count) * largest_work);
  for (std::size_t index = 0; index < count; ++index) {
    job(index, 0, stages.next(largest_work, 1.5, parallel_work<double>));
  }
}

}  // namespace freesig::sd
