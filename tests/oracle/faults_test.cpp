// Deliberately broken implementations, each judged at the default tolerance on the default cases.
#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "freesig/numerics/kernel.hpp"
#include "freesig/numerics/schemes.hpp"
#include "freesig/oracle/matcher.hpp"
#include "freesig/oracle/text.hpp"
#include "freesig/tests/oracle/implementations.hpp"

namespace freesig::oracle {
namespace {

using testing::HasSubstr;
PairFunction on_both(const std::function<Points(P)>& change) {
  return [=](P x, P y) { return sig(change(x), change(y)); };
}

// Keeps the first point, and each other one for which keep(path, index) holds.
PairFunction keeping(const std::function<bool(P, std::size_t)>& keep) {
  return on_both([=](P path) {
    std::vector<std::size_t> kept{0};
    for (std::size_t i = 1; i < path.rows(); ++i) {
      if (keep(path, i)) {
        kept.push_back(i);
      }
    }
    return tabulated(kept.size(), path.columns(), [&](auto i, auto c) { return path(kept[i], c); });
  });
}

// The series, on pairs small enough to expand exactly.
PairFunction from_levels(Kind kind, int level, double sign_of_level_2) {
  return [=](P x, P y) {
    if (x.rows() + y.rows() > 5 || x.columns() > 3 || variation(x) + variation(y) > 3) {
      throw Unsupported("too long");
    }
    double sum = 0;
    int m = 0;
    for (const Rational& term : level_terms(Path(x), Path(y), {.kind = kind}, level)) {
      sum += (m++ % 4 == 2 ? sign_of_level_2 : 1) * term.to_double();
    }
    return sum;
  };
}

struct Fault {
  std::string name;
  Kind kind;
  PairFunction function;
  /// Words that the report must hold.
  std::string evidence;
};

std::vector<Fault> faults_of_the_paper() {
  return {
      {"eq47", Kind::sd, eq47_as_printed, "eq 47 as printed"},
      {"eq47_refined", Kind::sd,
       [](P x, P y) { return eq47_as_printed(refined(x, 3), refined(y, 3)); }, "eq 47 as printed"},
      {"eq6_sign", Kind::sd, from_levels(Kind::sd, 18, -1), "eq 6's sign"},
      {"sd_level_8", Kind::sd, from_levels(Kind::sd, 8, 1), "truncated at level 8"},
      {"sig_level_5", Kind::sig, from_levels(Kind::sig, 5, 1), "truncated at level 5"},
      {"not_reversed", Kind::sd, [](P x, P y) { return sd(x, backwards(y)); }, "is not reversed"},
      {"only_negated", Kind::sd, [](P x, P y) { return sd(x, scaled(backwards(y), -1)); },
       "negated, but kept in order"},
      {"not_negated", Kind::sd, [](P x, P y) { return sd(x, scaled(y, -1)); }, "but not negated"},
      {"y_ignored", Kind::sd, [](P x, P y) { return sd(x, slice(y, 0, 1)); }, "is ignored"},
      {"sixteen_channels", Kind::sd,
       [](P x, P y) {
         const std::size_t kept = std::min<std::size_t>(x.columns(), 16);
         return sd(with_channels(x, kept), with_channels(y, kept));
       },
       "after the first 16"},
      {"other_kernel", Kind::sd, sig, "the other kernel"},
      {"explicit_scheme", Kind::sd,
       [](P x, P y) {
         decline_long(x, y);
         return scheme_value(Scheme::explicit_left, Path(x), Path(y));
       },
       "explicit, first-order scheme"},
      {"one_point_gives_1", Kind::sd,
       [](P x, P y) { return x.rows() == 1 || y.rows() == 1 ? 1 : sd(x, y); }, "are all 1"},
      {"near_copies_give_1", Kind::sd,
       [](P x, P y) {
         const auto close = [](double a, double b) { return std::abs(a - b) < 1e-2; };
         return std::ranges::equal(x.entries(), y.entries(), close) ? 1 : sd(x, y);
       },
       "near-duplicates"},
      {"small_values_flushed", Kind::sd,
       [](P x, P y) {
         const double k = sd(x, y);
         return std::abs(k) < 1e-3 ? 0 : k;
       },
       "are all 0"}};
}

std::vector<Fault> faults_of_the_input() {
  const auto length = [](P path, std::size_t i) {
    return std::sqrt(step_product(path, i, path, i));
  };
  return {{"float32_input", Kind::sig, on_both([](P p) {
             return mapped(p, [](double v) { return std::abs(v) > 1e38 ? 0 : float(v); });
           }),
           "rounded to float32"},
          {"six_decimals", Kind::sig, on_both([](P p) {
             return mapped(p, [](double v) { return std::round(v * 1e6) / 1e6; });
           }),
           "number-forms-digits"},
          {"last_point_dropped", Kind::sig, keeping([](P p, auto i) { return i + 1 < p.rows(); }),
           "last point of each path"},
          {"cut_at_2048_points", Kind::sig, keeping([](P, auto i) { return i < 2048; }),
           "2049 or more"},
          {"point_1024_skipped", Kind::sig, keeping([](P, auto i) { return i != 1024; }),
           "size-limits"},
          {"subsampled", Kind::sig,
           keeping([](P p, auto i) { return p.rows() < 500 || i % 2 == 0; }), "513 or more"},
          {"short_steps_lost", Kind::sig, on_both([=](P p) {
             Points moved = p;
             for (std::size_t i = 1; i < p.rows(); ++i) {
               const double kept = length(p, i) < 1e-7 ? 0 : 1;
               for (std::size_t c = 0; c < p.columns(); ++c) {
                 moved(i, c) = moved(i - 1, c) + kept * (p(i, c) - p(i - 1, c));
               }
             }
             return moved;
           }),
           "small-steps-creep"},
          {"nearly_straight_merged", Kind::sig, keeping([=](P p, auto i) {
             return i + 1 == p.rows() ||
                    !(step_product(p, i, p, i + 1) > (1 - 1e-8) * length(p, i) * length(p, i + 1));
           }),
           "nearly-straight"},
          {"revisits_dropped", Kind::sig,
           keeping([](P p, auto i) { return !std::ranges::equal(p.row(i), p.row(0)); }), "loops"},
          {"three_channels", Kind::sig,
           on_both([](P p) { return with_channels(p, std::min<std::size_t>(p.columns(), 3)); }),
           "after the first 3"},
          {"first_97_channels", Kind::sig,
           on_both([](P p) { return with_channels(p, std::min<std::size_t>(p.columns(), 97)); }),
           "channels is 98 or more"},
          {"base_point", Kind::sig, on_both([](P p) { return stacked(Points(1, p.columns()), p); }),
           "base point"},
          {"half_scale", Kind::sig, on_both([](P p) { return scaled(p, std::sqrt(0.5)); }),
           "multiplied by 0.5"},
          {"square_arrays_transposed", Kind::sig, on_both([](P p) {
             return p.rows() != p.columns()
                        ? p
                        : tabulated(p.rows(), p.rows(), [&](auto i, auto c) { return p(c, i); });
           }),
           "channels-square"}};
}

std::vector<Fault> faults_of_the_output() {
  const auto of_value = [](double (*change)(double)) {
    return [=](P x, P y) { return change(sig(x, y)); };
  };
  const auto off_when = [](bool (*applies)(P, P)) {
    return [=](P x, P y) { return sig(x, y) + (applies(x, y) ? 1e-4 : 0); };
  };
  return {
      {"absolute", Kind::sig, of_value([](double k) { return std::abs(k); }), "absolute value"},
      {"clipped", Kind::sig, of_value([](double k) { return std::max(k, 0.0); }), "clipped to 0"},
      {"biased", Kind::sig, of_value([](double k) { return k + 3e-6; }), "the constant 3e-06"},
      {"five_decimals", Kind::sig,
       of_value([](double k) { return k > 1e9 ? k : std::round(k * 1e5) / 1e5; }),
       "5 decimal places"},
      {"float32_output", Kind::sig,
       of_value([](double k) { return k > 3e38 ? HUGE_VAL : float(k); }), "float32"},
      {"always_nan", Kind::sig, [](P, P) { return NAN; }, "not-finite"},
      {"always_1", Kind::sig, [](P, P) { return 1; }, "are all 1"},
      {"always_declines", Kind::sig, [](P, P) -> double { throw Unsupported("no"); },
       "nothing-judged"},
      {"nan_on_underflow", Kind::sig,
       [](P x, P y) {
         return x.rows() > 1 && x(1, 0) != x(0, 0) && step_product(x, 1, x, 1) == 0 ? NAN
                                                                                    : sig(x, y);
       },
       "small-steps-underflow"},
      {"off_at_17_points", Kind::sig, off_when([](P, P y) { return y.rows() == 17; }),
       "points in y is 17"},
      {"off_at_7_channels", Kind::sig, off_when([](P x, P) { return x.columns() == 7; }),
       "channels-d7"},
      {"throws_on_unequal_lengths", Kind::sig,
       [](P x, P y) {
         return x.rows() == y.rows() ? sig(x, y) : throw std::runtime_error("shape");
       },
       "shape"},
      {"drifts_within_tolerance", Kind::sig,
       [calls = 0](P x, P y) mutable { return sig(x, y) + 1e-12 * ++calls; }, "[changed]"},
      {"one_answer_behind", Kind::sig,
       [previous = 1.0](P x, P y) mutable { return std::exchange(previous, sig(x, y)); },
       "the request before"},
      {"cached_by_end_points", Kind::sig,
       [known = std::map<std::vector<double>, double>()](P x, P y) mutable {
         std::vector<double> key{double(x.rows()), double(y.rows())};
         for (const Points* p : {&x, &y}) {
           key.insert(key.end(), p->row(0).begin(), p->row(0).end());
           key.insert(key.end(), p->row(p->rows() - 1).begin(), p->row(p->rows() - 1).end());
         }
         return known.try_emplace(key, sig(x, y)).first->second;
       },
       "near-duplicates"}};
}

class BrokenImplementation : public testing::TestWithParam<Fault> {};

void PrintTo(const Fault& fault, std::ostream* out) { *out << fault.name; }

TEST_P(BrokenImplementation, IsCaughtAndNamed) {
  const Report report =
      check(from_pairs(GetParam().function), {.kind = GetParam().kind, .shrink_seconds = 0.1});
  EXPECT_FALSE(report.passed());
  const std::string ids = joined(report.findings, " ", [](const Finding& f) { return f.id; });
  const std::string text = to_text(report);
  EXPECT_THAT(text.substr(text.find("\n\n")) + ids, HasSubstr(GetParam().evidence));
}

INSTANTIATE_TEST_SUITE_P(Paper, BrokenImplementation, testing::ValuesIn(faults_of_the_paper()));
INSTANTIATE_TEST_SUITE_P(Input, BrokenImplementation, testing::ValuesIn(faults_of_the_input()));
INSTANTIATE_TEST_SUITE_P(Output, BrokenImplementation, testing::ValuesIn(faults_of_the_output()));

TEST(Matcher, AcceptsCorrectKernelsAndExplainsWrongOnes) {
  EXPECT_THAT(sig, Conforms({.kind = Kind::sig, .tolerance = 1e-11, .require_all = true}));
  testing::StringMatchResultListener explanation;
  EXPECT_FALSE(testing::ExplainMatchResult(Conforms({.max_points = 5}), &sig, &explanation));
  EXPECT_THAT(explanation.str(), HasSubstr("the other kernel"));
}

TEST(Tolerance, Float32IsANoteWithinItAndAFailureBeyond) {
  const Implementation single = from_pairs([](P x, P y) { return float(sd(x, y)); });
  const Report lenient = check(single, {.max_points = 10});
  EXPECT_TRUE(lenient.passed());
  EXPECT_THAT(lenient.notes, testing::Contains(HasSubstr("float32")));
  EXPECT_THAT(check(single, {.tolerance = 1e-12, .max_points = 10}).diagnoses,
              testing::Contains(HasSubstr("float32")));
}

TEST(Shrinking, LeavesASmallCaseThatReplays) {
  const Implementation broken =
      from_pairs([](P x, P y) { return sig(x, y) + (x.rows() > 70 ? 0.1 : 0); });
  const Report report = check(broken, {.kind = Kind::sig, .shrink_seconds = 60});
  const Request small = parse_vectors(report.reproducer, "").at(0).request;
  EXPECT_EQ(small.x().rows(), 71);
  EXPECT_EQ(small.y().rows(), 1);
  EXPECT_EQ(small.x().columns(), 1);
  EXPECT_FALSE(replay(broken, report.reproducer, "").passed());
  EXPECT_TRUE(replay(from_pairs(sig), report.reproducer, "").passed());
}

}  // namespace
}  // namespace freesig::oracle
