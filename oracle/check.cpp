#include "freesig/oracle/check.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "freesig/core/error.hpp"
#include "freesig/oracle/cases/catalogue.hpp"
#include "freesig/oracle/cases/reference.hpp"
#include "freesig/oracle/protocol.hpp"
#include "freesig/oracle/text.hpp"
#include "freesig/oracle/verdict/trial.hpp"

namespace freesig::oracle {

namespace {

std::vector<Case> standard_cases(const Settings& settings) {
  const Selection selection(settings);
  std::vector<Case> cases = selected_vectors(settings);
  std::vector<Case> fresh = fresh_cases(settings.kind, settings.seed);
  std::ranges::move(row_cases(settings.kind, selection.extras(), settings.seed),
                    std::back_inserter(fresh));
  selection.filter(fresh);
  certify(fresh, settings.control);
  // The slowest cases go last, so that hangs on them hide as little as possible.
  const auto slow = std::ranges::find(cases, "size-limits", &Case::fault_class);
  cases.insert(slow, fresh.begin(), fresh.end());
  return cases;
}

std::vector<Case> cases_from_data(const Settings& settings) {
  std::vector<Case> cases = data_cases(settings);
  for (std::size_t k = 0; k < cases.size(); ++k) {
    const auto count = static_cast<double>(cases.size());
    const double done = static_cast<double>(k) / count;
    try {
      certify(cases[k], settings.control.stage(done, done + 1 / count));
    } catch (const LimitError& error) {
      throw LimitError(
          fmt::format("the case {} has no reference: {}", cases[k].request.id, error.what()));
    }
  }
  if (settings.order) {
    std::ranges::copy_if(frozen_vectors(settings.kind), std::back_inserter(cases),
                         [](const Case& item) { return item.fault_class == refinement_class; });
  }
  return cases;
}

}  // namespace

Report check(const Implementation& implementation, const Settings& settings) {
  Trial trial(implementation, settings);
  if (settings.data.empty()) {
    trial.ask_cases(standard_cases(settings));
    trial.ask_identities(identities(settings.kind, settings.seed));
  } else {
    trial.ask_cases(cases_from_data(settings));
  }
  trial.ask_again();
  trial.study_refinement(true);
  return std::move(trial).conclude(true);
}

Report replay(const Implementation& implementation, std::string_view vectors,
              std::string_view source, const Settings& settings) {
  std::vector<Case> cases = parse_vectors(vectors, source);
  Settings adapted = settings;
  adapted.kind = cases.front().request.spec.kind;
  Trial trial(implementation, adapted);
  trial.ask_cases(std::move(cases));
  trial.study_refinement(true);
  return std::move(trial).conclude(false);
}

Report judge_results(std::string_view results, const Settings& settings) {
  std::map<std::string, Reply> replies;
  const Implementation recorded = [&](const Request& request) {
    const auto found = replies.find(request.id);
    return found == replies.end() ? Reply::after(Mishap::no_answer, "no line has this id")
                                  : found->second;
  };
  Trial trial(recorded, settings);
  std::vector<Case> cases = selected_vectors(settings);
  std::map<std::string, const Request*> requests;
  for (const Case& item : cases) {
    requests.emplace(item.request.id, &item.request);
  }
  const auto request_with = [&](const std::string& id) {
    const auto found = requests.find(id);
    return found == requests.end() ? nullptr : found->second;
  };

  std::size_t number = 0;
  std::size_t ignored = 0;
  for (const std::string_view line : lines_of(results)) {
    const std::string place = fmt::format("line {}", ++number);
    if (line.empty()) {
      continue;
    }
    ReplyLine parsed = parse_reply(line, request_with);
    if (!parsed.id) {
      trial.note_stray_output(place, {Mishap::noise, std::string(line)});
    } else if (!requests.contains(*parsed.id)) {
      ++ignored;
    } else if (!replies.emplace(*parsed.id, std::move(parsed.reply)).second) {
      trial.note_stray_output(place, {Mishap::out_of_turn, std::string(line)});
    }
  }
  trial.ask_cases(std::move(cases));
  trial.study_refinement(false);
  Report report = std::move(trial).conclude(false);
  report.notes.emplace_back("a results file allows no fresh cases, identities or repeats");
  if (ignored > 0) {
    report.notes.push_back(fmt::format(
        "{} lines were ignored: their ids are not among the vectors of this --kind and --with",
        ignored));
  }
  return report;
}

}  // namespace freesig::oracle
