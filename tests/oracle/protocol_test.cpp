// The vectors, the wire format, the reports, and commands that misbehave.
#include "freesig/oracle/protocol.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <csignal>
#include <set>
#include <sstream>

#include "freesig/core/error.hpp"
#include "freesig/numerics/kernel.hpp"
#include "freesig/oracle/cases/catalogue.hpp"
#include "freesig/oracle/cases/reference.hpp"
#include "freesig/oracle/cases/shapes.hpp"
#include "freesig/oracle/serve.hpp"
#include "freesig/oracle/text.hpp"
#include "freesig/oracle/transport/command.hpp"
#include "freesig/tests/support/files.hpp"

namespace freesig::oracle {
namespace {

using testing::HasSubstr;
using testing::Not;

Request unit_line(const std::string& id = "a") {
  Request request = pair_request(Kind::sd, polyline({{0, 0}, {0.6, 0.8}}), Points(1, 2));
  request.id = id;
  return request;
}

TEST(Vectors, AreManyWithDistinctIdsAndSurviveTheFile) {
  std::set<std::string> ids;
  for (const Kind kind : {Kind::sd, Kind::sig}) {
    const std::vector<Case> vectors = frozen_vectors(kind);
    EXPECT_GE(vectors.size(), 300);
    const std::vector<Case> read = parse_vectors(vectors_text(vectors, kind == Kind::sd), "");
    ASSERT_EQ(read.size(), vectors.size());
    for (std::size_t i = 0; i < read.size(); ++i) {
      EXPECT_TRUE(ids.insert(read[i].request.id).second) << read[i].request.id;
      EXPECT_TRUE(read[i].request.xs == vectors[i].request.xs) << read[i].request.id;
      EXPECT_EQ(read[i].expected[0].digits, vectors[i].expected[0].digits);
    }
  }
}

// Arb's Bessel functions share nothing with the recurrences that made the table.
TEST(Vectors, OfLinesAgreeWithBesselFunctionsTo30Digits) {
  const Precision precision(400);
  std::size_t checked = 0;
  for (const Kind kind : {Kind::sd, Kind::sig}) {
    for (const Case& vector : frozen_vectors(kind)) {
      const Matrix<Rational> u = Path(vector.request.x()).exact_increments();
      const Matrix<Rational> v = Path(vector.request.y()).exact_increments();
      if (u.rows() != 1 || v.rows() != (kind == Kind::sd ? 0 : 1)) {
        continue;
      }
      Rational product;
      add_dot(product, u.data(), 1, kind == Kind::sd ? u.data() : v.data(), 1, u.columns());
      const Ball root = sqrt(Ball(abs(product)));
      Ball truth = product > 0 ? bessel_i(0, 2 * root) : bessel_j(0, 2 * root);
      truth = kind == Kind::sd ? bessel_j(1, 2 * root) / root : truth;
      const Ball error = abs(truth - Ball(Rational::parse(vector.expected[0].digits)));
      EXPECT_TRUE(certainly_less(error * pow(Ball(10), 30), max(1, abs(truth))))
          << vector.request.id;
      ++checked;
    }
  }
  EXPECT_GE(checked, 60);
}

TEST(Vectors, AreWhatTheGeneratorGives) {
  for (const Kind kind : {Kind::sd, Kind::sig}) {
    const std::vector<Case> stored = frozen_vectors(kind);
    for (std::size_t i = 0; i < stored.size(); i += 13) {
      if (Case again = stored[i]; again.request.longest() <= 12) {
        certify(again);
        EXPECT_LE(relative_error(again.expected[0], stored[i].expected[0]), 2e-30);
      }
    }
  }
}

// The hash and the file come from the last program that knew only schema 1.
TEST(Vectors, KeepTheirIdsAndInputsAndSchema) {
  std::string requests;
  for (const Kind kind : {Kind::sd, Kind::sig}) {
    std::vector<Case> cases = catalogue(kind);
    std::ranges::move(extra_cases(kind, parse_extras({"all"})), std::back_inserter(cases));
    requests += joined(cases, "", [](const Case& item) { return request_line(item.request); });
    EXPECT_EQ(schema_of(cases), 1);
  }
  EXPECT_EQ(stable_hash(requests), 0x97f66652ce7b004d);
}

TEST(Vectors, OfSchema1StillReplayWhole) {
  const std::string text =
      test::contents_of(test::source_file("tests/cases/schema1_vectors.jsonl"));
  const std::vector<Case> cases = parse_vectors(text, "");
  EXPECT_EQ(vectors_text(cases, false), text);
  const auto failures = [&](double shift) {
    const auto answer = [=](const Request& request) {
      Reply reply = own_reply(request);
      reply.values.back().nearest += shift;
      return reply;
    };
    return replay(answer, text, "", {.tolerance = 1e-11}).findings.size();
  };
  EXPECT_EQ(failures(0), 0);
  EXPECT_EQ(failures(1e-9), lines_of(text).size());
}

TEST(Vectors, OfTheNewerRequestsHaveSchema2AndSurviveTheFile) {
  const std::vector<Case> cases = selected_vectors(
      {.max_points = 3, .only = {"level", "rq", "prefixes", "signatures", "schemes"}});
  const std::string text = vectors_text(cases, false);
  EXPECT_THAT(lines_of(text), testing::Each(testing::StartsWith(R"({"schema": 2,)")));
  EXPECT_EQ(vectors_text(parse_vectors(vectors_text(cases, true), ""), false), text);
  for (const char* members :
       {R"("request": "signature")", R"("level": 1.5)", R"("level": -1)", R"("lift": "rq")",
        R"("lift": "cubic", "lift_sigma": 1)", R"("lift": "rq", "lift_sigma": 1, "rbf_sigma": 1)",
        R"("request": "scheme", "scheme": "implicit", "refine": 99)"}) {
    Request request;
    const std::string line =
        std::string(R"({"id": "a", "kind": "sd", "x": [[0]], "y": [[0]], )") + members + "}";
    EXPECT_THROW(parse_request(line, request), InputError) << members;
  }
}

TEST(Vectors, FreshOnesFollowTheSeed) {
  const auto first = [](int seed) { return fresh_cases(Kind::sd, seed)[0].request.xs; };
  EXPECT_TRUE(first(1) == first(1));
  EXPECT_FALSE(first(1) == first(2));
}

Reply reply_to_unit_line(const std::string& members) {
  const Request request = unit_line();
  return parse_reply(R"({"id": "a", )" + members + "}", [&](auto&) { return &request; }).reply;
}

TEST(Wire, RequestsHaveTheDocumentedForm) {
  EXPECT_EQ(request_line(unit_line("unit-line")),
            R"({"id": "unit-line", "kind": "sd", "x": [[0, 0], [0.6, 0.8]], "y": [[0, 0]]})");
}

TEST(Wire, ValuesKeepTheirDigitsAndRange) {
  EXPECT_EQ(reply_to_unit_line(R"("value": 0.5, "error": 1e-9)").values.at(0).nearest, 0.5);
  const Value long_one =
      reply_to_unit_line(R"("value": "1.0000000000000000000000001")").values.at(0);
  EXPECT_DOUBLE_EQ(relative_error(long_one, {1}), 1e-25);
  EXPECT_TRUE(reply_to_unit_line(R"("value": 1.5e400)").values.at(0).is_finite());
  for (const std::string word : {"NaN", "-nan", "\"nan\"", "-Infinity", "inf"}) {
    EXPECT_FALSE(reply_to_unit_line("\"value\": " + word).values.at(0).is_finite()) << word;
  }
  EXPECT_EQ(reply_to_unit_line(R"("unsupported": "a \"b\" 1")").reason, "a \"b\" 1");
}

TEST(Wire, AnythingElseIsMalformed) {
  for (const std::string members :
       {R"("value": true)", R"("value": null)", R"("value": [1])", R"("value": "")",
        R"("value": "1e999999999")", R"("value": "1/0")", R"("unsupported": false)", R"("v": 1)"}) {
    const Reply reply = reply_to_unit_line(members);
    EXPECT_TRUE(reply.values.empty()) << members;
    EXPECT_EQ(reply.incidents.at(0).mishap, Mishap::malformed) << members;
  }
  const std::string deep = std::string(100'000, '[') + std::string(100'000, ']');
  EXPECT_TRUE(reply_to_unit_line("\"value\": " + deep).values.empty());
}

TEST(Serve, AnswersBadLinesWithAnErrorAndGoesOn) {
  std::istringstream input(
      "nonsense\n"
      R"({"id": "b", "kind": "sd", "x": [[0], [1, 2]], "y": [[0]]})"
      "\n\n" +
      request_line(unit_line()));
  std::ostringstream output;
  serve([](const Request& request) { return own_reply(request); }, input, output);
  const std::string text = output.str();
  EXPECT_THAT(lines_of(text),
              testing::ElementsAre(HasSubstr("not a JSON object"), HasSubstr(R"("b", "error")"),
                                   HasSubstr(R"("a", "value": 0.57672480775)")));
}

TEST(Results, EveryVectorNeedsExactlyOneRightLine) {
  const Settings settings{.kind = Kind::sig, .tolerance = 1e-28, .max_points = 4};
  const std::string all = joined(selected_vectors(settings), "\r\n", [](const Case& vector) {
    return reply_line(vector.request, {.values = vector.expected});
  });
  const std::string first = all.substr(0, all.find('\n') + 1);
  const auto problem = [&](const std::string& results) {
    const Report report = judge_results(results, settings);
    return report.passed() ? "none" : report.findings[0].problem;
  };
  EXPECT_EQ(problem(all), "none");
  EXPECT_EQ(problem(all.substr(first.size())), "no-answer");
  EXPECT_EQ(problem(first + all), "out-of-turn");
  EXPECT_EQ(problem("loading\n" + all), "noise");
  std::string changed = all;
  changed[first.find('.') + 25] ^= 1;
  EXPECT_EQ(problem(changed), "wrong-value");
}

TEST(Reports, KeepForeignTextAsText) {
  const Implementation rude = [](const Request&) {
    return Reply::after(Mishap::error,
                        "</failure>&\x1b[2J\xff\xef\xbf\xbf\nPASSED \"caf\xc3\xa9\"");
  };
  const Report report = check(rude, {.max_points = 2, .shrink_seconds = 0});
  EXPECT_EQ(report.findings.at(0).observed,
            "</failure>&\\x1b[2J\\xff\\xef\\xbf\\xbf\\nPASSED \"caf\xc3\xa9\"");
  EXPECT_THAT(to_text(report), Not(HasSubstr("\nPASSED")));
  EXPECT_THAT(to_junit(report), HasSubstr("&#60;/failure&#62;&#38;"));
  EXPECT_THAT(to_junit(report), Not(HasSubstr("</failure>&")));
}

constexpr const char* answer_a = R"(echo '{"id": "a", "value": 0.5}')";

Command shell(const std::string& script, double timeout = 60) {
  return Command({"sh", "-c", script}, timeout);
}

void expect_incident(const std::string& script, Mishap mishap, const std::string& words,
                     bool answered = false, double timeout = 60) {
  const Reply reply = shell("read line; " + script, timeout).ask(unit_line());
  EXPECT_EQ(!reply.values.empty(), answered) << script;
  ASSERT_FALSE(reply.incidents.empty()) << script;
  EXPECT_EQ(reply.incidents.back().mishap, mishap) << script;
  EXPECT_THAT(reply.incidents.back().detail, HasSubstr(words));
}

TEST(Misbehaviour, EachSortIsNamed) {
  expect_incident("echo oops >&2; exit 3", Mishap::crash,
                  "status 3; its standard error ends: oops");
  expect_incident("kill -KILL $$", Mishap::crash, "signal 9");
  expect_incident("sleep 600 & exit 4", Mishap::crash, "status 4");
  expect_incident("exit 0", Mishap::no_answer, "status 0");
  expect_incident("exec >&- 2>&-; sleep 600", Mishap::crash, "closed its standard output");
  expect_incident(std::string("echo hello; ") + answer_a, Mishap::noise, "hello", true);
  expect_incident(R"(echo '{"id": "b", "value": 1}'; cat)", Mishap::out_of_turn, "\"b\"");
  expect_incident(R"(echo '{"value": 1}'; cat)", Mishap::malformed, "no \"id\"");
  expect_incident(R"(echo '{"id": "a", "value": 1'; cat)", Mishap::malformed, "not valid JSON");
  expect_incident("yes", Mishap::no_answer, "flooded");
  expect_incident("yes | tr -d '\\n'", Mishap::no_answer, "flooded");
  expect_incident("yes >&2", Mishap::hang, "no answer in", false, 0.1);
  expect_incident(std::string("cat; ") + answer_a, Mishap::hang, "flush", false, 0.2);
}

TEST(Misbehaviour, ACommandThatReadsNothingCannotBlockALargeRequest) {
  const Request large = pair_request(Kind::sd, Points(100'000, 2), Points(1, 2));
  EXPECT_EQ(shell("exit 1").ask(large).incidents.at(0).mishap, Mishap::crash);
  EXPECT_EQ(shell("sleep 600", 0.03).ask(large).incidents.at(0).mishap, Mishap::hang);
}

TEST(Misbehaviour, TheCommandIsRestartedUntilThatIsHopeless) {
  Command picky =
      shell(std::string("read line; case $line in *crash*) exit 1;; esac; ") + answer_a);
  EXPECT_TRUE(picky.ask(unit_line("crash")).values.empty());
  EXPECT_EQ(picky.ask(unit_line()).values.size(), 1);

  Command broken = shell("exit 1");
  const Report report = check([&](const Request& request) { return broken.ask(request); });
  EXPECT_THAT(report.diagnoses.at(0), HasSubstr("could not start"));
  EXPECT_EQ(report.findings.back().problem, "abandoned");
  EXPECT_THROW(Command({"./no-such-program"}).ask(unit_line()), InputError);
}

TEST(Misbehaviour, OutputAfterTheLastAnswerIsAFinding) {
  Command chatty = shell(std::string("read line; ") + answer_a + "; cat; echo bye");
  EXPECT_TRUE(chatty.ask(unit_line()).incidents.empty());
  Report report;
  chatty.finish(report);
  EXPECT_EQ(report.findings.at(0).observed, "bye");
}

TEST(Misbehaviour, NotEvenADaemonOutlivesTheCommand) {
  const test::ScratchFolder folder;
  const std::string file = folder.path("pid");
  const std::string script =
      R"((setsid sh -c 'trap "" TERM; echo $$ > "$0"; exec sleep 600' "$0" &); )"
      R"(until test -s "$0"; do sleep 0.01; done; )";
  pid_t daemon = 0;
  {
    Command command({"sh", "-c", script + answer_a + "; cat >&2", file});
    ASSERT_EQ(command.ask(unit_line()).values.size(), 1);
    daemon = std::stoi(test::contents_of(file));
    EXPECT_EQ(kill(daemon, 0), 0);
  }
  EXPECT_EQ(kill(daemon, 0), -1);
}

}  // namespace
}  // namespace freesig::oracle
