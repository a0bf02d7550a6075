#include "freesig/proofs_check/html_report.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <vector>

#include "freesig/combinatorics/drawing.hpp"
#include "freesig/combinatorics/dyck.hpp"
#include "freesig/proofs_check/html/style.hpp"
#include "freesig/proofs_check/html/svg.hpp"

namespace freesig::proofs {
namespace {

using html::escaped;

struct Section {
  std::string_view id;
  std::string_view title;
  std::string body;
};

std::string status_badge(Status status) {
  return fmt::format(R"(<b class="{0}">{0}</b>)", to_string(status));
}

std::string tally(std::span<const Result> results) {
  std::string counts;
  for (const Status status : {Status::failed, Status::undecided, Status::holds,
                              Status::refuted_as_printed, Status::skipped}) {
    if (const auto count = std::ranges::count(results, status, &Result::status); count > 0) {
      counts += fmt::format("{}{} {}", counts.empty() ? ": " : ", ", count, status_badge(status));
    }
  }
  return fmt::format("{} {}{}.", results.size(), results.size() == 1 ? "claim" : "claims", counts);
}

std::string overview_table(std::span<const Result> results) {
  std::string rows;
  for (const Result& result : results) {
    rows +=
        fmt::format(R"(<tr><td><a href="#claim-{0}">{0}</a><td>{1}<td>{2})"
                    R"(<td class="count">{3}<td>{4}</tr>)"
                    "\n",
                    escaped(result.claim.id), escaped(result.claim.source),
                    to_string(result.claim.method), result.instances, status_badge(result.status));
  }
  return fmt::format(R"(<div class="scroll"><table><tr><th>Claim<th>Source<th>Method)"
                     R"(<th class="count">Instances<th>Status</tr>{}</table></div>)",
                     rows);
}

/// A term and its entries, or nothing if they are all empty.
std::string definition(std::string_view term, const std::vector<std::string>& entries) {
  std::string listed;
  for (const std::string& entry : entries) {
    if (!entry.empty()) listed += fmt::format("<dd>{}</dd>", escaped(entry));
  }
  return listed.empty() ? listed : fmt::format("<dt>{}</dt>{}", term, listed);
}

std::string claim_card(const Result& result) {
  const Claim& claim = result.claim;
  const std::string details =
      definition(claim.is_erratum() ? "As printed" : "Statement", {std::string(claim.statement)}) +
      definition("Problem", {result.problem}) +
      definition("Counterexample", result.counterexamples) +
      definition("Repair", {std::string(claim.repair)}) + definition("Covered", {result.range}) +
      definition("Seen", result.notes);
  return fmt::format(R"(<article id="claim-{0}"><h3>{0} <small>{1}, {2}</small> {3}</h3>)"
                     "<dl>{4}</dl></article>\n",
                     escaped(claim.id), escaped(claim.source), to_string(claim.method),
                     status_badge(result.status), details);
}

template <class Keep>
std::string claim_cards(std::span<const Result> results, const Keep& keep) {
  std::string cards;
  for (const Result& result : results) {
    if (keep(result)) cards += claim_card(result);
  }
  return cards;
}

std::string plot_grid(std::span<const Result> results) {
  std::string figures;
  for (const Result& result : results) {
    figures += html::plots(result.curves, fmt::format("{}: error against steps", result.claim.id));
  }
  if (figures.empty()) return figures;
  return fmt::format(R"(<p>Both axes are logarithmic.</p><div class="plots">{}</div>)", figures);
}

std::string generation_gallery() {
  std::string legend;
  for (int k = 0; k < 4; ++k) {
    legend +=
        fmt::format(R"(<span class="key"><i class="c{}"></i>generation {}</span> )", k, k + 1);
  }
  std::string all;
  for (const DyckWord& word : dyck_words(4)) all += arc_diagram(word).svg();
  return fmt::format(
      "<p>The pair that closes last has generation 1. Any other has one more than the pair whose "
      "parenthesis comes straight after it closes.</p><p>{}</p>"
      R"(<p>The 14 non-crossing pairings of 8 points:</p><div class="row">{}</div>)"
      R"(<p>Example 3.1:</p><div class="row"><figure>{}<figcaption>as printed</figcaption></figure>)"
      "<figure>{}<figcaption>the word of the drawn tree</figcaption></figure></div>",
      legend, all, arc_diagram(DyckWord::parse("()()((()()))")).svg(),
      arc_diagram(DyckWord::parse("()()(()(()))")).svg());
}

}  // namespace

std::string html_report(std::span<const Result> results) {
  const auto cards_of = [&](bool errata) {
    return claim_cards(results, [errata](const Result& result) {
      return !result.is_bad() && result.claim.is_erratum() == errata;
    });
  };
  const std::array sections{
      Section{"problems", "Problems",
              claim_cards(results, [](const Result& result) { return result.is_bad(); })},
      Section{"overview", "Overview", overview_table(results)},
      Section{"errata", "Errata", cards_of(true)},
      Section{"plots", "Plots", plot_grid(results)},
      Section{"generations", "Generations", generation_gallery()},
      Section{"claims", "Claims", cards_of(false)}};
  std::string links;
  std::string body;
  for (const auto& [id, title, content] : sections) {
    if (content.empty()) continue;
    links += fmt::format(R"(<a href="#{}">{}</a> )", id, title);
    body += fmt::format("<h2 id=\"{}\">{}</h2>\n{}\n", id, title, content);
  }
  return fmt::format(R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>freesig verify</title>
<style>{}</style>
</head>
<body>
<h1>Machine checks of Cass and Turner</h1>
<p>freesig's checks of <cite>Free probability, path developments and signature kernels as universal
scaling limits</cite> (arXiv 2402.12311, February 2024). Only an OCR text of that version was read,
so a slip reported here may be the OCR's, or may since have been mended. A finite check is not a
proof: each claim says what it covered. Refuted as printed means that a counterexample was
reproduced, and that the repaired statement held.</p>
<p>{}</p>
<nav>{}</nav>
{}</body>
</html>
)",
                     html::style, tally(results), links, body);
}

}  // namespace freesig::proofs
