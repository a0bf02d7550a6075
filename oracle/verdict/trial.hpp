#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "freesig/oracle/cases/catalogue.hpp"
#include "freesig/oracle/cases/options.hpp"
#include "freesig/oracle/check.hpp"
#include "freesig/oracle/verdict/appeal.hpp"
#include "freesig/oracle/verdict/hypotheses.hpp"
#include "freesig/oracle/verdict/observation.hpp"
#include "freesig/oracle/verdict/refinement.hpp"

namespace freesig::oracle {

/// One run against one implementation: it asks, keeps the evidence, and draws up the report.
class Trial {
 public:
  /// Throws InputError on settings that make no sense.
  Trial(const Implementation& implementation, const Settings& settings);

  void ask_cases(std::vector<Case> cases);
  void ask_identities(const std::vector<Identity>& identities);
  /// Asks the small cases again in the opposite order, and compares the two answers.
  void ask_again();
  /// Reads the ladders among the cases. With `may_ask` and a claimed order, it also refines failing
  /// cases: a few plain pairs of each class, and every case that the ladders cannot speak for.
  void study_refinement(bool may_ask);
  [[nodiscard]] Report conclude(bool may_ask) &&;

  void note_stray_output(const std::string& id, const Incident& incident);

 private:
  using Group = std::vector<const Observation*>;

  std::optional<Reply> ask(const Request& request);
  void tally(const std::string& name, const std::string& id, double error);
  std::optional<Observation> ask_unreferenced(Case item);
  std::optional<Observation> ask_refined(const Observation& coarse, std::size_t pieces);
  Appeal hear(const Observation& seen, double order);
  void read_ladders();
  void refine_failures();
  void hear_plain_appeals();
  [[nodiscard]] bool rests_on_ladders(const Observation& seen) const;
  [[nodiscard]] Ruling ruling_on(const Observation& seen) const;
  [[nodiscard]] bool is_excused(const Observation& seen) const;
  [[nodiscard]] bool is_excused_without_limit(const Observation& seen) const;
  [[nodiscard]] std::optional<std::string> cause_of_wrong_values(const Group& group, bool may_ask);
  [[nodiscard]] std::string fallback_cause(const Observation& seen) const;
  void report_group(const Group& group, bool may_ask);
  void report_excuses();
  void report_coverage();
  void save_reproducer(const Group& failures);

  const Implementation& implementation_;
  const Settings& settings_;
  Selection selection_;
  Report report_;
  std::vector<Observation> observations_;
  std::vector<Symptom> wrong_limits_;
  /// Present once the ladders have borne out the claimed order.
  std::optional<ErrorModel> model_;
  /// Cases whose own refinement overrules the model, against them or for them.
  std::set<std::string> diverging_;
  std::set<std::string> converging_;
  /// The appeals of the cases that do not rest on the ladders.
  std::map<const Observation*, Appeal> appeals_;
  std::size_t swamped_ = 0;
  std::map<Mishap, std::size_t> stray_counts_;
  std::size_t asked_ = 0;
  std::size_t planned_ = 1;
  std::optional<std::string> abandoned_at_;
};

}  // namespace freesig::oracle
