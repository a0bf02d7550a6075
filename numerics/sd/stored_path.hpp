#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "freesig/numerics/geometry/steps.hpp"
#include "freesig/numerics/sd/audited_rule.hpp"
#include "freesig/numerics/sd/plan.hpp"

// A path planned in balls and stored in a ring of midpoints. Such a `Ring` has
//   Value, whose magnitudes `size_of` gives;
//   kinds, the states that its cells take;
//   arithmetic(), which holds at the working precision;
//   nearest(ball), a Value near a finite ball that depends on nothing else but that precision;
//   enclosure(value); and solve(column, rule).
namespace freesig::sd {

/// Each step's length in feature space, to about the working precision.
[[nodiscard]] std::vector<Ball> ball_lengths(const ExactSteps& steps);

/// The inner products of two paths' unit directions, and a bound on the error of each.
template <class Value>
struct Cosines {
  Matrix<Value> values;
  Ball error;
};

template <class Ring>
class StoredPath {
 public:
  using Value = typename Ring::Value;

  /// The directions of its vertices are 1, so that their edges are made from cosines.
  Chain<Value> chain;
  /// Its parts in the truncation bound, as in FittedChain. They are not finite if it has no plan.
  Ball error = 1 / Ball();
  Ball growth = 1 / Ball();

  StoredPath() = default;
  StoredPath(ExactSteps steps, long truncation_bits) {
    std::vector<Ball> lengths = ball_lengths(steps);
    if (!std::ranges::all_of(lengths, [](const Ball& h) { return certainly_less(0, h); })) {
      return;
    }
    const auto fitted = plan(lengths, truncation_bits, Ring::kinds,
                             [](const Ball& number) { return Ring::enclosure(store(number)); });
    if (!fitted) {
      return;
    }
    chain = converted<Value>(fitted->chain, store);
    error = fitted->error;
    growth = fitted->growth;
    if (steps.is_linear()) {
      store_directions(steps, lengths);
    } else {
      lifted_ = std::move(steps);
      lengths_ = std::move(lengths);
    }
  }

  [[nodiscard]] bool is_planned() const { return error.is_finite(); }

  [[nodiscard]] Cosines<Value> cosines(const StoredPath& other, const Arithmetic& arithmetic,
                                       const Control& control) const {
    return lifted_.is_linear() ? linear_cosines(other, arithmetic) : lifted_cosines(other, control);
  }

 private:
  static Value store(const Ball& number) {
    return number.is_finite() ? Ring::nearest(number) : Value(0);
  }

  void store_directions(const ExactSteps& steps, const std::vector<Ball>& lengths) {
    directions_ = Matrix<Value>(steps.channels(), steps.size(), Value(0));
    for (std::size_t k = 0; k < steps.size(); ++k) {
      Ball squares;
      for (std::size_t c = 0; c < steps.channels(); ++c) {
        const Ball exact = Ball(steps.increments()(k, c)) / lengths[k];
        directions_(c, k) = store(exact);
        const Ball miss = exact - Ring::enclosure(directions_(c, k));
        add_product(squares, miss, miss);
      }
      direction_error_ = max(direction_error_, sqrt(squares.upper_abs())).upper_abs();
    }
  }

  [[nodiscard]] Cosines<Value> linear_cosines(const StoredPath& other,
                                              const Arithmetic& arithmetic) const {
    const std::size_t channels = directions_.rows();
    Matrix<Value> values(directions_.columns(), other.directions_.columns(), Value(0));
    for (std::size_t i = 0; i < values.rows() && values.columns() > 0; ++i) {
      cancellation_point();
      Value* const row = &values(i, 0);
      for (std::size_t c = 0; c < channels; ++c) {
        const Value own = directions_(c, i);
        const Value* const theirs = &other.directions_(c, 0);
        for (std::size_t j = 0; j < values.columns(); ++j) {
          add_product(row[j], own, theirs[j]);
        }
      }
    }
    const Ball apart = direction_error_ + other.direction_error_ * (1 + direction_error_);
    return {std::move(values), apart + (1 + apart) * arithmetic.gamma(channels + 1) +
                                   arithmetic.floor * (4 * channels)};
  }

  [[nodiscard]] Cosines<Value> lifted_cosines(const StoredPath& other,
                                              const Control& control) const {
    const Matrix<Ball> products = ball_inner_products(lifted_, other.lifted_, control);
    Cosines<Value> result{Matrix<Value>(products.rows(), products.columns(), Value(0)), {}};
    for (std::size_t i = 0; i < products.rows(); ++i) {
      for (std::size_t j = 0; j < products.columns(); ++j) {
        const Ball exact = products(i, j) / (lengths_[i] * other.lengths_[j]);
        result.values(i, j) = store(exact);
        result.error =
            max(result.error, (exact - Ring::enclosure(result.values(i, j))).upper_abs());
      }
    }
    return result;
  }

  Matrix<Value> directions_;  // one channel a row
  Ball direction_error_;
  ExactSteps lifted_;
  std::vector<Ball> lengths_;
};

}  // namespace freesig::sd
