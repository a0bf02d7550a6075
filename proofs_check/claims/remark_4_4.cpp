#include "freesig/proofs_check/support/kit.hpp"

namespace freesig::proofs::claims {
namespace {

struct Reading {
  const char* name;
  int order_on_example;
  int order_on_line;
  /// An error whose first term is small needs a finer grid to show its order.
  std::size_t finer;
  Ball (*value)(const Matrix<Ball>& gram);
};

/// The left point in the outer integral, and the mean of both ends in the inner one.
Ball averaged_inside(const Matrix<Ball>& gram) {
  return solve_cells<Ball>(gram.rows(),
                           [&](const Matrix<Ball>& table, std::size_t a, std::size_t b) {
                             return (right_side({.inner_includes_k = true}, table, gram, a, b) +
                                     right_side({.outer_includes_k = true}, table, gram, a, b)) /
                                    2;
                           });
}

/// The other way round, which puts the unknown in the first term of the second sum.
Ball averaged_outside(const Matrix<Ball>& gram) {
  return solve_cells<Ball>(gram.rows(),
                           [&](const Matrix<Ball>& table, std::size_t a, std::size_t b) {
                             return (right_side({.inner_includes_k = true}, table, gram, a, b) +
                                     right_side({false, true, true, true}, table, gram, a, b)) /
                                    (2 + gram(a, b - 1));
                           });
}

void check_remark_4_4(Check& check) {
  const std::size_t cells = check.size(32, 64);
  check.covers(
      "three readings on the example path and the unit line, cut into {} and {} steps or four "
      "times as many; each order to within 0.1. They are measured, not proved",
      cells, 2 * cells);
  for (const Reading& reading :
       {Reading{"averaged in the inner integral", 1, 1, 1, averaged_inside},
        Reading{"averaged in the outer integral", 1, 2, 4, averaged_outside},
        Reading{"averaged in both integrals", 2, 2, 1, trapezoid_value<Ball>}}) {
    std::string orders;
    for (const Increments& x : {example_path(), steps({{1}})}) {
      const bool is_line = x.rows() == 1;
      const std::size_t count = is_line ? cells : cells * reading.finer;
      Ball order;
      check.decide(
          [&] {
            const auto error = [&](std::size_t n) {
              return reading.value(ball_gram_of(refined(x, n / x.rows()))) - check.with().kernel(x);
            };
            order = observed_order(error(count), error(2 * count));
            return within(order, is_line ? reading.order_on_line : reading.order_on_example,
                          Ball(Rational(1, 10)));
          },
          fmt::format("{}, on {}", reading.name, describe(x)));
      orders += fmt::format("{}{:.3f}", orders.empty() ? "" : " and ", order.to_double());
    }
    check.note(fmt::format("{}: orders {}", reading.name, orders));
  }
}

}  // namespace

Claim remark_4_4() {
  return {.id = "remark-4.4",
          .source = "Remark 4.4",
          .statement =
              "The remark finds the same order in an averaged scheme, which it does not define. "
              "On a bent path, averaging in either integral alone shows order 1, as it says. "
              "Averaging in both shows order 2.",
          .method = Method::enclosure,
          .run = check_remark_4_4};
}

}  // namespace freesig::proofs::claims
