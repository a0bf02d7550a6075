#include <utility>

#include "freesig/proofs_check/support/kit.hpp"

namespace freesig::proofs::claims {
namespace {

/// The time of node k of n.
using Nodes = Rational (*)(std::size_t k, std::size_t n);

/// The length of (t, t^2)/2 from time 0.
Ball arc_length(const Rational& time) {
  const Ball speed = sqrt(Ball(1 + 4 * time * time));
  return Ball(time) * speed / 4 + log(2 * Ball(time) + speed) / 8;
}

struct Partitioned {
  Increments chords;
  /// Of the path's own variation on each cell.
  Ball squares;
};

Partitioned partitioned(Nodes node, std::size_t n) {
  Partitioned path{Increments(n, 2), 0};
  for (std::size_t k = 0; k < n; ++k) {
    const Rational s = node(k, n);
    const Rational t = node(k + 1, n);
    path.chords(k, 0) = (t - s) / 2;
    path.chords(k, 1) = (t * t - s * s) / 2;
    path.squares += pow(arc_length(t) - arc_length(s), 2);
  }
  return path;
}

void check_remark_4_2(Check& check) {
  const std::size_t finest = check.size(191, 767);
  check.covers(
      "the curve (t, t^2)/2 on even, graded and ragged partitions of 11, 23, 47, ... {} cells: the "
      "error is within (Q/2) cosh 2L, with Q from the curve's own variations, and falls by a third "
      "or more each time. It does not fall if one cell is kept whole",
      finest);
  constexpr std::size_t pairs = 4;
  const Levels levels = kernel_levels(check.with(), parabola(), 2 * pairs);
  Rational sum;
  for (std::size_t k = 0; k <= pairs; ++k) {
    sum += levels[k].substituted(at_t, 1).constant() / pow(Rational(4), static_cast<long>(k));
  }
  const auto error = [&](Nodes node, std::size_t n) {
    Ball kernel(sum);
    kernel.add_error(series_tail(arc_length(1), pairs));
    const Increments chords = partitioned(node, n).chords;
    return abs(kernel - Ball(check.with().scheme_in_doubles(Scheme::explicit_left, chords)));
  };
  const std::initializer_list<std::pair<const char*, Nodes>> sequences{
      {"even", [](std::size_t k, std::size_t n) { return Rational(k, n); }},
      {"graded", [](std::size_t k, std::size_t n) { return Rational(k * k, n * n); }},
      {"ragged", [](std::size_t k, std::size_t n) {
         return Rational(5 * k + (k < n ? k * k * k % 5 : 0), 5 * n);
       }}};
  for (const auto& sequence : sequences) {
    const Nodes node = sequence.second;
    for (std::size_t n = 11; n <= finest; n = 2 * n + 1) {
      const std::string name = fmt::format("{} {} cells", n, sequence.first);
      check.decide_bound(
          [&] { return error(node, n); },
          [&] { return partitioned(node, n).squares * hyperbolic_cosine(2 * arc_length(1)) / 2; },
          name);
      check.decide([&] { return less(3 * error(node, n), 2 * error(node, n / 2)); },
                   "the fall of the error at " + name);
    }
  }
  const Nodes stuck = [](std::size_t k, std::size_t n) {
    return k == 0 ? 0 : Rational(n + k, 2 * n);
  };
  check.decide([&] { return less(2 * error(stuck, finest / 2), 3 * error(stuck, finest)); },
               "the partitions whose mesh stays above 1/2");
}

}  // namespace

Claim remark_4_2() {
  return {.id = "remark-4.2",
          .source = "Remark 4.2",
          .statement =
              "The explicit scheme converges along any partitions whose mesh goes to zero, on a "
              "path that need not be straight between their nodes.",
          .method = Method::enclosure,
          .run = check_remark_4_2};
}

}  // namespace freesig::proofs::claims
