#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "freesig/core/parallel.hpp"
#include "freesig/oracle/request.hpp"

namespace freesig::oracle {

/// Requests that are sent only when asked for.
enum class Extra {
  gram,
  mmd,
  rbf,
  rbf_denominator,
  lead_lag,
  add_time,
  scale,
  gradient,
  level,
  matern12,
  matern32,
  matern52,
  rq,
  prefixes,
  signature,
  log_signature,
  lyndon,
  lyndon_words,
  explicit_scheme,
  implicit_scheme,
  trapezoid_scheme
};

/// Names as in Extra, with "-" for "_", or groups: "all" for those up to gradient, "lifts",
/// "signatures", "schemes" and "everything". With a kind, it refuses what that kind cannot answer.
[[nodiscard]] std::set<Extra> parse_extras(const std::vector<std::string>& names,
                                           std::optional<Kind> kind = std::nullopt);

/// What the implementation computes in.
enum class Arithmetic { float64, float32 };

[[nodiscard]] Arithmetic parse_arithmetic(std::string_view name);

struct Settings {
  Kind kind = Kind::sd;
  /// The error allowed, relative to max(1, |K|).
  double tolerance = 1e-6;
  /// Accepts errors that vanish at this order, or faster, as the steps are cut.
  std::optional<double> order{};
  std::set<Extra> extras{};
  /// Picks the random cases.
  std::uint64_t seed = 0;
  /// Leaves out cases with a path of more points than this.
  std::optional<std::size_t> max_points{};
  /// Fails an implementation that declines a case which has an answer in doubles.
  bool require_all = false;
  double shrink_seconds = 5;
  /// Threads for the references, and progress through the run.
  Control control{};
  /// float32 widens the allowance for rounding, and leaves out the cases that it would swamp.
  Arithmetic precision = Arithmetic::float64;
  /// Classes of cases, or groups of extras. Unless `only` is empty, no others are asked.
  std::vector<std::string> only{};
  std::vector<std::string> without{};
  /// Unless this is empty, the cases are made from these paths.
  std::vector<Points> data{};

  [[nodiscard]] bool admits(const Request& request) const {
    return !max_points || request.longest() <= *max_points;
  }
};

struct Finding {
  std::string id{};
  std::string fault_class{};
  /// "wrong-value", "not-finite", "crash", "hang", "noise" and so on: see docs/oracle.md.
  std::string problem{};
  std::string expected{};
  std::string observed{};
  std::string diagnosis{};
};

struct ClassResult {
  std::string name{};
  std::size_t judged = 0;
  std::size_t failed = 0;
  std::size_t unsupported = 0;
  /// The largest error of an answer, relative to max(1, |K|), and the case that had it.
  double worst_error = 0;
  std::string worst_id{};
};

enum class Convergence { within_tolerance, right_limit, wrong_limit, unclear };

/// What happens to one answer as every step is cut into 1, 2, 4, ... pieces.
struct Study {
  std::string id{};
  std::vector<double> errors{};
  Convergence convergence = Convergence::unclear;
  double order = 0;
  double limit = 0;
  double expected = 0;
};

struct Report {
  Settings settings{};
  std::vector<Finding> findings{};
  std::vector<ClassResult> classes{};
  std::vector<Study> studies{};
  /// Likely causes of the findings as a whole.
  std::vector<std::string> diagnoses{};
  /// Things worth knowing that are no failure.
  std::vector<std::string> notes{};
  /// A small failing case as one line of a vectors file, or empty.
  std::string reproducer{};

  [[nodiscard]] bool passed() const { return findings.empty(); }
  ClassResult& class_named(const std::string& name);
  void add(Finding finding);
};

/// Judges an implementation on the frozen vectors, fresh cases and identities, or on the data.
[[nodiscard]] Report check(const Implementation& implementation, const Settings& settings = {});

/// Judges it on the cases of a vectors file alone, such as a saved reproducer.
[[nodiscard]] Report replay(const Implementation& implementation, std::string_view vectors,
                            std::string_view source, const Settings& settings = {});

/// Judges the replies that an implementation gave to the frozen vectors elsewhere, one a line.
[[nodiscard]] Report judge_results(std::string_view results, const Settings& settings = {});

/// The report for a terminal, as one JSON object, and as JUnit XML.
[[nodiscard]] std::string to_text(const Report& report);
[[nodiscard]] std::string to_json(const Report& report);
[[nodiscard]] std::string to_junit(const Report& report);

}  // namespace freesig::oracle
