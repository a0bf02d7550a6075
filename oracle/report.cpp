#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "freesig/oracle/check.hpp"
#include "freesig/oracle/protocol.hpp"
#include "freesig/oracle/text.hpp"

// Text from the implementation is already printable: Trial lets in no other.
namespace freesig::oracle {
namespace {

constexpr std::size_t findings_shown_for_a_problem = 4;
constexpr std::size_t longest_reproducer_shown = 700;

std::size_t total(const Report& report, std::size_t ClassResult::*count) {
  std::size_t sum = 0;
  for (const ClassResult& result : report.classes) {
    sum += result.*count;
  }
  return sum;
}

// Rounded down to a tenth, so that it never claims too much. An exact answer counts as 30.
double digits_of(const ClassResult& result) {
  return std::floor(10 * std::clamp(-std::log10(result.worst_error), 0.0, 30.0)) / 10 + 0.0;
}

std::string study_text(const Study& study, Arithmetic precision) {
  switch (study.convergence) {
    case Convergence::within_tolerance:
      return precision == Arithmetic::float32 ? "too soon within rounding to show an order"
                                              : "within the tolerance at every refinement";
    case Convergence::right_limit:
      return fmt::format("converges to the right value at order {:.2f}", study.order);
    case Convergence::wrong_limit:
      return fmt::format("converges to something else: {:.9g}, not {:.9g}", study.limit,
                         study.expected);
    case Convergence::unclear:
      break;
  }
  return "shows no steady convergence";
}

std::string finding_text(const Finding& finding) {
  return fmt::format("{} [{}]\n    expected {}\n    observed {}\n    {}\n", finding.id,
                     finding.problem, finding.expected, finding.observed, finding.diagnosis);
}

std::string section(std::string_view title, const std::vector<std::string>& lines) {
  return lines.empty() ? ""
                       : fmt::format("\n{}\n  {}\n", title, joined(lines, "\n  ", std::identity()));
}

std::string findings_section(const Report& report) {
  std::string text;
  std::map<std::string, std::size_t> counts;
  std::size_t hidden = 0;
  for (const Finding& finding : report.findings) {
    if (++counts[finding.problem] <= findings_shown_for_a_problem) {
      text += "  " + finding_text(finding);
    } else {
      ++hidden;
    }
  }
  if (hidden > 0) {
    text += fmt::format("  and {} more, which the JSON and JUnit reports list\n", hidden);
  }
  return text.empty() ? text : "\nFindings\n" + text;
}

std::string number_json(double value) {
  return std::isfinite(value) ? fmt::format("{}", value) : "null";
}

std::string finding_json(const Finding& finding) {
  return fmt::format(
      R"({{"id":{},"class":{},"problem":{},"expected":{},"observed":{},"diagnosis":{}}})",
      json_string(finding.id), json_string(finding.fault_class), json_string(finding.problem),
      json_string(finding.expected), json_string(finding.observed), json_string(finding.diagnosis));
}

std::string class_json(const ClassResult& result) {
  return fmt::format(
      R"({{"class":{},"judged":{},"failed":{},"unsupported":{},"digits":{},"worst_id":{}}})",
      json_string(result.name), result.judged, result.failed, result.unsupported,
      result.judged > 0 ? number_json(digits_of(result)) : "null", json_string(result.worst_id));
}

std::string study_json(const Study& study) {
  constexpr std::array<std::string_view, 4> names{"within-tolerance", "right-limit", "wrong-limit",
                                                  "unclear"};
  return fmt::format(
      R"({{"id":{},"convergence":"{}","order":{},"limit":{},"expected":{},"errors":[{}]}})",
      json_string(study.id), names.at(static_cast<std::size_t>(study.convergence)),
      study.order > 0 ? number_json(study.order) : "null",
      study.convergence == Convergence::unclear ? "null" : number_json(study.limit),
      number_json(study.expected), joined(study.errors, ",", number_json));
}

std::string xml_text(std::string_view text) {
  return joined(text, "", [](char c) {
    return std::string_view("&<>\"'").find(c) == std::string_view::npos
               ? std::string(1, c)
               : fmt::format("&#{};", static_cast<int>(c));
  });
}

std::string junit_case(const Report& report, const ClassResult& result) {
  std::string body;
  const auto first = std::ranges::find(report.findings, result.name, &Finding::fault_class);
  if (first != report.findings.end()) {
    const std::string details = joined(report.findings, "", [&](const Finding& finding) {
      return finding.fault_class == result.name ? finding_text(finding) : "";
    });
    body = fmt::format(R"(<failure type="{}" message="{} failed: {}">{}</failure>)",
                       xml_text(first->problem), result.failed, xml_text(first->diagnosis),
                       xml_text(details));
  } else if (result.judged == 0) {
    body = R"(<skipped message="every case was declined"/>)";
  }
  return fmt::format("    <testcase classname=\"freesig.{}\" name=\"{}\">{}</testcase>\n",
                     to_string(report.settings.kind), xml_text(result.name), body);
}

}  // namespace

ClassResult& Report::class_named(const std::string& name) {
  const auto found = std::ranges::find(classes, name, &ClassResult::name);
  return found == classes.end() ? classes.emplace_back(ClassResult{name}) : *found;
}

void Report::add(Finding finding) {
  ++class_named(finding.fault_class).failed;
  finding.id = quoted_line(finding.id);
  findings.push_back(std::move(finding));
}

std::string to_text(const Report& report) {
  const Settings& settings = report.settings;
  std::string text = fmt::format("{:<18}{:>7}{:>8}{:>10}{:>8}  worst case\n", "class", "judged",
                                 "failed", "declined", "digits");
  for (const ClassResult& result : report.classes) {
    text += fmt::format("{:<18}{:>7}{:>8}{:>10}{:>8}", result.name, result.judged, result.failed,
                        result.unsupported,
                        result.judged > 0 ? fmt::format("{:.1f}", digits_of(result)) : "-");
    text += result.worst_error > 0 ? fmt::format("  {}\n", result.worst_id) : "\n";
  }
  std::vector<std::string> studies;
  studies.reserve(report.studies.size());
  for (const Study& study : report.studies) {
    studies.push_back(fmt::format("{}: {} (error {:.1e} to {:.1e})", quoted_line(study.id),
                                  study_text(study, settings.precision), study.errors.front(),
                                  study.errors.back()));
  }
  text += section("Refinement", studies) + findings_section(report) +
          section("Likely causes", report.diagnoses);
  if (!report.reproducer.empty() && report.reproducer.size() <= longest_reproducer_shown) {
    text += section("A small failing case", {report.reproducer});
  }
  return text + section("Notes", report.notes) +
         fmt::format(
             "\n{}: kind {}, tolerance {}{}{}, seed {}; judged {}, declined {}, findings {}\n",
             report.passed() ? "PASSED" : "FAILED", to_string(settings.kind), settings.tolerance,
             settings.order ? fmt::format(" or order {}", *settings.order) : "",
             settings.precision == Arithmetic::float32 ? " in float32" : "", settings.seed,
             total(report, &ClassResult::judged), total(report, &ClassResult::unsupported),
             report.findings.size());
}

std::string to_json(const Report& report) {
  const Settings& settings = report.settings;
  return fmt::format(
      R"({{"passed":{},"kind":"{}","tolerance":{},"order":{},"precision":"{}","seed":{},"judged":{},)"
      R"("unsupported":{},"diagnoses":[{}],"notes":[{}],"classes":[{}],"refinement":[{}],)"
      R"("findings":[{}],"reproducer":{}}})",
      report.passed(), to_string(settings.kind), settings.tolerance,
      settings.order ? number_json(*settings.order) : "null",
      settings.precision == Arithmetic::float32 ? "float32" : "float64", settings.seed,
      total(report, &ClassResult::judged), total(report, &ClassResult::unsupported),
      joined(report.diagnoses, ",", json_string), joined(report.notes, ",", json_string),
      joined(report.classes, ",", class_json), joined(report.studies, ",", study_json),
      joined(report.findings, ",", finding_json),
      report.reproducer.empty() ? "null" : report.reproducer);
}

std::string to_junit(const Report& report) {
  const auto failed = [](const ClassResult& result) { return result.failed > 0; };
  const auto skipped = [](const ClassResult& result) { return result.judged + result.failed == 0; };
  return fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
      "  <testsuite name=\"freesig check\" tests=\"{}\" failures=\"{}\" errors=\"0\" "
      "skipped=\"{}\">\n{}    <system-out>{}</system-out>\n  </testsuite>\n</testsuites>\n",
      report.classes.size(), std::ranges::count_if(report.classes, failed),
      std::ranges::count_if(report.classes, skipped),
      joined(report.classes, "",
             [&](const ClassResult& result) { return junit_case(report, result); }),
      xml_text(to_text(report)));
}

}  // namespace freesig::oracle
