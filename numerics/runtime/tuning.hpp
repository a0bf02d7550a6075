#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>

// Constants that were fitted or chosen, not derived. None affects whether a result is right.
namespace freesig::tuning {

// Predicted seconds on one core. Routes are compared by them, so only their ratios matter much.
// `freesig_bench --fit` prints what they would be on this machine.

/// A Bessel function in doubles, and one in balls with its exact argument.
inline constexpr double line_seconds = 1e-7;
inline constexpr double ball_line_seconds = 2e-5;
/// One multiply-add of the signature sweep in one lane; then in numbers of 1 to 4 doubles.
inline constexpr double sweep_seconds = 2e-11;
inline constexpr std::array<double, 4> words_seconds{6e-11, 4e-10, 1.5e-9, 4e-9};
/// The proved bounds on the norms of one piece's prefix and suffix.
inline constexpr double norm_seconds = 3e-6;
/// One multiply-add of the diagram recurrence, and one flop of a large matrix product.
inline constexpr double diagram_seconds = 2e-11;
inline constexpr double flop_seconds = 1e-11;
/// One multiply-add of balls, in a long dot product.
inline constexpr double ball_seconds(double bits) {
  return 2e-8 + 6e-10 * (bits / 64) * (bits / 64);
}
/// One multiply-add of the diagram recurrence on midpoints of 1 to 4 words, and in fixed point.
inline constexpr double diagram_word_seconds(std::size_t words) {
  return words == 1 ? 1.4 * diagram_seconds : 6e-11 * static_cast<double>(words * words * words);
}
inline constexpr double diagram_fixed_point_seconds(double bits) { return 3e-9 * bits / 64; }
/// One multiply-add of the sweep by levels in one lane, and one of fractions, in those of balls.
inline constexpr double level_seconds = 2e-11;
inline constexpr double balls_in_a_fraction = 10;
/// What a derivative costs, in values.
inline constexpr double values_in_a_derivative = 3;

/// Asking more routes costs more than they can save on a job as short as this.
inline constexpr double negligible_seconds = 3e-5;
/// A longer job first solves its largest pair, which is the likeliest to be refused.
inline constexpr double seconds_worth_a_trial = 2;
/// A longer job is announced, and one longer still is refused.
inline constexpr double seconds_worth_a_notice = 60;
inline constexpr double most_sweep_seconds = 86'400;
inline constexpr double most_ball_seconds = 6 * 3'600;
/// A kernel that overflowed on the way nearly always ends too large, so it is worth no long wait.
inline constexpr double most_seconds_after_overflow = 60;

/// Paths are planned together while their spreads are within this ratio, or all below this floor.
/// Wider classes make small paths pay for large ones, and narrower ones leave vector lanes idle.
inline constexpr double class_ratio = 2.5;
inline constexpr double class_floor = 4;

// The diagram recurrence. Work is in multiply-adds.

/// The cells' own work, as that of this many more states.
inline constexpr double cell_work_in_states = 100;
/// A little below the proved rounding bound of most paths, over the unit roundoff.
inline constexpr double hoped_diagram_roundings(double in_a_sum, double steps, double length) {
  return (0.2 * in_a_sum * length + 3 * steps) * (1 + length);
}
/// Above this a pair is shared among the threads, which bounds the memory.
inline constexpr double largest_work_for_one_thread = 1e10;
/// Below this, one table cannot keep many threads busy.
inline constexpr double least_work_for_all_threads = 1e8;
/// Below this in all, starting threads costs more than they save.
inline constexpr double least_work_side_by_side = 2e6;
/// The columns whose tables are held at a time. Each further block solves every row's triangle
/// again.
inline constexpr double held_bytes = 1 << 28;
inline constexpr std::size_t held_paths = 256;
/// Beyond these, for a pair, the eightfold tables fall out of the cache.
inline constexpr double mean_states_in_lanes = 260;
inline constexpr double most_states_in_lanes = 700;

// The signature sweep.

/// More pairs are priced from a sample.
inline constexpr std::size_t most_pairs_in_a_price = 50'000;
/// Larger pairs go one at a time, so that threads share each and progress is reported often.
inline constexpr double most_batched_cells = 1 << 22;
/// With fewer pairs, too many lanes of a batch would idle.
inline constexpr std::size_t fewest_batched_pairs = 5;
/// A thread keeps edges for eight such pairs. Larger ones fill the lanes by themselves.
inline constexpr std::size_t most_cells_side_by_side = 1 << 19;
/// A thread takes this many cells at least, so that it seldom waits for its turn to add them up.
inline constexpr double fewest_cells_in_a_turn = 1 << 16;
/// Below this many cells, starting a thread costs more than it saves.
inline constexpr double fewest_shared_cells = 1 << 17;
/// A band tells the next one how far it is after this many tiles.
inline constexpr std::size_t tiles_between_signals = 16;
/// Between large paths the gain falls off exponentially with the stretch, as fast as the kernel
/// grows. A planner that hopes so may be wrong, and the estimate then has the pair solved again.
inline constexpr double felt_size = 10;

// Signatures as tensors.

/// A run of steps and a join of two parts, at a level of so many words, with their bounds.
inline constexpr double run_seconds(double steps, double words, double channels) {
  return 5e-7 + steps * (8e-9 + 3e-11 * words * (channels + 2) / channels) + 3e-10 * words;
}
inline constexpr double join_seconds(double words, double level) {
  return 1e-6 + 9e-11 * words * (level + 3);
}
/// A whole path. Unless the level is fixed, each halving spares about one.
inline double signing_seconds(double steps, double words, double level, double channels,
                              bool is_level_fixed) {
  const double depths = std::log2(1 + steps / 4) * std::min(1.0, 1.8 / channels);
  const double tree = 3e-6 + 9e-8 * steps + (2 + depths) * 1.3 * join_seconds(words, level) +
                      run_seconds(steps, std::sqrt(words) * channels, channels);
  return is_level_fixed || level < 4 ? 3e-6 + 1.5 * run_seconds(steps, words, channels) : tree;
}
/// Longer runs fall out of the cache. A survey takes shorter ones, for their sharper bounds.
inline constexpr std::size_t longest_run = 64;
inline constexpr std::size_t longest_capped_run = 16;
/// Larger tensors fill the lanes by themselves.
inline constexpr std::size_t most_words_in_lanes = 2500;
/// With more words, a tree of eight paths falls out of the cache.
inline constexpr std::size_t most_words_in_a_lane_tree = 100'000;
/// For a run of so many words, whose halves have so many and such a level. Costs are in cycles.
inline constexpr bool is_worth_halving_in_lanes(std::size_t steps, std::size_t words,
                                                std::size_t fewer_words, std::size_t lower_level,
                                                std::size_t channels) {
  return steps * (words - fewer_words) * (channels + 2) / (3 * channels / 2) >
         3000 + 2 * fewer_words * (lower_level + 2);
}
/// A mean holds so many signatures at a time.
inline constexpr std::size_t most_signed_for_a_mean = 128;
inline constexpr double signings_in_a_derivative = 5;
/// A survey starts at about so many words, and is not worth starting for a shorter job.
inline constexpr double words_of_a_first_look = 130;
inline constexpr double seconds_of_a_first_look = 3e-4;
/// The most words of one signature, of all that a problem holds, and of the parts of one tree.
inline constexpr double most_words = 1 << 26;
inline constexpr double most_held_words = 1 << 28;
inline constexpr std::size_t words_for_parts = 1 << 23;

// Automata.

/// A product with so many entries, and a factoring of so many entries to a rank.
inline constexpr double block_product_seconds(double entries, double depth) {
  return 1e-7 + entries * (depth + 8) * 2 * flop_seconds;
}
inline constexpr double factoring_seconds(double entries, double rank) {
  return 5e-7 + (rank + 2) * (8e-8 + 9e-11 * entries);
}
/// The overhead of a segment, or of a join of plain features.
inline constexpr double seconds_of_a_plain_part = 6e-7;
/// A feature stays plain while its exact automaton would have at most so many states.
inline constexpr double most_states_of_a_feature = 64;
/// Beyond this a join takes minutes. A chord this long needs more, in all but a line.
inline constexpr double most_states = 3000;
inline constexpr double longest_chord_of_automata = 100;
inline constexpr double least_join_seconds(double states, double channels) {
  return 1e-9 * channels * states * states * states;
}
inline constexpr double join_bytes(double states, double channels) {
  return 8 * (40 + 4 * channels) * states * states;
}
/// A join seldom costs less than this many times one of half as many steps.
inline constexpr double least_pace_of_joins = 1.5;
inline constexpr double usual_pace_of_joins = 4;
/// The least that a path's last stage and a kernel cost.
inline constexpr double least_seconds_of_a_chain = 2e-4;
inline constexpr double least_seconds_of_a_dot = 2e-6;
/// The kernels that take as long as the last join of a path, and as the whole path.
inline constexpr double dots_in_a_join = 50;
inline constexpr double dots_in_a_path = 150;
/// A price takes no longer, so that a long wait is announced soon.
inline constexpr double most_seconds_of_a_trial = 1;

// Fock space. Time is in flops of a large matrix product.

/// Measured: what planning costs, and what it stores.
inline constexpr double planning_flops_per_segment = 3e5;
inline constexpr double planning_flops_per_path = 1.5e7;
inline constexpr double bytes_per_segment = 400;
/// A survey is made only under a budget of so many, and if each word could cost this much.
inline constexpr double budget_in_plannings = 7;
inline constexpr double least_flops_per_word(double level) { return 60 * level * level; }
/// The memory for features held at once, and for the threads that compute them.
inline constexpr double bytes_for_features = 0x1p30;
inline constexpr double bytes_for_threads = 0x1p30;
inline constexpr double most_summed_at_once = 128;
/// A closer survey pays above this cost of a path, if the plan is within this factor of the budget.
inline constexpr double flops_worth_a_close_look = 1e10;
inline constexpr double most_gained_by_a_close_look = 30;
/// For each path. Under a smaller budget, a look that ends in declining would cost too much of it.
inline constexpr double budget_worth_a_close_look = 3e10;
/// Longer pairs are first surveyed through this many of their points.
inline constexpr double segments_worth_an_outline = 2e4;
inline constexpr std::size_t outline_steps = 256;
/// An outline is seldom much harder than its path, so this leaves a wide margin.
inline constexpr double outline_margin = 1000;
/// Measured: the overheads of a node of the tree, and of a byte of a segment.
inline constexpr double flops_per_node = 1e5;
inline constexpr double flops_per_segment_byte = 10;
/// Measured: starting a term, and a pass over one entry of its output.
inline constexpr double flops_per_term = 2000;
inline constexpr double flops_per_output = 16;

}  // namespace freesig::tuning
