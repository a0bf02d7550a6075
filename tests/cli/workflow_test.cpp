#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "freesig/io/read.hpp"
#include "freesig/tests/support/files.hpp"
#include "freesig/tests/support/program.hpp"

namespace freesig::test {
namespace {

nlohmann::json result_of(std::vector<std::string> arguments) {
  arguments.emplace_back("--json");
  const Finished run = run_freesig(arguments);
  EXPECT_EQ(run.status, 0) << run.err;
  return nlohmann::json::parse(run.out);
}

double certified_value(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), {"kernel", "--digits", "20"});
  return std::stod(result_of(arguments)["value"].get<std::string>());
}

TEST(Workflow, PairedKernelsAndPrefixesAreWritten) {
  ScratchFolder folder;
  const std::string walks = source_file("examples/walks.ts");
  const std::string turns = source_file("examples/turns.ts");
  const double truth = certified_value({walks + ":3", turns + ":3", "--lift", "matern52:2"});
  for (const char* accuracy : {"--tol=1e-12", "--digits=14"}) {
    const std::string file = folder.path(accuracy[2] == 't' ? "k.npy" : "k.csv");
    const auto result =
        result_of({"gram", walks, turns, "--paired", "--lift=matern52:2", accuracy, "-o", file});
    EXPECT_EQ(result["shape"], nlohmann::json({12}));
    EXPECT_NEAR(io::read_path(file).rounded_points()(3, 0), truth, 1e-12);
  }
  const std::string x = folder.write("x.csv", "0,0\n1,0\n1,1\n");
  const std::string y = folder.write("y.csv", "0,0\n1,0\n");
  const auto result = result_of({"kernel", x, y, "--kind=sig", "--prefixes", folder.path("p.npy")});
  const Matrix<double> grid = io::read_path(folder.path("p.npy")).rounded_points();
  EXPECT_EQ(result["shape"], nlohmann::json({3, 2}));
  EXPECT_EQ(grid(2, 1), result["value"]);
  EXPECT_NEAR(grid(1, 1), certified_value({y, y, "--kind=sig"}), result["largest_error"]);
}

TEST(Workflow, TransformsAreThePathsThatTheyDescribe) {
  ScratchFolder folder;
  const std::string log = folder.write("log.csv", "day,a,b\n2024-01-01,1,1\n2024-01-04,2,0\n");
  const std::string described = folder.write("path.csv", "0,0,0\n2,1/3,1.5\n4,0,3\n");
  EXPECT_EQ(certified_value({log, "--times=day", "--scale=2,1/3", "--base-point",
                             "--time-weight=1/2", "--time-unit=86400"}),
            certified_value({described}));
}

TEST(Workflow, WhatIsFittedIsReportedAndComesFromTheColumns) {
  const ScratchFolder folder;
  const std::string walks = source_file("examples/walks.ts");
  const std::string turns = source_file("examples/turns.ts");
  const auto own =
      result_of({"gram", walks, "--scale=auto", "--rbf=median", "-o", folder.path("a")});
  result_of({"gram", turns, walks, "--scale=auto", "--lift=rbf:median", "-o", folder.path("b")});
  result_of({"gram", turns, walks, "--scale", own["scale"].dump(), "--rbf", own["rbf"].dump(), "-o",
             folder.path("c")});
  EXPECT_EQ(contents_of(folder.path("b")), contents_of(folder.path("c")));
}

TEST(Workflow, BadOptionsAreNamed) {
  const std::string line = source_file("examples/line.csv");
  const std::string walks = source_file("examples/walks.ts");
  const std::vector<std::pair<std::vector<std::string>, std::string>> cases{
      {{"kernel", line, "--lift", "matern32"}, "--lift: give a name and a width"},
      {{"kernel", line, "--lift", "matern72:1"}, "--lift: the lift must be"},
      {{"kernel", line, "--lift", "rq:0"}, "sigma must be positive"},
      {{"kernel", line, "--rbf", "mean"}, "--rbf"},
      {{"kernel", line, "--scale", "1,,2"}, "--scale"},
      {{"kernel", line, "--scale", "1,2,3"}, "scale has 3 entries"},
      {{"kernel", line, "--time-weight", "2"}, "time weight needs a time channel"},
      {{"kernel", line, "--prefixes", "unwritten.npy"}, "--prefixes needs two paths"},
      {{"series", line, "--level=2", "--scale=auto"}, "--scale auto"},
      {{"gram", walks, "--paired", "-o", "unwritten.npy"}, "--paired"},
      {{"mmd", walks, walks, "--block", "13"}, "block"}};
  for (const auto& [arguments, cause] : cases) {
    const Finished run = run_freesig(arguments);
    EXPECT_EQ(run.status, 2) << cause;
    EXPECT_THAT(run.err, testing::HasSubstr(cause));
  }
}

}  // namespace
}  // namespace freesig::test
