#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "freesig/io/read.hpp"
#include "freesig/tests/support/files.hpp"
#include "freesig/tests/support/program.hpp"

namespace freesig::test {
namespace {

using Arguments = std::vector<std::string>;

// Its steps are (1/2,0), (1/3,1/4), (-1/5,1/2) and (1/4,-1/3).
constexpr const char* four_steps = "0,0\n1/2,0\n5/6,1/4\n19/30,3/4\n53/60,5/12\n";
// J_1(2), the kernel of a line of length 1, and I_0(2), its signature kernel with itself.
constexpr const char* sd_of_unit_line = "0.576724807756873387202448242269137086920302689719675";
constexpr const char* sig_of_unit_lines = "2.279585302336067267437204440811533353285841102785459";

std::string sample(const std::string& name) { return source_file("examples/" + name); }

nlohmann::json printed_json(Arguments arguments, const std::string& input = "") {
  arguments.emplace_back("--json");
  const Finished run = run_freesig(arguments, input);
  EXPECT_EQ(run.status, 0);
  EXPECT_EQ(run.err, "");
  return nlohmann::json::parse(run.out);
}

Rational exact_field(const nlohmann::json& text) {
  return Rational::parse(text.get<std::string>());
}

void expect_exit_2(const Arguments& arguments, const std::string& cause,
                   const std::string& input = "") {
  SCOPED_TRACE(testing::PrintToString(arguments));
  const Finished run = run_freesig(arguments, input);
  EXPECT_EQ(run.status, 2);
  EXPECT_EQ(run.out, "");
  EXPECT_THAT(run.err, testing::HasSubstr(cause));
}

TEST(Digits, CoverGramMatricesAndTheMmd) {
  const ScratchFolder folder;
  const std::string walks = sample("walks.ts");
  const nlohmann::json entry = printed_json({"kernel", walks + ":2", walks + ":5", "--kind", "sig",
                                             "--digits", "30", "--method", "balls"});
  EXPECT_EQ(entry["route"], "sweep in balls");
  const nlohmann::json report =
      printed_json({"gram", walks, "--kind", "sig", "--digits", "20", "-o", folder.path("g.csv"),
                    "--errors", folder.path("e.csv")});
  const auto cell = [&](const char* name) {
    return io::read_path(folder.path(name)).exact_points()(2, 5);
  };
  EXPECT_LE(abs(cell("g.csv") - exact_field(entry["value"])),
            cell("e.csv") + exact_field(entry["error"]));
  EXPECT_LE(cell("e.csv"), exact_field(report["error"]));
  EXPECT_LE(exact_field(report["error"]), Rational::parse("1e-19"));
  expect_exit_2({"gram", walks, "--digits", "8", "-o", folder.path("g.npy")}, "name a .csv file");

  const nlohmann::json quick = printed_json({"mmd", walks, sample("turns.ts")});
  const nlohmann::json sure = printed_json({"mmd", walks, sample("turns.ts"), "--digits", "7"});
  EXPECT_LE(exact_field(sure["error"]), Rational::parse("1e-7"));
  EXPECT_NEAR(exact_field(sure["mmd2"]).to_double(), quick["mmd2"],
              exact_field(sure["error"]).to_double() + quick["error"].get<double>());
  EXPECT_EQ(sure["p_value"], quick["p_value"]);
}

TEST(KernelCommand, InDoubles) {
  const nlohmann::json result = printed_json({"kernel", sample("line.csv")});
  EXPECT_EQ(result["certified"], false);
  EXPECT_NEAR(result["value"], std::stod(sd_of_unit_line), result["error"]);
  EXPECT_LE(result["error"], 1.1e-12);
  EXPECT_EQ(printed_json({"kernel", "-"}, "3,4\n")["value"], 1);
  EXPECT_EQ(printed_json({"kernel", "-", "-"}, "3,4\n3,4\n")["value"], 1);
}

TEST(KernelCommand, CertifiesAsPrinted) {
  const std::string line = sample("line.csv");
  for (const int digits : {1, 15, 40}) {
    for (auto [arguments, truth] :
         {std::pair{Arguments{line}, sd_of_unit_line},
          std::pair{Arguments{line, line, "--kind", "sig"}, sig_of_unit_lines}}) {
      arguments.insert(arguments.begin(), {"kernel", "--digits", std::to_string(digits)});
      const nlohmann::json result = printed_json(arguments);
      const Rational value = exact_field(result["value"]);
      const Rational error = exact_field(result["error"]);
      EXPECT_EQ(result["certified"], true);
      EXPECT_LE(abs(value - Rational::parse(truth)), error);
      EXPECT_LE(error, pow(Rational(10), -digits) * std::max<Rational>(1, value));
    }
  }
}

TEST(KernelCommand, OnRealData) {
  SKIP_WITHOUT_SHARED();
  const std::string file = shared_file("data/JapaneseVowels_TRAIN.ts");
  EXPECT_THAT(printed_json({"kernel", file + ":0", file + ":1", "--digits", "30"})["value"]
                  .get<std::string>(),
              testing::StartsWith("0.523693143169201717"));
  EXPECT_NEAR(printed_json({"kernel", file + ":0", file + ":1"})["value"], 0.523693143169201717,
              1e-12);
}

TEST(KernelCommand, PassesOnTheTransforms) {
  const auto value = [](const Arguments& options, const std::string& points) {
    Arguments arguments{"kernel", "-"};
    arguments.insert(arguments.end(), options.begin(), options.end());
    return printed_json(arguments, points)["value"].get<double>();
  };
  const double unit_line = std::stod(sd_of_unit_line);
  EXPECT_NEAR(value({"--scale", "1/5"}, "0,0\n3,4\n"), unit_line, 2e-12);
  EXPECT_NEAR(value({"--add-time"}, "7\n7\n"), unit_line, 2e-12);
  EXPECT_NEAR(value({"--columns", "B"}, "a,b\n0,0\n9,1\n"), unit_line, 2e-12);
  EXPECT_NEAR(value({"--lead-lag"}, "0\n1\n"), value({}, "0,0\n1,0\n1,1\n"), 2e-12);
  // Points far apart lift to orthogonal unit vectors.
  EXPECT_NEAR(value({"--rbf", "0.01"}, "0\n1\n"), value({}, "1,0\n0,1\n"), 2e-12);
}

TEST(KernelCommand, RunsTheSchemes) {
  for (const auto& [scheme, fraction] :
       {std::pair{"explicit", "2701/2880"}, std::pair{"implicit", "2106179418112/4988946341119"},
        std::pair{"trapezoid", "3382254451515593905536/5406365098153337712625"}}) {
    EXPECT_EQ(printed_json({"kernel", "-", "--scheme", scheme, "--exact"}, four_steps)["value"],
              fraction);
    EXPECT_NEAR(printed_json({"kernel", "-", "--scheme", scheme}, four_steps)["value"],
                Rational::parse(fraction).to_double(), 1e-14);
  }
  // Two steps of 1/2 give 1 - 1/4.
  EXPECT_EQ(printed_json({"kernel", "-", "--scheme", "explicit", "--refine", "1", "--exact"},
                         "0\n1\n")["value"],
            "3/4");
}

TEST(KernelCommand, WritesTheTable) {
  const ScratchFolder folder;
  const std::string file = folder.path("table.csv");
  printed_json({"kernel", "-", "--scheme", "explicit", "--exact", "--table", file}, four_steps);
  const Matrix<Rational> table = io::read_path(file).exact_points();
  ASSERT_EQ(table.rows(), 5);
  EXPECT_EQ(table(0, 2), Rational(5, 6));
  EXPECT_EQ(table(0, 4), Rational(2701, 2880));
}

TEST(SeriesCommand, PrintsSignedFractions) {
  EXPECT_EQ(printed_json({"series", "-", "--level", "4"}, four_steps)["terms"],
            nlohmann::json({"1", "0", "-1717/3600", "0", "14163581/155520000"}));
  EXPECT_EQ(printed_json({"series", "-", "-", "--kind", "sig", "--level", "3"}, "0\n1\n")["terms"],
            nlohmann::json({"1", "1", "1/4", "1/36"}));
}

TEST(MomentCommand, FreeAndAtFiniteN) {
  EXPECT_EQ(printed_json({"moment", "1,2,2,1"})["value"], "1");
  EXPECT_EQ(printed_json({"moment", "1,2,1,2"})["value"], "0");
  EXPECT_EQ(printed_json({"moment", "1,1,1,1", "2,2,2,2,2,2"})["value"], "10");
  const nlohmann::json gue = printed_json({"moment", "1,1,1,1,1,1", "--ensemble", "gue"});
  EXPECT_EQ(gue["value"], "5");
  EXPECT_EQ(gue["coefficients"], nlohmann::json({"5", "0", "10"}));
  EXPECT_EQ(run_freesig({"moment", "1,1", "--ensemble", "ginibre"}).out, "0\n");
  EXPECT_EQ(run_freesig({"moment", "1,1", "--ensemble", "real-ginibre"}).out, "0 + 1/N^1\n");
}

TEST(Usage, MistakesGetExit2AndTheirCause) {
  const std::string line = sample("line.csv");
  expect_exit_2({}, "name a command");
  expect_exit_2({"kernal"}, "kernal");
  expect_exit_2({"kernel"}, "X is required");
  expect_exit_2({"kernel", line, "--kind", "rbf"}, "--kind");
  expect_exit_2({"kernel", line, "--kind", "sig"}, "two paths");
  expect_exit_2({"kernel", line, "--tol", "1e-16"}, "1e-15");
  expect_exit_2({"kernel", line, "--tol", "nan"}, "--tol");
  expect_exit_2({"kernel", line, "--tol", "1e-9", "--digits", "5"}, "excludes");
  expect_exit_2({"kernel", line, "--digits", "2.5"}, "whole number");
  expect_exit_2({"kernel", line, "--digits", "-1"}, "digits");
  expect_exit_2({"kernel", line, "--threads", "-1"}, "--threads");
  expect_exit_2({"kernel", line, "--exact"}, "--scheme");
  expect_exit_2({"kernel", line, "--rbf", "0"}, "positive");
  expect_exit_2({"series", line, "--level", "2", "--device", "cuda"}, "only on the CPU");
  expect_exit_2({"kernel", line, "--scheme", "explicit", "--table", line + "/t.csv"},
                "cannot write");
  expect_exit_2({"moment", "1,x"}, "x");
  expect_exit_2({"verify", "--only", "no-such-claim"}, "no-such-claim");
  EXPECT_EQ(run_freesig({"kernel", "--help"}).status, 0);
}

TEST(Usage, BadInputNamesItsPlace) {
  expect_exit_2({"kernel", "absent.csv"}, "absent.csv: No such file");
  expect_exit_2({"kernel", "[a,b]"}, "[a,b]: No such file");
  expect_exit_2({"kernel", "-"}, "standard input: line 2: column 1 holds 'NaN'", "0,0\n1,NaN\n");
  expect_exit_2({"kernel", "-"}, "'\\x1b[2J'", "0\n\x1b[2J\n");
  expect_exit_2({"kernel", sample("line.csv"), "-"}, "line.csv has 2 and - has 1", "0\n1\n");
  expect_exit_2({"kernel", sample("line.csv"), "-"}, "'y' where an earlier one has 'x'",
                "y,x\n0,0\n");
  expect_exit_2({"kernel", "-"}, "'\\xc2\\x9b2J'", "0\n\u009b2J\n");
  expect_exit_2({"kernel", sample("walks.ts")}, "add :K");
}

TEST(Usage, LimitsAreRefused) {
  const std::string line = sample("line.csv");
  expect_exit_2({"kernel", line, "--digits", "10001"}, "limit of 10000");
  expect_exit_2({"series", line, "--level", "1001"}, "limit of 1000");
  expect_exit_2({"kernel", line, "--scheme", "explicit", "--refine", "21"}, "limit of 20");
  expect_exit_2({"kernel", line, "--scheme", "explicit", "--refine", "20"}, "memory");
  expect_exit_2({"kernel", line, "--scale", "1e999999999"}, "limit of 5000");
  expect_exit_2({"kernel", line, "--threads", "1025"}, "limit of 1024");
}

}  // namespace
}  // namespace freesig::test
