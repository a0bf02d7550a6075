#pragma once

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <utility>
#include <vector>

#include "freesig/core/cancellation.hpp"
#include "freesig/core/matrix.hpp"
#include "freesig/numerics/sd/partition.hpp"

namespace freesig::sd {

/// A step, or one of its equal pieces, with q states. It stands for the weights w[0], ..., w[q],
/// continued by w[m] = sum_b feedback[b] w[m - q + 1 + b].
template <class Value>
struct Vertex {
  Value constant;               // w[0]
  std::vector<Value> weights;   // w[1..q]
  std::vector<Value> feedback;  // q - 1 coefficients, or none for polynomial states
  std::size_t step;             // its row in the matrix of inner products
  Value direction;              // multiplies that step into the vector that its legs carry
  std::size_t pieces = 1;       // how many vertices share that step
};

/// The vertices of one path, after an origin that has no edges and whose row holds the kernel.
template <class Value>
class Chain {
 public:
  Chain() = default;
  explicit Chain(std::vector<Vertex<Value>> vertices) : vertices_(std::move(vertices)) {
    vertices_.insert(vertices_.begin(), {Value(1), {Value(0)}, {}, 0, Value(0)});
    std::vector<std::size_t> states;
    states.reserve(vertices_.size());
    for (const Vertex<Value>& vertex : vertices_) {
      states.push_back(vertex.weights.size());
    }
    partition_ = Partition(states);
  }

  [[nodiscard]] std::size_t size() const { return vertices_.size(); }
  [[nodiscard]] const Vertex<Value>& operator[](std::size_t i) const { return vertices_[i]; }
  [[nodiscard]] const Partition& partition() const { return partition_; }

  /// The chain of the path run backwards. Its vertices still name the forward path's steps.
  [[nodiscard]] Chain reversed() const {
    std::vector<Vertex<Value>> vertices(vertices_.rbegin(), vertices_.rend() - 1);
    for (Vertex<Value>& vertex : vertices) {
      vertex.direction = -vertex.direction;
    }
    return Chain(std::move(vertices));
  }

 private:
  std::vector<Vertex<Value>> vertices_;
  Partition partition_;
};

/// The same vertices with each number converted, and with 1 for each direction.
template <class To, class From, class Convert>
Chain<To> converted(const Chain<From>& chain, const Convert& convert) {
  std::vector<Vertex<To>> vertices;
  vertices.reserve(chain.size());
  for (std::size_t k = 1; k < chain.size(); ++k) {
    const Vertex<From>& from = chain[k];
    Vertex<To> to{convert(from.constant), {}, {}, from.step, To(1), from.pieces};
    std::ranges::transform(from.weights, std::back_inserter(to.weights), convert);
    std::ranges::transform(from.feedback, std::back_inserter(to.feedback), convert);
    vertices.push_back(std::move(to));
  }
  return Chain<To>(std::move(vertices));
}

/// Entry (j, i) weighs an edge from vertex i of `rows` to vertex j of `columns`.
template <class Value>
Matrix<Value> edge_weights(const Chain<Value>& rows, const Chain<Value>& columns,
                           const Matrix<Value>& inner_products) {
  Matrix<Value> edges(columns.size(), rows.size(), Value(0));
  for (std::size_t j = 1; j < columns.size(); ++j) {
    cancellation_point();
    const Value scale = -columns[j].direction;
    for (std::size_t i = 1; i < rows.size(); ++i) {
      edges(j, i) = inner_products(rows[i].step, columns[j].step) * rows[i].direction * scale;
    }
  }
  return edges;
}

}  // namespace freesig::sd
