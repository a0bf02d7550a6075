#include "freesig/oracle/verdict/trial.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "freesig/core/error.hpp"
#include "freesig/oracle/cases/allowance.hpp"
#include "freesig/oracle/cases/shapes.hpp"
#include "freesig/oracle/text.hpp"

namespace freesig::oracle {
namespace {

constexpr std::size_t most_points_to_repeat = 150;
constexpr std::size_t most_refined_steps = 256;
constexpr std::size_t studies_in_a_class = 3;
constexpr std::size_t most_refused_appeals = 10;

bool is_stray(Mishap mishap) { return mishap == Mishap::noise || mishap == Mishap::out_of_turn; }

std::size_t step_count(const Request& request) {
  return request.x().rows() + request.y().rows() - 2;
}

void validate(const Settings& settings) {
  if (!(settings.tolerance >= 1e-28 && settings.tolerance < 1)) {
    throw InputError(
        "the tolerance must be below 1, and at least 1e-28: references have 30 digits");
  }
  if (settings.order && !(*settings.order >= 0.5 && *settings.order <= 20)) {
    throw InputError("the order must be between 0.5 and 20");
  }
  if (!(settings.shrink_seconds >= 0)) {
    throw InputError("the time for shrinking must not be negative");
  }
}

}  // namespace

Trial::Trial(const Implementation& implementation, const Settings& settings)
    : implementation_(implementation),
      settings_(settings),
      selection_(settings),
      report_{.settings = settings} {
  validate(settings);
  report_.settings.control = {};
  report_.settings.data = {};
}

void Trial::tally(const std::string& name, const std::string& id, double error) {
  ClassResult& result = report_.class_named(name);
  ++result.judged;
  if (error > result.worst_error || result.worst_id.empty()) {
    result.worst_error = error;
    result.worst_id = quoted_line(id);
  }
}

// Stray output tends to come with every request, so only the first of each sort is a finding.
void Trial::note_stray_output(const std::string& id, const Incident& incident) {
  if (stray_counts_[incident.mishap]++ == 0) {
    report_.add({id, "protocol", std::string(to_string(incident.mishap)), "one reply a request",
                 quoted_line(incident.detail), advice(incident.mishap)});
  }
}

std::optional<Reply> Trial::ask(const Request& request) {
  if (abandoned_at_ || !settings_.admits(request)) {
    return std::nullopt;
  }
  settings_.control.report(
      std::min(1.0, static_cast<double>(asked_++) / static_cast<double>(planned_)));
  Reply reply = implementation_(request);
  const bool answered = !reply.values.empty() || reply.unsupported;
  for (const Incident& incident : reply.incidents) {
    if (is_stray(incident.mishap) && (answered || &incident != &reply.incidents.back())) {
      note_stray_output(request.id, incident);
    }
  }
  if (reply.hopeless) {
    abandoned_at_ = request.id;
  }
  return reply;
}

void Trial::ask_cases(std::vector<Case> cases) {
  selection_.filter(cases);
  swamped_ += std::erase_if(cases, [&](const Case& item) { return is_swamped(item, settings_); });
  planned_ += 2 * cases.size();
  for (Case& item : cases) {
    std::optional<Reply> reply = ask(item.request);
    if (!reply) {
      continue;
    }
    const Observation& seen =
        observations_.emplace_back(observe(std::move(item), std::move(*reply), settings_));
    const Request& request = seen.request();
    if (seen.verdict == Verdict::declined) {
      ++report_.class_named(seen.item.fault_class).unsupported;
      continue;
    }
    tally(seen.item.fault_class, request.id, seen.reply.values.empty() ? HUGE_VAL : seen.error);
    // A discretisation need not be a kernel itself.
    if (seen.verdict == Verdict::right && request.quantity == Quantity::gram &&
        request.xs == request.ys && !settings_.order &&
        !(request.spec.level && request.spec.kind == Kind::sd) &&
        !is_gram_matrix(seen.reply.values, request.xs.size(), seen.rounding)) {
      report_.add({request.id, seen.item.fault_class, "not-a-gram-matrix",
                   "a symmetric, positive semidefinite matrix", "one that is not, beyond rounding",
                   "each entry is within the tolerance, but the errors are not those of a kernel"});
    }
  }
}

// For a request whose expected values are only to be compared with: a finite answer, or nothing
// after recording why.
std::optional<Observation> Trial::ask_unreferenced(Case item) {
  std::optional<Reply> reply = ask(item.request);
  if (!reply) {
    return std::nullopt;
  }
  Observation seen = observe(std::move(item), std::move(*reply), settings_);
  if (seen.has_finite_answer()) {
    return seen;
  }
  const std::string& fault_class = seen.item.fault_class;
  if (seen.failed()) {
    tally(fault_class, seen.request().id, HUGE_VAL);
    report_.add({seen.request().id, fault_class, std::string(seen.problem()), "a finite answer",
                 seen.observed_text(),
                 seen.reply.values.empty() ? advice(seen.reply.incidents.back().mishap)
                                           : "every true value is finite"});
  } else {
    ++report_.class_named(fault_class).unsupported;
  }
  return std::nullopt;
}

void Trial::ask_identities(const std::vector<Identity>& identities) {
  for (const Identity& identity : identities) {
    if ((settings_.order && identity.needs_convergence) || !settings_.admits(identity.right) ||
        !selection_.has("identity")) {
      continue;
    }
    const auto left = ask_unreferenced({identity.left, "identity", {Value{}}});
    const auto right = left ? ask_unreferenced({identity.right, "identity", left->reply.values,
                                                rounding_allowance(identity.right)})
                            : std::nullopt;
    if (!right) {
      continue;
    }
    tally("identity", identity.right.id, right->error);
    if (right->error > 2 * allowed_error(left->observed(), right->rounding, settings_.tolerance)) {
      report_.add({identity.right.id, "identity", "broken-identity", left->observed_text(),
                   right->observed_text(),
                   fmt::format("{} must not change the kernel", identity.statement)});
    }
  }
}

void Trial::ask_again() {
  std::size_t jitters = 0;
  for (std::size_t index = observations_.size(); index-- > 0 && selection_.has("run-to-run");) {
    const Observation& first = observations_[index];
    if (!first.has_finite_answer() ||
        (first.item.expected.size() != 1 && !first.request().is_row()) ||
        first.request().longest() > most_points_to_repeat) {
      continue;
    }
    Case item{first.request(), "run-to-run", first.reply.values, first.item.rounding};
    item.request.id += "-again";
    const std::optional<Observation> second = ask_unreferenced(std::move(item));
    if (!second) {
      continue;
    }
    // A parallel sum may round differently each time, and be right each time.
    const std::string& id = second->request().id;
    tally("run-to-run", id, second->error);
    jitters += second->error > 0 ? 1 : 0;
    if (second->error > 2 * allowed_error(second->expected(), second->rounding,
                                          std::min(settings_.tolerance, 1e-14))) {
      report_.add({id, "run-to-run", "changed", quoted_line(second->expected_text()),
                   second->observed_text(), std::string(suspicion("run-to-run"))});
    }
  }
  if (jitters > 0 && report_.class_named("run-to-run").failed == 0) {
    report_.notes.push_back(
        fmt::format("{} answers changed when asked again, though only by rounding", jitters));
  }
}

void Trial::read_ladders() {
  ErrorModel model(settings_.order.value_or(1));
  std::vector<Rung> rungs;
  const Observation* coarsest = nullptr;
  for (const Observation& seen : observations_) {
    if (seen.item.fault_class != refinement_class) {
      continue;
    }
    if (seen.request().id.ends_with("-1")) {
      rungs.clear();
    }
    if (!seen.has_finite_answer()) {
      continue;
    }
    coarsest = rungs.empty() ? &seen : coarsest;
    rungs.push_back(rung_of(seen, settings_.tolerance));
    model.calibrate(seen);
    if (rungs.size() == ladder_rungs) {
      const Study& result = report_.studies.emplace_back(
          study(coarsest->request().id, seen.expected().nearest, rungs, settings_.precision));
      if (result.convergence == Convergence::wrong_limit) {
        wrong_limits_.push_back({coarsest->request(), {result.expected}, {result.limit}});
      }
    }
  }
  if (!settings_.order || report_.studies.empty()) {
    return;
  }
  const auto convinces = [&](const Study& result) { return meets_order(result, *settings_.order); };
  if (std::ranges::all_of(report_.studies, convinces)) {
    model_ = model;
  } else {
    report_.notes.push_back(fmt::format(
        "the refinement study does not show order {}, so it excuses no error", *settings_.order));
  }
}

bool Trial::rests_on_ladders(const Observation& seen) const {
  return seen.request().is_plain() && !seen.item.is_from_data && !report_.studies.empty();
}

void Trial::study_refinement(bool may_ask) {
  read_ladders();
  if (!settings_.order || !may_ask) {
    return;
  }
  if (model_) {
    refine_failures();
    hear_plain_appeals();
  }
  for (const Observation& seen : observations_) {
    if (seen.verdict == Verdict::wrong_value && !rests_on_ladders(seen)) {
      appeals_.emplace(&seen, hear(seen, *settings_.order));
    }
  }
}

Appeal Trial::hear(const Observation& seen, double order) {
  return hear_appeal(seen, order, settings_, [&](Request request) {
    request.id += fmt::format("-{}", asked_);
    return ask(request).value_or(Reply());
  });
}

std::optional<Observation> Trial::ask_refined(const Observation& coarse, std::size_t pieces) {
  Case item = coarse.item;
  item.request = refined(std::move(item.request), pieces);
  item.request.id += fmt::format("-cut-{}-{}", pieces, asked_);
  item.rounding *= static_cast<double>(pieces);
  return ask_unreferenced(std::move(item));
}

// The model's constant comes from three pairs, and another pair may have a far larger one. So a
// case that it rejects may still show that its own error falls at about the claimed order.
void Trial::hear_plain_appeals() {
  constexpr std::size_t pieces = 4;
  std::size_t refused = 0;
  for (const Observation& seen : observations_) {
    const Request& request = seen.request();
    if (seen.verdict != Verdict::wrong_value || !rests_on_ladders(seen) || is_excused(seen) ||
        diverging_.contains(request.id) || refused == most_refused_appeals) {
      continue;
    }
    const std::optional<Observation> finer = pieces * step_count(request) <= 4 * most_refined_steps
                                                 ? ask_refined(seen, pieces)
                                                 : std::nullopt;
    // An error that falls far faster than the order was a fault of the uncut input.
    const double noise = finer ? allowed_error(finer->expected(), finer->rounding, 1e-15) : 0;
    if (finer &&
        (finer->error - noise) * std::pow(pieces, order_share * *settings_.order) <= seen.error &&
        (finer->error + noise) * std::pow(pieces, *settings_.order + 3) >= seen.error) {
      converging_.insert(request.id);
    } else {
      ++refused;
    }
  }
}

// The ladders are ordinary pairs. A fault of one class shows as a wrong limit in that class.
void Trial::refine_failures() {
  std::map<std::string, Group> candidates;
  for (const Observation& seen : observations_) {
    const Request& request = seen.request();
    if (seen.verdict == Verdict::wrong_value && rests_on_ladders(seen) && step_count(request) > 0 &&
        step_count(request) <= 8 && request.x().columns() <= 130 &&
        seen.item.fault_class != refinement_class &&
        variation(request.x()) + variation(request.y()) <= 6) {
      candidates[seen.item.fault_class].push_back(&seen);
    }
  }
  for (const auto& [name, group] : candidates) {
    const std::size_t count = std::min(group.size(), studies_in_a_class);
    for (std::size_t k = 0; k < count; ++k) {
      const Observation& coarse = *group[count == 1 ? 0 : k * (group.size() - 1) / (count - 1)];
      // Cutting a step moves points far from the origin off their line, by rounding.
      const double tolerance = std::max(settings_.tolerance, 1e-7);
      std::vector<Rung> rungs{rung_of(coarse, tolerance)};
      for (std::size_t pieces = 2; pieces * step_count(coarse.request()) <= most_refined_steps;
           pieces *= 2) {
        std::optional<Observation> finer = ask_refined(coarse, pieces);
        if (!finer) {
          break;
        }
        rungs.push_back(rung_of(*finer, tolerance));
      }
      if (rungs.size() < 5) {
        continue;
      }
      const Study result =
          study(coarse.request().id, coarse.expected().nearest, rungs, settings_.precision);
      if (result.convergence == Convergence::wrong_limit) {
        report_.studies.push_back(result);
        diverging_.insert(coarse.request().id);
      }
    }
  }
}

}  // namespace freesig::oracle
