// Schemes that are judged by their order of convergence.
#include <gmock/gmock.h>

#include <cstdint>

#include "freesig/numerics/schemes.hpp"
#include "freesig/oracle/matcher.hpp"
#include "freesig/tests/oracle/implementations.hpp"

namespace freesig::oracle {
namespace {

using testing::HasSubstr;

TEST(Order, AcceptsTheTrueOrderAndNoHigher) {
  const Report report = check(from_pairs(goursat), {.kind = Kind::sig, .order = 2});
  EXPECT_TRUE(report.passed()) << to_text(report);
  ASSERT_EQ(report.studies.size(), 3);
  for (const Study& study : report.studies) {
    EXPECT_NEAR(study.order, 2, 0.1);
  }
  EXPECT_FALSE(check(from_pairs(goursat), {.kind = Kind::sig, .order = 3}).passed());
  EXPECT_THAT(check(from_pairs(goursat), {.kind = Kind::sig}).diagnoses,
              testing::Contains(HasSubstr("vanishes at order 2.0")));
}

// Each of these seeds draws a pair whose error constant is far above the ladders'.
TEST(Order, ACaseMayShowItsOwnConvergence) {
  for (const std::uint64_t seed : {109, 118, 122}) {
    EXPECT_THAT(goursat, Conforms({.kind = Kind::sig, .order = 2, .seed = seed}));
  }
}

TEST(Order, AcceptsThePapersRepairedSchemeAndNotThePrintedOne) {
  for (const Scheme scheme : {Scheme::explicit_left, Scheme::implicit_right}) {
    const auto repaired = [=](P x, P y) {
      decline_long(x, y);
      return scheme_value(scheme, Path(x), Path(y));
    };
    EXPECT_THAT(repaired, Conforms({.order = 1, .seed = 5}));
  }
  const Report printed = check(from_pairs(eq47_as_printed), {.order = 1});
  EXPECT_FALSE(printed.passed());
  EXPECT_EQ(printed.studies.at(0).convergence, Convergence::wrong_limit);
}

TEST(Order, ExcusesNeitherABiasNorAFaultOfOneClass) {
  const Settings settings{.kind = Kind::sig, .order = 2};
  const Report biased = check(from_pairs([](P x, P y) { return goursat(x, y) + 3e-6; }), settings);
  EXPECT_FALSE(biased.passed());
  const auto narrow = [](P x, P y) { return goursat(x, y) + (x.columns() > 64 ? 1e-3 : 0); };
  EXPECT_FALSE(check(from_pairs(narrow), settings).passed());
}

}  // namespace
}  // namespace freesig::oracle
