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

constexpr std::size_t appeals_for_a_diagnosis = 6;

/// Failures with one key are diagnosed together. All the frozen plain pairs have the same.
std::pair<std::string, std::string_view> kinship(const Observation& seen) {
  return {seen.request().is_plain() && !seen.item.is_from_data ? "" : seen.item.fault_class,
          seen.request().transform()};
}

std::string discretisation(double order) {
  return fmt::format(
      "discretisation error, which vanishes at order {:.1f}: refine, or judge it with --order",
      order);
}

}  // namespace

Ruling Trial::ruling_on(const Observation& seen) const {
  const auto heard = appeals_.find(&seen);
  return heard == appeals_.end() ? Ruling::unheard : heard->second.ruling;
}

bool Trial::is_excused(const Observation& seen) const {
  const Request& request = seen.request();
  if (!settings_.order || seen.verdict != Verdict::wrong_value ||
      request.quantity == Quantity::scheme || diverging_.contains(request.id)) {
    return false;
  }
  if (ruling_on(seen) != Ruling::unheard) {
    return ruling_on(seen) == Ruling::upheld;
  }
  // An MMD adds up four kernels' errors, and a derivative loses a power of the steps.
  const double spread =
      request.quantity == Quantity::mmd || request.quantity == Quantity::gradient ? 4 : 1;
  return model_ && !request.is_row() &&
         (!ErrorModel::covers(request) || converging_.contains(request.id) ||
          seen.error <= spread * model_->allowance(request) +
                            allowed_error(seen.expected(), seen.rounding, settings_.tolerance));
}

bool Trial::is_excused_without_limit(const Observation& seen) const {
  return is_excused(seen) && ruling_on(seen) == Ruling::unheard &&
         !ErrorModel::covers(seen.request());
}

std::optional<std::string> Trial::cause_of_wrong_values(const Group& group, bool may_ask) {
  const Observation& first = *group.front();
  Group right_answers;
  for (const Observation& seen : observations_) {
    if (seen.verdict == Verdict::right && kinship(seen) == kinship(first)) {
      right_answers.push_back(&seen);
    }
  }
  const std::vector<Symptom> right = small_symptoms(right_answers);
  if (auto fault = matching_fault(small_symptoms(group), right, settings_)) {
    return fault;
  }
  if (first.verdict == Verdict::wrong_length) {
    return std::nullopt;
  }

  // A discretisation's own error hides a fault, which then shows in the limit.
  std::vector<Symptom> limits;
  std::vector<double> orders;
  std::size_t studied = 0;
  if (rests_on_ladders(first)) {
    limits = wrong_limits_;
    for (const Study& result : report_.studies) {
      if (++studied; result.convergence == Convergence::right_limit && !model_) {
        orders.push_back(result.order);
      }
    }
  } else if ((may_ask || !appeals_.empty()) && first.request().quantity != Quantity::scheme) {
    Group smallest = group;
    std::ranges::stable_sort(smallest, {},
                             [](auto seen) { return coordinate_count(seen->request()); });
    smallest.resize(std::min(smallest.size(), appeals_for_a_diagnosis));
    for (const Observation* seen : smallest) {
      const Appeal appeal = appeals_.contains(seen) ? appeals_.at(seen) : hear(*seen, 1);
      studied += appeal.ruling == Ruling::unheard ? 0 : 1;
      if (appeal.order > 0) {
        orders.push_back(appeal.order);
      } else if (appeal.limit) {
        limits.push_back(*appeal.limit);
      }
    }
  }
  if (auto fault = matching_fault(limits, right, settings_)) {
    return fault;
  }
  if (lags_behind(group, observations_)) {
    return "it gives the answer to the request before";
  }
  // Noise may fall by chance in a case or two, while a discretisation spoils nearly all.
  if (studied == 0 || orders.size() < studied ||
      (group.size() < 3 && group.size() <= right_answers.size())) {
    return std::nullopt;
  }
  std::ranges::sort(orders);
  const double order = orders[rests_on_ladders(first) ? 0 : orders.size() / 2];
  return settings_.order ? fmt::format("its errors vanish at order {:.1f}, and not at order {}",
                                       order, *settings_.order)
                         : discretisation(order);
}

// A class's usual fault is a fair guess only if the simpler requests that it is made of pass.
std::string Trial::fallback_cause(const Observation& seen) const {
  const Request& request = seen.request();
  const std::string& name = seen.item.fault_class;
  const auto mostly_fails = [&](std::string_view fault_class, std::string_view transform) {
    std::ptrdiff_t balance = 0;
    for (const Observation& other : observations_) {
      if (other.item.fault_class == fault_class && other.request().transform() == transform &&
          other.verdict != Verdict::declined) {
        balance += other.failed() && !is_excused(other) ? 3 : -1;
      }
    }
    return balance > 0;
  };
  const std::string_view transform = request.transform();
  const std::string_view simplest = seen.item.is_from_data ? data_class : "ordinary";
  if (!request.is_row() && request.quantity != Quantity::scheme && mostly_fails(simplest, "")) {
    return request.is_plain() ? std::string(suspicion(simplest))
                              : "plain pairs fail too, so start with those";
  }
  if (request.is_row() && name != "signature" && mostly_fails("signature", transform)) {
    return "the signature fails too, so start with that";
  }
  if (settings_.order && seen.verdict == Verdict::wrong_value &&
      ruling_on(seen) == Ruling::unheard && report_.studies.empty()) {
    return "neither its own refinement nor the class 'refinement' was there to show the order";
  }
  if (request.is_plain() || mostly_fails(name, "")) {
    return fmt::format("perhaps {}", suspicion(name));
  }
  // Another convention would spoil the other cases too.
  const bool is_shared = !transform.empty() && mostly_fails(transform, transform);
  if (!is_shared && std::min(request.x().rows(), request.is_row() ? 2 : request.y().rows()) == 1) {
    return fmt::format("perhaps {}", suspicion("one-point"));
  }
  if (!is_shared && std::abs(request.x()(0, 0)) >= 50) {
    return fmt::format("perhaps {}", suspicion("far-from-origin"));
  }
  if (is_shared || (!transform.empty() && transform != name)) {
    return fmt::format("perhaps {}", suspicion(transform));
  }
  return request.is_batch() || request.quantity == Quantity::gradient
             ? fmt::format("perhaps {}", suspicion(name))
             : "most of its class passes, so the cause is something peculiar to this input";
}

// Failures of one problem, in plain pairs or else in one class under one transform.
void Trial::report_group(const Group& group, bool may_ask) {
  const Observation& first = *group.front();
  const auto [fault_class, transform] = kinship(first);
  const bool plain = first.request().is_plain();
  std::vector<std::string> causes;
  if (first.verdict == Verdict::unanswered) {
    causes.push_back(advice(first.reply.incidents.back().mishap));
  } else if (first.verdict != Verdict::not_finite) {
    if (const std::optional<std::string> cause = cause_of_wrong_values(group, may_ask)) {
      causes.push_back(*cause);
    }
  }
  if ((plain || causes.empty()) && first.verdict != Verdict::unanswered &&
      first.verdict != Verdict::wrong_length && settings_.precision == Arithmetic::float64) {
    const bool is_slight = std::ranges::all_of(group, [](auto seen) { return seen->error < 1e-3; });
    if (const auto evidence = plain || is_slight ? float32_evidence(observations_) : std::nullopt) {
      causes.push_back(*evidence);
    }
  }
  if (const auto trait = plain ? common_trait(group, observations_) : std::nullopt) {
    causes.push_back(*trait);
  }
  const std::string diagnosis = joined(causes, "; ", std::identity());
  if (!diagnosis.empty()) {
    report_.diagnoses.push_back(fmt::format(
        "{}{}{}: {}", first.problem(), fault_class.empty() ? "" : " in " + fault_class,
        transform.empty() || transform == fault_class ? "" : fmt::format(" with {}", transform),
        diagnosis));
  }
  for (const Observation* seen : group) {
    report_.add({seen->request().id, seen->item.fault_class, std::string(seen->problem()),
                 seen->expected_text(), seen->observed_text(),
                 diagnosis.empty() ? fallback_cause(*seen) : diagnosis});
  }
}

void Trial::report_excuses() {
  std::size_t excused = 0;
  std::size_t upheld = 0;
  std::size_t beyond_model = 0;
  for (const Observation& seen : observations_) {
    if (!is_excused(seen)) {
      continue;
    }
    ++excused;
    if (ruling_on(seen) == Ruling::upheld) {
      ++upheld;
    } else if (is_excused_without_limit(seen)) {
      ++beyond_model;
    }
  }
  if (excused > 0) {
    report_.notes.push_back(fmt::format(
        "{} errors above the tolerance were accepted under order {}; {}{} of those cases have "
        "steps too long for an order to limit the error",
        excused, settings_.order.value(),
        upheld > 0 ? fmt::format("{} fell at that order when cut finer, and ", upheld) : "",
        beyond_model));
  }
  if (swamped_ > 0) {
    report_.notes.push_back(fmt::format(
        "{} cases were left out, since rounding in {} may overflow or change them by over 1%",
        swamped_, settings_.precision == Arithmetic::float32 ? "float32" : "doubles"));
  }
  for (const auto& [words, names] :
       {std::pair("only these classes were asked", &settings_.only),
        std::pair("these classes were left out", &settings_.without)}) {
    if (!names->empty()) {
      report_.notes.push_back(fmt::format("{}: {}", words, joined(*names, ", ", std::identity())));
    }
  }
}

void Trial::report_coverage() {
  const Observation* first_declined = nullptr;
  std::size_t declined = 0;
  bool judged = false;
  for (const Observation& seen : observations_) {
    const bool is_trivial = std::ranges::all_of(
        seen.item.expected, [](const Value& value) { return value.nearest == 1; });
    // On data the ladders only serve the order, and an error without a limit shows nothing.
    const bool counts =
        settings_.data.empty() || (seen.item.is_from_data && !is_excused_without_limit(seen));
    judged = judged ||
             (counts && !seen.reply.values.empty() && (!is_trivial || observations_.size() == 1));
    if (seen.verdict == Verdict::declined && !seen.item.may_refuse()) {
      first_declined = declined++ == 0 ? &seen : first_declined;
      if (settings_.require_all) {
        report_.add({seen.request().id, seen.item.fault_class, "unsupported", seen.expected_text(),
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
    return seen->problem() != "hang" &&
           !(settings_.order && seen->verdict == Verdict::wrong_value &&
             (model_ || !rests_on_ladders(*seen)));
  };
  const Observation* smallest = std::ranges::min(failures, {}, [&](const Observation* seen) {
    return std::tuple(!can_shrink(seen), coordinate_count(seen->request()), -seen->error);
  });
  report_.reproducer = vector_line(can_shrink(smallest) && !abandoned_at_
                                       ? shrunk(*smallest, implementation_, settings_).item
                                       : smallest->item);
}

Report Trial::conclude(bool may_ask) && {
  std::map<std::pair<std::pair<std::string, std::string_view>, std::string_view>, Group> groups;
  Group failures;
  for (const Observation& seen : observations_) {
    if (seen.failed() && !is_excused(seen)) {
      failures.push_back(&seen);
      groups[{kinship(seen), seen.problem()}].push_back(&seen);
    }
  }
  // The findings of cases with a reference say most, so they go first.
  const auto earlier = static_cast<std::ptrdiff_t>(report_.findings.size());
  for (const auto& [key, group] : groups) {
    report_group(group, may_ask);
  }
  std::rotate(report_.findings.begin(), report_.findings.begin() + earlier, report_.findings.end());
  report_coverage();
  report_excuses();
  for (const auto& [mishap, count] : stray_counts_) {
    report_.notes.push_back(fmt::format("{} was seen {} times", to_string(mishap), count));
  }
  const bool is_news = failures.empty() && settings_.precision == Arithmetic::float64;
  if (const auto evidence = is_news ? float32_evidence(observations_) : std::nullopt) {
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
