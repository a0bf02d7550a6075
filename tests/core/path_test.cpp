#include "freesig/core/path.hpp"

#include <cmath>

#include "freesig/core/error.hpp"
#include "freesig/core/limits.hpp"
#include "freesig/tests/support/generators.hpp"

namespace freesig {
namespace {

TEST(Path, SubtractsBeforeItRounds) {
  const Path far{{Rational::parse("1e30")}, {Rational::parse("1e30") + Rational(1, 10)}};
  EXPECT_EQ(far.increments()(0, 0), 0.1);
}

TEST(Path, RefusesWhatIsNoPath) {
  EXPECT_THROW(Path(Matrix<double>(0, 2)), InputError);
  EXPECT_THROW(Path(Matrix<double>(2, 2, NAN)), InputError);
  EXPECT_THROW((Path{{1, 2}, {3}}), InputError);
  EXPECT_THROW(concatenate(Path{{1, 2}}, Path{{1, 2, 3}}), InputError);
  EXPECT_THROW(static_cast<void>(Path{{0}, {Rational::parse("1e400")}}.increments()), LimitError);
}

RC_GTEST_PROP(Path, IsTheSameInDoubles, ()) {
  const Path exact = *test::dyadic_path(2, 5);
  const Path rounded(exact.rounded_points());
  RC_ASSERT(rounded.reversed().exact_increments() == exact.reversed().exact_increments());
  RC_ASSERT(rounded.increments() == exact.increments());
  RC_ASSERT(Path::from_increments(exact.exact_increments()).increments() == exact.increments());
}

TEST(Path, ConcatenatesByMovingTheSecond) {
  const Path joined = concatenate(Path{{0, 0}, {1, 2}}, Path{{9, 9}, {6, 5}, {5, 5}}.reversed());
  EXPECT_EQ(joined.exact_points(), (Path{{0, 0}, {1, 2}, {2, 2}, {5, 6}}.exact_points()));
}

TEST(Limits, RefuseWhatNoMachineHolds) {
  EXPECT_NO_THROW(require_memory(1e6, "a table", "shrink it"));
  EXPECT_THROW(require_memory(1e18, "a table", "shrink it"), LimitError);
  EXPECT_THROW(require_memory(NAN, "a table", "shrink it"), LimitError);
}

}  // namespace
}  // namespace freesig
