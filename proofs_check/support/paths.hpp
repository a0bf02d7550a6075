#pragma once

#include <cstddef>
#include <initializer_list>
#include <string>
#include <utility>
#include <vector>

#include "freesig/core/ball.hpp"
#include "freesig/core/matrix.hpp"
#include "freesig/core/rational.hpp"

/// The piecewise-linear paths that claims are checked on.
namespace freesig::proofs {

/// One step a row.
using Increments = Matrix<Rational>;

Increments steps(std::initializer_list<std::initializer_list<Rational>> rows);

/// (1/2,0), (1/3,1/4), (-1/5,1/2), (1/4,-1/3): the path of the worked examples.
Increments example_path();

/// One step of the given size along each axis in turn.
Increments staircase(std::size_t channels, const Rational& size);

/// Each step cut into equal parts.
Increments refined(const Increments& x, std::size_t parts);
/// The steps from `begin` up to, but not including, `end`.
Increments section(const Increments& x, std::size_t begin, std::size_t end);
/// x, then y backwards: the path of eq 44.
Increments there_and_back(const Increments& x, const Increments& y);

Matrix<Rational> gram_of(const Increments& x);
Matrix<Ball> ball_gram_of(const Increments& x);
std::string describe(const Increments& x);

/// L, h and Q: the sum, the largest and the sum of squares of the step lengths.
struct Sizes {
  Ball length;
  Ball longest;
  Rational quadratic;
};
Sizes sizes_of(const Increments& x);

/// A path whose steps have rational lengths, so that a bound that is attained can still be decided.
struct Sample {
  Increments x;
  Rational length;
};

/// The path scaled to a length at which Theorem 4.1's bound is below 1/2 on any partition. At a
/// length of 1 it would be over 2, which says nothing of a kernel in [-1, 1]. `turn` picks one of
/// three lengths.
Increments shrunk_until_bound_bites(const Sample& path, std::size_t turn);

/// A fixed pseudo-random family, the same on every machine. Each step is at most 1 long, and the
/// paths come in three sizes, so that a bound is tried both where it is tight and where it is not.
struct Family {
  std::size_t count;
  std::size_t max_steps;
  std::size_t max_channels;

  [[nodiscard]] std::vector<Sample> paths() const;
  /// `count` pairs, each with one number of channels.
  [[nodiscard]] std::vector<std::pair<Sample, Sample>> pairs() const;
  /// Such as "40 seeded rational paths (up to 6 steps, dimension up to 3)".
  [[nodiscard]] std::string describe(const char* noun = "paths") const;
};

}  // namespace freesig::proofs
