#pragma once

#include <array>
#include <cstddef>
#include <vector>

#include "freesig/core/ring.hpp"
#include "freesig/numerics/sd/cell.hpp"

// The cell of the diagram recurrence, for every ring and back end. A count of states is either a
// std::size_t or a compile-time constant, for which the loops unroll and the scratch stays in
// registers.
namespace freesig::sd {

template <class Value, std::size_t Count>
FREESIG_INLINE std::array<Value, Count> zeros(Fixed<Count> /*count*/) {
  return {};
}
template <class Value>
std::vector<Value> zeros(std::size_t count) {
  return std::vector<Value>(count, Value(0));
}
template <std::size_t Count>
constexpr Fixed<Count * Count> squared(Fixed<Count> /*count*/) {
  return {};
}
constexpr std::size_t squared(std::size_t count) { return count * count; }

/// Calls `body` with `count` as a compile-time constant.
template <std::size_t Count = 1, class Body>
FREESIG_INLINE void with_fixed(std::size_t count, const Body& body) {
  if (count == Count) {
    body(Fixed<Count>());
  } else if constexpr (Count < max_double_states) {
    with_fixed<Count + 1>(count, body);
  }
}

/// Solves A u = b in place, by elimination without pivoting. A is row-major, and is overwritten.
template <class Value>
FREESIG_INLINE void solve_in_place(std::size_t size, Value* a, Value* b) {
  for (std::size_t k = 0; k < size; ++k) {
    const Value reciprocal = Value(-1) / a[k * size + k];
    for (std::size_t column = k + 1; column < size; ++column) {
      a[k * size + column] *= reciprocal;
    }
    b[k] *= -reciprocal;
    for (std::size_t row = k + 1; row < size; ++row) {
      for (std::size_t column = k + 1; column < size; ++column) {
        add_product(a[row * size + column], a[row * size + k], a[k * size + column]);
      }
      add_product(b[row], -a[row * size + k], b[k]);
    }
  }
  for (std::size_t k = size; k-- > 0;) {
    for (std::size_t row = 0; row < k; ++row) {
      add_product(b[row], a[row * size + k], b[k]);
    }
  }
}

/// out = T in, where T = [I w; feedback w[q]] takes exit states to entry states.
template <class Vertex, class Count, class Value>
FREESIG_INLINE void apply_vertex(const Vertex& vertex, Count states, const Value* in, Value* out) {
  const std::size_t boundary = states - 1;
  for (std::size_t m = 0; m < boundary; ++m) {
    out[m] = in[m];
    add_product(out[m], vertex.weights[m], in[boundary]);
  }
  out[boundary] = vertex.weights[boundary] * in[boundary];
  if (!vertex.feedback.empty()) {
    for (std::size_t m = 0; m < boundary; ++m) {
      add_product(out[boundary], vertex.feedback[m], in[m]);
    }
  }
}

/// Solves (I - sum_c feedback_j[c] (g A_i)^(last - c)) u = b in place. Row m of a polynomial in
/// the companion matrix A_i is its first row times A_i^m. Both feedbacks sum to less than 1 in
/// magnitude, so the system is diagonally dominant and needs no pivoting.
template <class Count, class Vertex, class Value>
FREESIG_INLINE void close_cell(Count states, const Vertex& from, const Vertex& to,
                               const Value& edge, Value* b) {
  const std::size_t inner = states - 1;
  if (inner == 0) {
    return;
  }
  auto row = zeros<Value>(states);
  const auto times_companion = [&]() FREESIG_INLINE_LAMBDA {
    const Value dropped = row[inner - 1];
    for (std::size_t m = inner - 1; m > 0; --m) {
      row[m] = row[m - 1];
    }
    row[0] = Value(0);
    if (!from.feedback.empty()) {
      for (std::size_t m = 0; m < inner; ++m) {
        add_product(row[m], dropped, from.feedback[m]);
      }
    }
  };
  for (std::size_t c = 0; c < to.feedback.size(); ++c) {
    row[0] -= to.feedback[c];
    times_companion();
    for (std::size_t m = 0; m < inner; ++m) {
      row[m] *= edge;
    }
  }
  auto system = zeros<Value>(squared(states));
  for (std::size_t r = 0; r < inner; ++r) {
    for (std::size_t m = 0; m < inner; ++m) {
      system[r * inner + m] = row[m];
    }
    system[r * inner + r] += Value(1);
    times_companion();
  }
  solve_in_place(inner, system.data(), b);
}

struct Unwatched {
  template <class Column>
  FREESIG_INLINE void operator()(const Column& /*solved*/, const Column& /*found*/) const {}
};

/// With R = sums + g J T_i X, the cell is X[:, c + 1] = R[:, c] + feedback_j[c] R[:, last]. So
/// one column, R[:, last], determines the rest, and it solves a small linear system.
/// Z may be written over the sums. `watch` sees the system's solution and the R[:, last] that
/// followed from it, which differ only by rounding.
template <class Count, class Vertex, class Value, class Watch = Unwatched>
FREESIG_INLINE void solve_diagram_cell(Count states, const Vertex& from, const Vertex& to,
                                       const Value edge, const Cell<Value>& cell,
                                       const Watch watch = {}) {
  const std::size_t last = to.weights.size() - 1;
  const std::size_t boundary = states - 1;
  const bool feeds_back = !to.feedback.empty();
  auto x = zeros<Value>(states);
  auto z = zeros<Value>(states);
  auto closing = zeros<Value>(states);

  // Turns column c of X into column c of R, by way of column c of Z.
  const auto advance = [&](std::size_t c) FREESIG_INLINE_LAMBDA {
    apply_vertex(from, states, x.data(), z.data());
    for (std::size_t m = 0; m < boundary; ++m) {
      x[m] = cell.sums(m, c);
      add_product(x[m], edge, z[m + 1]);
    }
    x[boundary] = cell.sums(boundary, c);
  };

  if (feeds_back) {
    const Value& known = cell.sums(boundary, last);
    for (std::size_t m = 0; m < states; ++m) {
      x[m] = cell.carry[m];
    }
    for (std::size_t c = 0; c < last; ++c) {
      advance(c);
      add_product(x[boundary], to.feedback[c], known);
    }
    advance(last);
    close_cell(states, from, to, edge, x.data());
    closing = x;
  }

  auto carry = zeros<Value>(states);
  for (std::size_t m = 0; m < states; ++m) {
    x[m] = cell.carry[m];
    carry[m] = x[m] * to.constant;
  }
  for (std::size_t c = 0; c <= last; ++c) {
    for (std::size_t m = 0; m < states; ++m) {
      cell.left(m, c) = x[m];
    }
    advance(c);
    for (std::size_t m = 0; m < states; ++m) {
      cell.right(m, c) = edge * z[m];
      add_product(carry[m], to.weights[c], x[m]);
    }
    if (feeds_back && c < last) {
      for (std::size_t m = 0; m < states; ++m) {
        add_product(x[m], to.feedback[c], closing[m]);
      }
    }
  }
  for (std::size_t m = 0; m < states; ++m) {
    cell.carry[m] = carry[m];
  }
  if (feeds_back) {
    watch(closing, x);
  }
}

}  // namespace freesig::sd
