// The half of Trial that turns the evidence into a report.
#include <fmt/core.h>

#include <algorithm>
#include <tuple>

#include "freesig/oracle/protocol.hpp"
#include "freesig/oracle/text.hpp"
#include "freesig/oracle/verdict/diagnosis.hpp"
#include "freesig/oracle/verdict/shrink.hpp"
#include "freesig/oracle/verdict/trial.hpp"

namespace freesig::oracle {
namespace {

std::size_t coordinate_count(const Request& request) {
  return request.xs.size() * request.x().entries().size() +
         request.ys.size() * request.y().entries().size();
}

std::string expected_text(const Observation& seen) {
  const std::string value = seen.expected().to_string();
  return seen.item.expected.size() == 1 ? value : fmt::format("{} at entry {}", value, seen.worst);
}

}  // namespace

bool Trial::is_excused(const Observation& seen) const {
  const Request& request = seen.request();
  if (!model_ || seen.verdict != Verdict::wrong_value || !request.is_plain() ||
      diverging_.contains(request.id)) {
    return false;
  }
  return !ErrorModel::covers(request) || converging_.contains(request.id) ||
         seen.error <= model_->allowance(request) +
                           allowed_error(seen.expected(), seen.item.rounding, settings_.tolerance);
}

// Failures of one problem, in plain pairs or else in one class.
void Trial::report_group(const Group& group) {
  const Observation& first = *group.front();
  const bool plain = first.request().is_plain();
  std::vector<std::string> causes;
  if (first.verdict == Verdict::wrong_value) {
    Group right;
    for (const Observation& seen : observations_) {
      if (plain && seen.verdict == Verdict::right && seen.request().is_plain()) {
        right.push_back(&seen);
      }
    }
    std::optional<std::string> fault =
        matching_fault(small_symptoms(group), small_symptoms(right), settings_);
    if (!fault && plain) {
      fault = matching_fault(wrong_limits_, small_symptoms(right), settings_);
    }
    const auto converges = [](const Study& s) { return s.convergence == Convergence::right_limit; };
    if (fault) {
      causes.push_back(*fault);
    } else if (lags_behind(group, observations_)) {
      causes.emplace_back("it gives the answer to the request before");
    } else if (plain && !model_ && !report_.studies.empty() &&
               std::ranges::all_of(report_.studies, converges)) {
      causes.push_back(fmt::format(
          "discretisation error, which vanishes at order {:.1f}: refine, or judge it with --order",
          std::ranges::min(report_.studies, {}, &Study::order).order));
    }
  } else if (first.verdict == Verdict::unanswered) {
    causes.push_back(advice(first.reply.incidents.back().mishap));
  }
  if (plain && first.verdict != Verdict::unanswered) {
    if (const std::optional<std::string> evidence = float32_evidence(observations_)) {
      causes.push_back(*evidence);
    }
  }
  if (const auto trait = plain ? common_trait(group, observations_) : std::nullopt) {
    causes.push_back(*trait);
  }
  const std::string diagnosis = joined(causes, "; ", std::identity());
  if (!diagnosis.empty()) {
    report_.diagnoses.push_back(fmt::format(
        "{}{}: {}", first.problem(), plain ? "" : " in " + first.item.fault_class, diagnosis));
  }
  for (const Observation* seen : group) {
    const std::string& name = seen->item.fault_class;
    report_.add({seen->request().id, name, std::string(seen->problem()), expected_text(*seen),
                 seen->observed_text(),
                 diagnosis.empty() ? fmt::format("perhaps {}", suspicion(name)) : diagnosis});
  }
}

void Trial::report_coverage() {
  const Observation* first_declined = nullptr;
  std::size_t declined = 0;
  bool judged = false;
  for (const Observation& seen : observations_) {
    judged = judged || (!seen.reply.values.empty() &&
                        (seen.expected().nearest != 1 || observations_.size() == 1));
    if (seen.verdict == Verdict::declined && !seen.item.may_refuse()) {
      first_declined = declined++ == 0 ? &seen : first_declined;
      if (settings_.require_all) {
        report_.add({seen.request().id, seen.item.fault_class, "unsupported", expected_text(seen),
                     quoted_line(seen.reply.reason),
                     "--require-all allows no case to be declined"});
      }
    }
  }
  if (first_declined != nullptr) {
    report_.notes.push_back(
        fmt::format("{} of {} cases were declined and so not judged; first {}: {}", declined,
                    observations_.size(), quoted_line(first_declined->request().id),
                    quoted_line(first_declined->reply.reason)));
  }
  if (!judged) {
    const bool ended = std::ranges::any_of(observations_, [](const Observation& seen) {
      return seen.verdict == Verdict::unanswered && seen.problem() == "crash";
    });
    const std::string cause = ended ? "it could not start, or ends before it answers anything"
                                    : "no answer was judged, so nothing is known to be right";
    report_.diagnoses.insert(report_.diagnoses.begin(), cause);
    report_.add({"run", "protocol", "nothing-judged", "answers", "none to judge", cause});
  }
  if (abandoned_at_) {
    report_.add({*abandoned_at_, "protocol", "abandoned", "answers", "too many went missing",
                 "the run stopped here, and the remaining cases were not asked"});
  }
}

void Trial::save_reproducer(const Group& failures) {
  // A hang is too slow to repeat, and an error within a claimed order needs its ladder.
  const auto can_shrink = [&](const Observation* seen) {
    return seen->problem() != "hang" && !(model_ && seen->verdict == Verdict::wrong_value);
  };
  const Observation* smallest = std::ranges::min(failures, {}, [&](const Observation* seen) {
    return std::tuple(!can_shrink(seen), coordinate_count(seen->request()), -seen->error);
  });
  report_.reproducer = vector_line(can_shrink(smallest) && !abandoned_at_
                                       ? shrunk(*smallest, implementation_, settings_).item
                                       : smallest->item);
}

Report Trial::conclude(bool may_ask) && {
  std::map<std::pair<std::string, std::string_view>, Group> groups;
  Group failures;
  std::size_t excused = 0;
  std::size_t beyond_model = 0;
  for (const Observation& seen : observations_) {
    if (is_excused(seen)) {
      ++excused;
      beyond_model += ErrorModel::covers(seen.request()) ? 0 : 1;
    } else if (seen.failed()) {
      failures.push_back(&seen);
      groups[{seen.request().is_plain() ? "" : seen.item.fault_class, seen.problem()}].push_back(
          &seen);
    }
  }
  // The findings of cases with a reference say most, so they go first.
  const auto earlier = static_cast<std::ptrdiff_t>(report_.findings.size());
  for (const auto& [key, group] : groups) {
    report_group(group);
  }
  std::rotate(report_.findings.begin(), report_.findings.begin() + earlier, report_.findings.end());
  report_coverage();

  if (excused > 0) {
    report_.notes.push_back(fmt::format(
        "{} errors above the tolerance were accepted under order {}; {} of those cases have steps "
        "too long for an order to limit the error",
        excused, settings_.order.value(), beyond_model));
  }
  for (const auto& [mishap, count] : stray_counts_) {
    report_.notes.push_back(fmt::format("{} was seen {} times", to_string(mishap), count));
  }
  if (const auto evidence = failures.empty() ? float32_evidence(observations_) : std::nullopt) {
    report_.notes.push_back(*evidence);
  }
  if (!failures.empty() && may_ask) {
    save_reproducer(failures);
  } else if (!failures.empty()) {
    report_.reproducer = vector_line(failures.front()->item);
  }
  return std::move(report_);
}

}  // namespace freesig::oracle
