#include "freesig/proofs_check/support/kit.hpp"

namespace freesig::proofs::claims {
namespace {

/// A long step back, then short ones forward: these schemes reuse the long step again and again.
Increments long_step_then_short(int first, std::size_t short_steps) {
  Increments x(short_steps + 1, 1, Rational(1, 5));
  x(0, 0) = first;
  return x;
}

void refute_on_long_step(Check& check, PrintedScheme scheme, const char* name, int first,
                         std::size_t short_steps) {
  const Increments x = long_step_then_short(first, short_steps);
  const auto kernel = [&] { return line_kernel(Ball(total(x.entries()))); };
  const auto value = [&] { return printed_scheme_value(scheme, ball_gram_of(x)); };
  check.refute_by_balls(
      [&] { return beyond(value(), kernel(), theorem_bound(sizes_of(x))); },
      fmt::format("on one step of {} and then {} of 1/5, {} gives {:.4e}, and the bound is {:.4e}",
                  first, short_steps, name, value().to_double(),
                  theorem_bound(sizes_of(x)).to_double()));
  check.decide(
      [&] { return within(explicit_value(ball_gram_of(x)), kernel(), theorem_bound(sizes_of(x))); },
      fmt::format("the repaired scheme after a step of {}", first));
}

void check_erratum_theorem_4_1(Check& check) {
  const Family family{check.size(60U, 600U), 4, 3};
  check.covers(
      "the repaired scheme on the counterexamples; the other two on {}, with each step cut in 4, "
      "both as they are and scaled until the bound is below 1/2",
      family.describe());
  const Ingredients& with = check.with();
  const Increments still = steps({{0}});
  for (const PrintedScheme scheme : {PrintedScheme::eq45, PrintedScheme::before_eq45}) {
    const Rational value = with.printed_scheme(scheme, gram_of(still));
    check.refute(
        value != 1,
        fmt::format("on the constant path the bound is 0 and the kernel is 1, but {} gives {}",
                    scheme == PrintedScheme::eq45 ? "eq 45" : "the line before it",
                    value.to_string()));
  }
  check.expect(with.scheme(Scheme::explicit_left, still) == 1, "the constant path");
  refute_on_long_step(check, PrintedScheme::left_point, "the double sum", -20, 111);
  refute_on_long_step(check, PrintedScheme::with_diagonal, "the sum with its diagonal", -19, 105);
  std::size_t turn = 0;
  for (const Sample& sample : family.paths()) {
    for (const Increments& path : {sample.x, shrunk_until_bound_bites(sample, turn++)}) {
      const Increments x = refined(path, 4);
      for (const PrintedScheme scheme : {PrintedScheme::left_point, PrintedScheme::with_diagonal}) {
        const Rational value = with.printed_scheme(scheme, gram_of(x));
        check.decide_bound([&] { return with.kernel(path) - Ball(value); },
                           [&] { return theorem_bound(sizes_of(x)); }, describe(x));
      }
    }
  }
}

}  // namespace

Claim erratum_theorem_4_1() {
  return {.id = "erratum-theorem-4.1",
          .source = "Theorem 4.1",
          .statement = "The bound 16 L exp(4L) h holds for the scheme as section 4.1 writes it.",
          .repair =
              "It holds for the repaired scheme. For the left-point double sum, with or without "
              "its diagonal, it holds when h <= 1/4.",
          .method = Method::enclosure,
          .run = check_erratum_theorem_4_1};
}

}  // namespace freesig::proofs::claims
