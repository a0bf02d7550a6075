#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "freesig/numerics/problem/route.hpp"
#include "freesig/numerics/runtime/divide_up.hpp"
#include "freesig/numerics/runtime/tuning.hpp"
#include "freesig/numerics/sd/cost.hpp"
#include "freesig/numerics/sd/stored_path.hpp"

// Certified kernels from the recurrence on midpoints, over any ring of stored_path.hpp.
namespace freesig::sd {

template <class Ring>
class MidpointSolver {
 public:
  using Value = typename Ring::Value;
  using Stored = StoredPath<Ring>;

  /// `effort` is the time of the ring's multiply-add, over that of doubles.
  MidpointSolver(long truncation_bits, double effort, double entry_bytes = sizeof(Value))
      : truncation_bits_(truncation_bits), effort_(effort), entry_bytes_(entry_bytes) {}

  /// A ball that holds the kernel. It may be wide, or not finite.
  [[nodiscard]] Ball enclose(ExactSteps x, ExactSteps y, const Control& control) const {
    std::vector<Stored> paths;
    paths.emplace_back(std::move(x), truncation_bits_);
    paths.emplace_back(std::move(y), truncation_bits_);
    if (!paths[0].is_planned() || !paths[1].is_planned()) {
      return unbounded();
    }
    const double x_states = states(paths[0]);
    const double y_states = states(paths[1]);
    require_table_memory(x_states + y_states, entry_bytes_);
    const double parallel = parallel_work<double> / effort_;
    Stages stages(control, triangle_work(x_states + y_states));
    Triangle column;
    solve(column, paths[1], Right::keep, stages.next(triangle_work(y_states), 3, parallel));
    Worker worker;
    worker.row.table.take_left_storage(column.table);
    solve(worker.row, paths[0], Right::discard, stages.next(triangle_work(x_states), 3, parallel));
    return cross(worker, column, stages.next(rectangle_work(x_states, y_states), 1.5, parallel));
  }

  [[nodiscard]] Solution enclose(const Problem& problem, const Control& control) const {
    const PairSet& pairs = problem.pairs;
    if (pairs.shape == Shape::paired || pairs.size() == 1) {
      return enclose_each(problem, control, [&](Pair pair, const Control& inner) {
        return enclose(problem.exact(problem.x_sources[pair.row]),
                       problem.exact(problem.y_sources[pair.column]), inner);
      });
    }
    const std::vector<Stored> xs = store(problem, problem.x_sources, control.stage(0, 0));
    const std::vector<Stored> own_ys =
        store(problem, problem.y_sources.first(pairs.own_ys().size()), control.stage(0, 0));
    const std::vector<Stored>& ys = pairs.is_symmetric() ? xs : own_ys;
    require_table_memory(most_states(xs) + most_states(ys), entry_bytes_);
    Solution solution{.balls = pairs.table<Ball>()};
    const auto done = [&](std::size_t columns) {
      return std::pow(static_cast<double>(columns) / static_cast<double>(ys.size()),
                      pairs.is_symmetric() ? 2 : 1);
    };
    for (std::size_t begin = 0, end = 0; begin < ys.size(); begin = end) {
      for (double bytes = 0;
           end < ys.size() && end - begin < tuning::held_paths && bytes < tuning::held_bytes;
           ++end) {
        bytes += table_bytes(states(ys[end]) + Partition::capacity, entry_bytes_);
      }
      fill_block(pairs, std::span(xs).first(pairs.is_symmetric() ? end : xs.size()),
                 std::span(ys).subspan(begin, end - begin), begin,
                 control.stage(done(begin), done(end)), solution.balls);
    }
    return solution;
  }

 private:
  /// A path in one direction, with its own cells.
  struct Triangle : Audit {
    const Stored* path = nullptr;
    Chain<Value> chain;
    Ball cosine_error;
    Table<Value> table;
  };
  struct Worker {
    Triangle row;
    Table<Value> between;
    Ledger ledger;
  };

  static double states(const Stored& path) {
    return static_cast<double>(path.chain.partition().states());
  }
  static double most_states(std::span<const Stored> paths) {
    return states(*std::ranges::max_element(paths, {}, states));
  }
  static ColumnSolver<Value> solver(const AuditedRule<Value>& rule) {
    return [&rule](const Column<Value>& column) { Ring::solve(column, rule); };
  }

  [[nodiscard]] std::vector<Stored> store(const Problem& problem, std::span<const Source> sources,
                                          const Control& control) const {
    std::vector<Stored> paths(sources.size());
    parallel_for(paths.size(), control, [&](std::size_t k, unsigned /*worker*/) {
      paths[k] = Stored(problem.exact(sources[k]), truncation_bits_);
    });
    return paths;
  }

  /// A path that keeps its Z is a column, and so runs backwards.
  void solve(Triangle& own, const Stored& path, Right right, const Control& control) const {
    own.path = &path;
    if (!path.is_planned()) {
      return;
    }
    own.chain = right == Right::keep ? path.chain.reversed() : path.chain;
    own.sensitivities =
        Sensitivities(converted<double>(own.chain, [](const Value& x) { return size_of(x); }));
    const Partition& partition = own.chain.partition();
    own.ledger.clear(partition, partition);
    const Matrix<Value> edges = edges_between(own, own, own.cosine_error, control);
    own.table.solve_triangle(
        partition, right,
        solver({{own.chain, own.chain, edges}, own.sensitivities, own.sensitivities, own.ledger}),
        control);
  }

  Matrix<Value> edges_between(const Triangle& row, const Triangle& column, Ball& error,
                              const Control& control) const {
    Cosines<Value> cosines = row.path->cosines(*column.path, arithmetic_, control.stage(0, 0));
    error = std::move(cosines.error);
    return edge_weights(row.chain, column.chain, cosines.values);
  }

  [[nodiscard]] Ball cross(Worker& worker, const Triangle& column, const Control& control) const {
    const Triangle& row = worker.row;
    if (!row.path->is_planned() || !column.path->is_planned()) {
      return unbounded();
    }
    Ball error;
    const Matrix<Value> edges = edges_between(row, column, error, control);
    worker.ledger.clear(row.chain.partition(), column.chain.partition());
    worker.between.solve_rectangle(row.table, column.table, Value(1), Right::discard,
                                   solver({{row.chain, column.chain, edges},
                                           row.sensitivities,
                                           column.sensitivities,
                                           worker.ledger}),
                                   control);
    // An edge is a cosine times two signs.
    error = max(error, max(row.cosine_error, column.cosine_error));
    error += (1 + error) * arithmetic_.gamma(2) + ldexp(arithmetic_.floor, 2);
    const Ball radius = (rounding_bound(arithmetic_, error, row, column, worker.ledger) +
                         row.path->error + column.path->error) *
                        row.path->growth * column.path->growth;
    Ball kernel = Ring::enclosure(worker.between.carry().front());
    kernel.add_error(radius);
    return radius.is_finite() ? kernel : unbounded();
  }

  /// The columns from `first` on are held, and every row passes across them.
  void fill_block(const PairSet& pairs, std::span<const Stored> xs, std::span<const Stored> ys,
                  std::size_t first, const Control& control, Matrix<Ball>& balls) const {
    std::vector<Triangle> columns(ys.size());
    std::vector<Worker> workers(worker_count(control));
    run_jobs(ys.size(), effort_ * triangle_work(most_states(ys)), control.stage(0, 0),
             [&](std::size_t j, unsigned worker, const Control& inner) {
               columns[j].table.take_left_storage(workers[worker].between);
               solve(columns[j], ys[j], Right::keep, inner);
               workers[worker].between.take_left_storage(columns[j].table);
             });
    // With few rows for the threads, each is cut into parts, which solve its triangle again.
    const std::size_t parts = std::min(ys.size(), divide_up(4 * workers.size() - 3, xs.size()));
    run_jobs(xs.size() * parts, effort_ * rectangle_work(most_states(xs), most_states(ys)), control,
             [&](std::size_t job, unsigned worker, const Control& inner) {
               const std::size_t i = job / parts;
               const auto done = [&](std::size_t j) {
                 return std::min(1.0, static_cast<double>(j) / static_cast<double>(ys.size()));
               };
               solve(workers[worker].row, xs[i], Right::discard, inner.stage(0, 0));
               for (std::size_t j = job % parts; j < ys.size(); j += parts) {
                 if (!pairs.is_symmetric() || i <= first + j) {
                   pairs.put(
                       balls, {i, first + j},
                       cross(workers[worker], columns[j], inner.stage(done(j), done(j + parts))));
                 }
               }
             });
  }

  long truncation_bits_;
  double effort_;
  double entry_bytes_;
  Arithmetic arithmetic_ = Ring::arithmetic();
};

}  // namespace freesig::sd
