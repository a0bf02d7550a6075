// Correct solvers pass every request, and the settings choose the cases that they say.
#include <gmock/gmock.h>

#include <string>

#include "freesig/oracle/cases/options.hpp"
#include "freesig/oracle/cases/reference.hpp"
#include "freesig/tests/oracle/solvers.hpp"

namespace freesig::oracle {
namespace {

using testing::Contains;
using testing::HasSubstr;

struct Contender {
  Kind kind;
  int order;
  Arithmetic precision;

  [[nodiscard]] Implementation solver() const {
    return precision == Arithmetic::float32 ? Implementation(Solver<float>{order})
                                            : Implementation(Solver<double>{order});
  }
  [[nodiscard]] Settings settings() const {
    return {.kind = kind,
            .order = order > 0 ? std::optional<double>(order) : std::nullopt,
            .shrink_seconds = 0,
            .precision = precision};
  }
};

void PrintTo(const Contender& contender, std::ostream* out) {
  *out << to_string(contender.kind) << "_order_" << contender.order
       << (contender.precision == Arithmetic::float32 ? "_float32" : "");
}

std::vector<Points> user_paths(double size) {
  Shapes shapes(7);
  std::vector<Points> paths;
  for (const std::size_t points : {5, 9, 4, 10}) {
    paths.push_back(shifted(shapes.walk(points, 3, size), 2));
  }
  return paths;
}

class CorrectSolver : public testing::TestWithParam<Contender> {};

TEST_P(CorrectSolver, PassesWithEveryRequest) {
  Settings settings = GetParam().settings();
  settings.extras = parse_extras({"everything"});
  Report report = check(GetParam().solver(), settings);
  EXPECT_TRUE(report.passed()) << to_text(report);
  for (const Extra extra : settings.extras) {
    if (settings.kind == Kind::sd || quantity_of(extra) != Quantity::scheme) {
      EXPECT_GE(report.class_named(std::string(to_string(extra))).judged, 6) << to_string(extra);
    }
  }
}

TEST_P(CorrectSolver, PassesOnTheUsersData) {
  Settings settings = GetParam().settings();
  settings.extras = parse_extras({"everything"});
  settings.data = user_paths(1);
  Report report = check(GetParam().solver(), settings);
  EXPECT_TRUE(report.passed()) << to_text(report);
  EXPECT_GE(report.class_named("data").judged, 10);
  EXPECT_EQ(report.class_named("ordinary").judged, 0);
}

INSTANTIATE_TEST_SUITE_P(Each, CorrectSolver,
                         testing::Values(Contender{Kind::sig, 1, Arithmetic::float64},
                                         Contender{Kind::sig, 2, Arithmetic::float64},
                                         Contender{Kind::sig, 0, Arithmetic::float32},
                                         Contender{Kind::sig, 2, Arithmetic::float32},
                                         Contender{Kind::sd, 1, Arithmetic::float64},
                                         Contender{Kind::sd, 2, Arithmetic::float64},
                                         Contender{Kind::sd, 0, Arithmetic::float32}));

TEST(Order, WithoutItEveryRequestIsDiagnosedAsDiscretisation) {
  const Report report =
      check(Solver<double>{2},
            {.kind = Kind::sig, .shrink_seconds = 0, .only = {"gram", "rbf", "mmd", "prefixes"}});
  ASSERT_GE(report.findings.size(), 30);
  for (const Finding& finding : report.findings) {
    EXPECT_THAT(finding.diagnosis, HasSubstr("discretisation error")) << finding.id;
  }
}

TEST(Order, ARequestOfLowerOrderThanThePairsFails) {
  const auto mixed = [](const Request& r) { return Solver<double>{r.is_plain() ? 2 : 1}(r); };
  const Report report = check(mixed, {.kind = Kind::sig, .order = 2, .only = {"lines", "scale"}});
  EXPECT_THAT(report.diagnoses, testing::ElementsAre(testing::ContainsRegex(
                                    "in scale: its errors vanish at order (0.9|1.0), and not at")));
}

TEST(Order, ASavedCaseWithNoLadderShowsItsOwnConvergence) {
  const Report failed =
      check(Solver<double>{2}, {.kind = Kind::sig, .shrink_seconds = 0, .only = {"ordinary"}});
  EXPECT_TRUE(replay(Solver<double>{2}, failed.reproducer, "", {.order = 2}).passed());
  EXPECT_FALSE(replay(Solver<double>{1}, failed.reproducer, "", {.order = 2}).passed());
}

TEST(Float32, IsNeededAndStillCatchesAnErrorOfAThousandth) {
  Settings settings{
      .kind = Kind::sig, .max_points = 12, .shrink_seconds = 0, .without = {"far-from-origin"}};
  EXPECT_THAT(check(Solver<float>{}, settings).diagnoses,
              Contains(HasSubstr("--precision float32")));
  settings.precision = Arithmetic::float32;
  settings.without.clear();
  EXPECT_THAT(check(Solver<float>{}, settings).notes, Contains(HasSubstr("cases were left out")));
  for (const int order : {0, 2}) {
    const auto biased = [=](const Request& request) {
      Reply reply = Solver<float>{order}(request);
      std::ranges::for_each(reply.values, [](Value& value) { value.nearest += 1e-3; });
      return reply;
    };
    Settings own = Contender{Kind::sig, order, Arithmetic::float32}.settings();
    EXPECT_FALSE(check(biased, own).passed()) << order;
  }
  EXPECT_FALSE(
      check(Solver<float>{1}, Contender{Kind::sig, 2, Arithmetic::float32}.settings()).passed());
}

TEST(Classes, CanBeLeftOutAndTheReportSaysSo) {
  const Implementation near_origin_only =
      from_pairs([](P x, P y) { return std::abs(x(0, 0)) > 1e7 ? 0 : sig(x, y); });
  Settings settings{.kind = Kind::sig, .max_points = 5, .shrink_seconds = 0};
  EXPECT_FALSE(check(near_origin_only, settings).passed());
  settings.without = {"far-from-origin", "run-to-run"};
  Report report = check(near_origin_only, settings);
  EXPECT_TRUE(report.passed());
  EXPECT_EQ(report.class_named("run-to-run").judged, 0);
  EXPECT_THAT(report.notes, Contains(HasSubstr("left out: far-from-origin")));
  EXPECT_THROW((void)check(near_origin_only, {.without = {"far"}}), InputError);
  EXPECT_THROW((void)check(near_origin_only, {.order = 1, .without = {"refinement"}}), InputError);
  EXPECT_THROW((void)parse_extras({"schemes"}, Kind::sig), InputError);
  EXPECT_FALSE(check(near_origin_only, {.only = {"loops"}, .without = {"loops"}}).passed());
}

TEST(Data, ShowsWhetherAFixedDegreeIsEnoughForIt) {
  const Implementation cut = [](Request request) {
    request.spec.level = 8;
    return Solver<double>{}(request);
  };
  EXPECT_TRUE(check(cut, {.kind = Kind::sig, .data = user_paths(0.5)}).passed());
  const Report report =
      check(cut, {.kind = Kind::sig, .shrink_seconds = 0, .data = user_paths(2.5)});
  ASSERT_FALSE(report.passed());
  EXPECT_EQ(report.findings[0].fault_class, "data");
  EXPECT_FALSE(replay(cut, report.reproducer, "").passed());
  EXPECT_TRUE(replay(from_pairs(sig), report.reproducer, "").passed());
}

TEST(Data, AnOrderDoesNotExcuseAFaultThatOnlyTheDataShows) {
  const auto faulty = [](P x, P y) { return goursat(x, y) + (x(0, 0) > 1 ? 0.05 : 0); };
  EXPECT_FALSE(
      check(from_pairs(faulty), {.kind = Kind::sig, .order = 2, .data = user_paths(1)}).passed());
}

TEST(Data, WithStepsTooLongForAnOrderJudgesNothing) {
  const auto saturating = [](P x, P y) { return variation(x) > 10 ? 0.5 : goursat(x, y); };
  const Report report = check(
      from_pairs(saturating),
      {.kind = Kind::sig, .order = 2, .data = {scaled(refined(polyline({{0}, {1}}), 2), 40)}});
  EXPECT_FALSE(report.passed());
}

TEST(Data, OfOnePathIsEnoughAndOfMixedChannelsIsRefused) {
  EXPECT_TRUE(check(from_pairs(sd), {.data = {user_paths(1)[0]}}).passed());
  EXPECT_FALSE(check(from_pairs([](P, P) { return 1; }), {.data = {user_paths(1)[0]}}).passed());
  EXPECT_THROW((void)check(from_pairs(sd), {.data = {Points(2, 2), Points(2, 3)}}), InputError);
}

TEST(Diagnosis, OneWholeNumberIsNoEvidence) {
  const Implementation cancelling = [](const Request& request) {
    Reply reply = own_reply(request);
    reply.values[0].nearest -= request.id.find("cancellation") == std::string::npos ? 0 : 1;
    return reply;
  };
  const Report report =
      check(cancelling, {.kind = Kind::sig, .shrink_seconds = 0, .only = {"mmd"}});
  EXPECT_THAT(report.findings.at(0).diagnosis, HasSubstr("the diagonal is added and subtracted"));
}

// Each fault hits cases that share a true value, or nearly, and has nothing to do with that value.
TEST(Diagnosis, DoesNotRestOnCoincidence) {
  for (const char* id :
       {"refinement-a", "near-duplicates-x-moved", "loops-twice-1", "retracing-spikes"}) {
    const Implementation picky = [=](const Request& request) {
      Reply reply = from_pairs(sig)(request);
      if (request.id.find(id) != std::string::npos) {
        reply.values[0].nearest += 0.01;
      }
      return reply;
    };
    const Report report = check(picky, {.kind = Kind::sig, .max_points = 130, .shrink_seconds = 0});
    EXPECT_FALSE(report.passed());
    EXPECT_THAT(report.diagnoses, testing::IsEmpty()) << id;
  }
}

}  // namespace
}  // namespace freesig::oracle
