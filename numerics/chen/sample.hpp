#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "freesig/numerics/chen/tree.hpp"
#include "freesig/numerics/fock/path_tree.hpp"
#include "freesig/numerics/problem/problem.hpp"

namespace freesig::chen {

/// What a look at the largest paths of a problem predicts.
struct Survey {
  struct Side {
    std::vector<double> spreads;
    /// From the largest path down.
    std::vector<std::size_t> order;
    /// A guess at the first one's reach.
    LevelNorms largest;
  };
  Side rows{};
  Side columns{};
  /// Whether most paths are small enough to be signed side by side.
  bool fills_lanes = false;
  double seconds = 0;
  /// It gives up if one path would take longer.
  double most_seconds = 0;
};

/// No value if features cannot do the problem within the budget, or in memory.
[[nodiscard]] std::optional<Survey> survey(const Problem& problem, double budget);

/// What one path adds to the error of a kernel, over the units of both paths.
struct PathError {
  double truncation = 0;
  double rounding = 0;
  double slope_truncation = 0;
  double slope_rounding = 0;
};

/// The signatures of the rows or the columns.
struct SignedSide {
  std::span<const Steps> paths;
  /// Two to the power of each path's shift.
  std::vector<double> units;
  std::vector<Aim> aims;
  std::vector<Bounds> bounds;
  std::vector<fock::Embedding> signatures;
  std::vector<PathError> errors;
  /// Bounds each path's reach, over its unit.
  LevelNorms envelope;
};

/// Both sides of a problem, each accurate enough against the other.
class SignedSample {
 public:
  SignedSample(const Problem& problem, const Survey& survey);

  /// Returns false if it gave up. Otherwise each path's truncation is within its share.
  bool sign_all(const Control& control);

  /// For a symmetric set: signs a batch at a time, from the largest paths down, against the mean of
  /// the rows. take(batch) must move their signatures away. Returns false if it gave up.
  bool sign_against_mean(double caution, const Control& control,
                         const std::function<void(std::span<const std::size_t>)>& take);

  [[nodiscard]] SignedSide& rows() { return sides_.front(); }
  [[nodiscard]] SignedSide& columns() { return sides_.back(); }

 private:
  struct Job {
    SignedSide* side;
    std::size_t path;
  };

  [[nodiscard]] const SignedSide& other(const SignedSide& side) const {
    return &side == &sides_.front() ? sides_.back() : sides_.front();
  }
  [[nodiscard]] const Survey::Side& surveyed(const SignedSide& side) const {
    return &side == &sides_.front() ? survey_.rows : survey_.columns;
  }
  bool sign_each(std::span<const Job> jobs, double caution, const Control& control);
  /// As sign_each, and then it measures the envelopes again.
  bool sign_wave(std::span<const Job> jobs, double caution, const Control& control);
  /// Returns the paths whose truncation is too large.
  std::vector<Job> measure_errors();

  const Problem& problem_;
  const Survey& survey_;
  std::vector<SignedSide> sides_;
  std::size_t words_ = 0;
  /// How many times too large the worst truncation was.
  double excess_ = 0;
};

/// False if the columns are the rows again.
[[nodiscard]] bool has_two_sides(const Problem& problem);
/// Each path's share of the tolerance.
[[nodiscard]] double path_tolerance(const Problem& problem);
/// The aim of a path of this spread, whose partners have about this reach.
[[nodiscard]] Aim aim_for(const Problem& problem, double spread, LevelNorms partners,
                          double tolerance);
[[nodiscard]] PathError error_against(const Bounds& path, const LevelNorms& partners);

}  // namespace freesig::chen
