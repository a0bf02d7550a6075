#pragma once

#include <fstream>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "freesig/core/ball.hpp"
#include "freesig/core/path.hpp"
#include "freesig/io/read.hpp"
#include "freesig/tests/support/files.hpp"

namespace freesig::test {

/// A line of tests/cases/kernels.jsonl, whose values were computed in Arb apart from this code.
struct ReferenceCase {
  std::string name;
  Path x;
  Path y;
  int digits;
  /// The stated value, widened by its stated accuracy.
  Ball value;
};

inline Path reference_path(const nlohmann::json& item, const char* key) {
  if (item.contains("file")) {
    return io::read_path(shared_file("data/" + item["file"].get<std::string>()).string() + ":" +
                         item[key].dump());
  }
  Matrix<Rational> points(item[key].size(), item[key][0].size());
  for (std::size_t k = 0; k < points.rows(); ++k) {
    for (std::size_t c = 0; c < points.columns(); ++c) {
      points(k, c) = Rational::parse(item[key][k][c].get<std::string>());
    }
  }
  return Path(points);
}

/// `kind` is "sd" or "sig". The made-up cases are always there. Those on real data are added from
/// ../shared if it is present; KernelCommand.OnRealData reports a skip if it is not.
inline std::vector<ReferenceCase> reference_cases(const char* kind) {
  const Precision precision(1000);
  std::vector<ReferenceCase> cases;
  std::vector<nlohmann::json> items;
  for (const auto& name :
       {source_file("tests/cases/kernels.jsonl"), shared_file("reference/kernels.jsonl")}) {
    const bool is_own = items.empty();
    std::ifstream file(name);
    for (std::string line; std::getline(file, line);) {
      if (const auto item = nlohmann::json::parse(line); is_own || item.contains("file")) {
        items.push_back(item);
      }
    }
  }
  EXPECT_GE(items.size(), 16);
  for (const nlohmann::json& item : items) {
    const int digits = item["digits"];
    Ball value(Rational::parse(item[kind].get<std::string>()));
    value.add_error(max(1, abs(value)) / pow(Ball(10), digits));
    cases.push_back(
        {item["name"], reference_path(item, "x"), reference_path(item, "y"), digits, value});
  }
  return cases;
}

}  // namespace freesig::test
