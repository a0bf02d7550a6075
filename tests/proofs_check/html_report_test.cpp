#include "freesig/proofs_check/html_report.hpp"

#include <gmock/gmock.h>

#include <cmath>

#include "freesig/combinatorics/drawing.hpp"
#include "freesig/proofs_check/html/svg.hpp"

namespace freesig::proofs {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

Result result_saying(const char* text, Status status) {
  return {.claim = {.id = text, .source = text, .statement = text, .repair = text},
          .status = status,
          .range = text,
          .counterexamples = {text},
          .notes = {text},
          .problem = text,
          .curves = {{text, {1, 2}, {1, 0.1}}}};
}

TEST(HtmlReport, KeepsTextAsTextAndLoadsNothing) {
  const std::string page = html_report(std::vector{result_saying("\"><script>&", Status::holds)});
  EXPECT_THAT(page, HasSubstr("<dd>&#34;&#62;&#60;script&#62;&#38;</dd>"));
  EXPECT_THAT(page, Not(ContainsRegex("<script|<link|<img|src=|url\\(|href=\"[^#]")));
}

TEST(HtmlReport, CountsStatusesAndShowsProblemsFirst) {
  const Result fine = result_saying("fine", Status::refuted_as_printed);
  const std::string page =
      html_report(std::vector{fine, fine, result_saying("broken", Status::failed)});
  EXPECT_THAT(page, HasSubstr(R"(3 claims: 1 <b class="failed">failed</b>, 2 <b class="refuted)"));
  EXPECT_LT(page.find(R"(id="claim-broken")"), page.find(R"(id="overview")"));
  EXPECT_THAT(html_report({&fine, 1}), Not(HasSubstr("Problems")));
}

TEST(HtmlReport, ColoursEachArcByItsGeneration) {
  const std::string svg = arc_diagram(DyckWord::parse("()()(()(()))")).svg();
  std::string generations;
  for (std::size_t at = 0; (at = svg.find("<g class=\"c", at)) != std::string::npos; ++at) {
    generations += static_cast<char>(svg[at + 11] + 1);
  }
  EXPECT_EQ(generations, "332213323321");
}

TEST(HtmlReport, PlotsOnLogarithmicAxesAndSkipsWhatHasNoLogarithm) {
  const std::vector<Curve> curves{{"T | a", {1, 2, 4, 8, 0}, {1, -0.1, 0.01, 0, 1}},
                                  {"lost", {1}, {std::nan("")}}};
  const std::string figures = html::plots(curves, "Default");
  EXPECT_THAT(figures, HasSubstr(R"(points="46.0,10.0 215.0,115.0 384.0,220.0 ")"));
  EXPECT_THAT(figures, Not(HasSubstr("Default")));
}

}  // namespace
}  // namespace freesig::proofs
