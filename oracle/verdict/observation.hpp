#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

#include "freesig/oracle/cases/case.hpp"
#include "freesig/oracle/check.hpp"

namespace freesig::oracle {

enum class Verdict { right, wrong_value, wrong_length, not_finite, declined, unanswered };

/// A case, the reply to it, and how the two compare.
struct Observation {
  Case item{};
  Reply reply{};
  Verdict verdict = Verdict::unanswered;
  /// The entry of the answer that is furthest out, and its error relative to max(1, |expected|).
  std::size_t worst = 0;
  double error = 0;
  /// The allowance for rounding in the implementation's precision.
  double rounding = 0;

  [[nodiscard]] const Request& request() const { return item.request; }
  [[nodiscard]] const Value& expected() const { return item.expected.at(worst); }
  [[nodiscard]] const Value& observed() const { return reply.values.at(worst); }
  [[nodiscard]] bool has_finite_answer() const {
    return verdict == Verdict::right || verdict == Verdict::wrong_value;
  }
  [[nodiscard]] bool failed() const {
    return verdict != Verdict::right && verdict != Verdict::declined;
  }
  /// What went wrong, as the reports name it.
  [[nodiscard]] std::string_view problem() const;
  [[nodiscard]] std::string expected_text() const;
  /// The value, or what happened in its place, made printable.
  [[nodiscard]] std::string observed_text() const;
};

/// The relative error allowed in one entry. A tolerance that only more than double precision can
/// meet gets no allowance for rounding.
[[nodiscard]] double allowed_error(const Value& expected, double rounding, double tolerance);

[[nodiscard]] Observation observe(Case item, Reply reply, const Settings& settings);

[[nodiscard]] std::string_view to_string(Mishap mishap);
[[nodiscard]] std::string advice(Mishap mishap);

/// Whether a square matrix is symmetric and positive semidefinite, up to `rounding` in each entry.
[[nodiscard]] bool is_gram_matrix(std::span<const Value> entries, std::size_t side,
                                  double rounding);

}  // namespace freesig::oracle
