#include <gmock/gmock.h>

#include <string>

#include "freesig/tests/support/files.hpp"
#include "freesig/tests/support/program.hpp"

namespace freesig::test {
namespace {

using testing::HasSubstr;

class OwnServer : public testing::TestWithParam<const char*> {};

TEST_P(OwnServer, PassesEveryRequestTo11Digits) {
  const Finished run =
      run_freesig({"check", "--kind", GetParam(), "--tol", "1e-11", "--with", "everything",
                   "--seed", "1", "--require-all", "--", program(), "serve"});
  EXPECT_EQ(run.status, 0) << run.out << run.err;
  EXPECT_THAT(run.out, HasSubstr("PASSED"));
}

INSTANTIATE_TEST_SUITE_P(Check, OwnServer, testing::Values("sd", "sig"));

TEST(Check, AFailureIsReportedSavedAndReplayed) {
  const ScratchFolder folder;
  const std::string saved = folder.path("failure.jsonl");
  const Finished run =
      run_freesig({"check", "--json", "--max-points", "5", "--save", saved, "--junit",
                   folder.path("report.xml"), "--", program(), "serve", "--tol", "1e-2"});
  EXPECT_EQ(run.status, 1) << run.err;
  EXPECT_THAT(run.out, testing::ContainsRegex(R"("passed": ?false)"));
  EXPECT_THAT(contents_of(folder.path("report.xml")), HasSubstr("<failure type=\"wrong-value\""));
  EXPECT_EQ(
      run_freesig({"check", "--replay", saved, "--", program(), "serve", "--tol", "1e-2"}).status,
      1);
  EXPECT_EQ(run_freesig({"check", "--replay", saved, "--", program(), "serve"}).status, 0);
}

TEST(Check, JudgesResultsMadeElsewhere) {
  const ScratchFolder folder;
  const std::string vectors = folder.path("vectors.jsonl");
  ASSERT_EQ(run_freesig({"vectors", "-o", vectors, "--max-points", "9"}).status, 0);
  const std::string results = run_freesig({"serve"}, contents_of(vectors)).out;
  EXPECT_EQ(run_freesig({"check", "--results", "-", "--max-points", "9"}, results).status, 0);
  EXPECT_EQ(run_freesig({"check", "--results", "-", "--max-points", "10"}, results).status, 1);
}

TEST(Check, JudgesOnTheUsersData) {
  const auto status = [](const char* digits_kept, const char* precision) {
    const char* script = R"("$0" serve | sed -u -E "s/([.][0-9]{$1})[0-9]+/\1/g")";
    return run_freesig({"check", "--data", source_file("examples/walks.ts"), "--scale", "1/2",
                        "--precision", precision, "--tol", "1e-11", "--shrink", "0", "--with",
                        "gram,signature", "--", "sh", "-c", script, program(), digits_kept})
        .status;
  };
  EXPECT_EQ(status("14", "float64"), 0);
  EXPECT_EQ(status("7", "float64"), 1);
  EXPECT_EQ(status("7", "float32"), 0);
  EXPECT_EQ(run_freesig({"check", "--scale", "2", "--", program(), "serve"}).status, 2);
}

TEST(Check, CouldNotStartIsNotTheSameAsWrong) {
  const Finished run = run_freesig({"check", "--", "./no-such-program"});
  EXPECT_EQ(run.status, 2);
  EXPECT_THAT(run.err, HasSubstr("could not start './no-such-program'"));
  EXPECT_EQ(run_freesig({"check"}).status, 2);
  EXPECT_EQ(run_freesig({"check", "--tol", "0", "--", "true"}).status, 2);
}

// The command's first act is to record its id. The script ends once that process is gone.
TEST(Check, ASignalToTheCheckerEndsTheCommand) {
  const std::string script = R"sh(
    env --default-signal=INT "$0" check --kind sig -- sh -c 'echo $$ > "$0"; exec sleep 600' "$1" &
    until test -s "$1"; do sleep 0.02; done
    kill -s "$2" $!
    for try in $(seq 1000); do kill -0 "$(cat "$1")" || exit 0; sleep 0.02; done
    exit 1)sh";
  for (const char* signal : {"INT", "KILL"}) {
    const ScratchFolder folder;
    EXPECT_EQ(run_command({"sh", "-c", script, program(), folder.path("pid"), signal}).status, 0);
  }
}

}  // namespace
}  // namespace freesig::test
