#include "freesig/numerics/sd/group_adjoint.hpp"

#include <array>
#include <cmath>

#include "freesig/numerics/geometry/derivative.hpp"
#include "freesig/numerics/sd/recurrence.hpp"

namespace freesig::sd {
namespace {

template <class Value>
double states_of(const PathGroup<Value>& group) {
  return static_cast<double>(group.chain.partition().states());
}

template <class Value>
void trace_all(const Circle<Value>& circle, unsigned threads) {
  if (circle.traces.rows() != circle.columns.size() ||
      circle.traces.columns() != circle.rows.size()) {
    circle.traces = {circle.columns.size(), circle.rows.size()};
  }
  parallel_for(circle.rows.partition().panels(), {threads},
               [&](std::size_t panel, unsigned /*worker*/) { trace_panel(circle, panel); });
}

template <class Value>
void add_whole_detour(const Detour<Value>& detour, const Value& carry_weight,
                      const Control& control) {
  parallel_for(detour.wrap.rows().panels(), control,
               [&](std::size_t panel, unsigned /*worker*/) { add_detour(detour, panel); });
  for (std::size_t state = 0; state < detour.out.carry().size(); ++state) {
    add_product(detour.wrap.carry()[state], carry_weight, detour.out.carry()[state]);
  }
}

/// The derivative by a step's square. An edge weight is -G_ij / (h_i h_j), so it depends on both
/// lengths too: `through_edges` sums each weight times the derivative by it.
double by_square(const Vertex<double>& vertex, double by_length, double through_edges) {
  const double reciprocal = std::abs(vertex.direction);
  return (by_length / static_cast<double>(vertex.pieces) - through_edges * reciprocal) *
         reciprocal / 2;
}

/// One end of the edges whose traces are read.
struct End {
  const Chain<double>& chain;
  std::vector<double>& by_squares;
};

/// Adds one lane of the traces to the derivatives by inner products. If both ends are one path, it
/// reads the upper triangle.
template <class Value>
void add_traces(const Matrix<Trace<Value>>& traces, const Matrix<Value>& edges, std::size_t lane,
                const End& rows, const End& columns, Matrix<double>& by_products) {
  struct Totals {
    double by_length = 0;
    double through_edges = 0;
  };
  std::vector<Totals> of_rows(rows.chain.size());
  for (std::size_t j = 1; j < columns.chain.size(); ++j) {
    const Vertex<double>& to = columns.chain[j];
    const std::size_t end = &rows.chain == &columns.chain ? j : rows.chain.size();
    Totals of_column;
    for (std::size_t i = 1; i < end; ++i) {
      const Vertex<double>& from = rows.chain[i];
      const double edge = in_lane(edges(j, i), lane);
      const double by_edge = in_lane(traces(j, i).by_edge, lane);
      by_products(from.step, to.step) -= by_edge * from.direction * to.direction;
      of_rows[i].by_length += edge * in_lane(traces(j, i).by_row_leg, lane);
      of_rows[i].through_edges += edge * by_edge;
      of_column.by_length += edge * in_lane(traces(j, i).by_column_leg, lane);
      of_column.through_edges += edge * by_edge;
    }
    columns.by_squares[to.step] += by_square(to, of_column.by_length, of_column.through_edges);
  }
  for (std::size_t i = 1; i < rows.chain.size(); ++i) {
    const Vertex<double>& from = rows.chain[i];
    rows.by_squares[from.step] += by_square(from, of_rows[i].by_length, of_rows[i].through_edges);
  }
}

/// For each vertex, the derivative by its length from the legs that end at that same vertex.
template <class Value>
std::vector<Value> by_own_legs(const Chain<Value>& chain, const Table<Value>& wrap) {
  const Partition& partition = chain.partition();
  std::vector<Value> result;
  for (std::size_t panel = 0; panel < partition.panels(); ++panel) {
    for (std::size_t i = partition.first_vertex(panel); i < partition.first_vertex(panel + 1);
         ++i) {
      std::array<Value, max_double_states> entered;
      apply_vertex(chain[i], chain[i].weights.size(), Passage(wrap, panel, i, i).x.data,
                   entered.data());
      result.push_back(-entered[0]);
    }
  }
  return result;
}

template <class Value>
Matrix<Value> transposed(const Matrix<Value>& matrix) {
  Matrix<Value> result(matrix.columns(), matrix.rows());
  for (std::size_t i = 0; i < matrix.rows(); ++i) {
    for (std::size_t j = 0; j < matrix.columns(); ++j) {
      result(j, i) = matrix(i, j);
    }
  }
  return result;
}

}  // namespace

template <class Value>
void GroupAdjoint<Value>::start(const RankedPaths& paths, std::size_t begin, std::size_t end,
                                Role role, const Control& control) {
  this->solve(paths, begin, end, role, Right::keep, control);
  wrap.start_wrap(this->own);
  sums.clear();
  for (const auto& member : this->members) {
    sums.push_back({zero_derivative(*member.steps), std::vector<double>(member.steps->size())});
  }
}

template <class Value>
void GroupAdjoint<Value>::finish(Role role, const Control& control) {
  const Chain<Value>& chain = this->chain;
  wrap.solve_wrap(column_solver(DiagramRule<Value>{chain, chain, this->edges}), control);
  Matrix<Trace<Value>> traces;
  trace_all<Value>({chain, chain, this->own, wrap, traces}, control.threads);
  const std::vector<Value> own_legs = by_own_legs(chain, wrap);

  const std::size_t copies = role == Role::row ? lanes_in<Value> : 1;
  for (std::size_t k = 0; k < sums.size(); ++k) {
    const Steps& steps = *this->members[k].steps;
    const End end{this->members[k].chain, sums[k].by_squares};
    Matrix<double> by_products(steps.size(), steps.size());
    for (std::size_t lane = k; lane < k + copies; ++lane) {
      add_traces(traces, this->edges, lane, end, end, by_products);
      for (std::size_t i = 1; i < end.chain.size(); ++i) {
        end.by_squares[end.chain[i].step] += by_square(end.chain[i], in_lane(own_legs[i], lane), 0);
      }
    }
    for (std::size_t step = 0; step < steps.size(); ++step) {
      by_products(step, step) += end.by_squares[step];
    }
    pull_back(steps, steps, by_products, sums[k].derivative, sums[k].derivative, control.threads);
  }
}

template <class Value>
Estimate PairAdjoint<Value>::solve(GroupAdjoint<Value>& row, const GroupAdjoint<Value>& columns,
                                   std::span<const double> weights, const Control& control) {
  const double work = rectangle_work(states_of(row), states_of(columns));
  Stages stages(control, 2.5 * work);
  const auto stage = [&](double share) {
    return stages.next(share * work, 1, parallel_work<double>);
  };
  const Value weight = from_lanes<Value>(weights);

  edges_ = columns.edges_from(row);
  out_.solve_rectangle(row.own, columns.own, Value(1), Right::keep,
                       column_solver(DiagramRule<Value>{row.chain, columns.chain, edges_}),
                       stage(1));
  // The way back carries the weights, and so does everything that is made from it.
  const Matrix<Value> edges_back = transposed(edges_);
  back_.solve_rectangle(columns.own, row.own, weight, Right::keep,
                        column_solver(DiagramRule<Value>{columns.chain, row.chain, edges_back}),
                        stage(1));
  const Control last = stage(0.5);
  add_whole_detour<Value>({out_, back_, row.wrap}, weight, last);
  trace_all<Value>({row.chain, columns.chain, out_, back_, traces_}, last.threads);

  Estimate sum;
  for (std::size_t lane = 0; lane < weights.size(); ++lane) {
    add_weighted(sum, weights[lane],
                 with_error(in_lane(out_.carry().front(), lane),
                            *row.members[row.member_in(lane)].plan, *columns.members[lane].plan));
  }
  return sum;
}

template <class Value>
void PairAdjoint<Value>::add(GroupAdjoint<Value>& row, GroupAdjoint<Value>& columns,
                             const Control& control) {
  add_whole_detour<Value>({back_, out_, columns.wrap}, Value(1), control);
  for (std::size_t lane = 0; lane < columns.members.size(); ++lane) {
    const auto& x = row.members[row.member_in(lane)];
    const auto& y = columns.members[lane];
    auto& of_x = row.sums[row.member_in(lane)];
    Matrix<double> by_products(x.steps->size(), y.steps->size());
    add_traces(traces_, edges_, lane, {x.chain, of_x.by_squares},
               {y.chain, columns.sums[lane].by_squares}, by_products);
    pull_back(*x.steps, *y.steps, by_products, of_x.derivative, columns.sums[lane].derivative,
              control.threads);
  }
}

template struct GroupAdjoint<double>;
template struct GroupAdjoint<Lanes>;
template class PairAdjoint<double>;
template class PairAdjoint<Lanes>;

}  // namespace freesig::sd
