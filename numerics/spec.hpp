#pragma once

#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "freesig/core/path.hpp"
#include "freesig/core/rational.hpp"

namespace freesig {

class Accelerator;
class Lift;

/// The Schwinger-Dyson kernel, or the signature kernel.
enum class Kind { sd, sig };

/// `automatic` goes by predicted cost. `diagrams`, `fock` and `automata` are the Schwinger-Dyson
/// kernel's methods, and `sweep` and `features` the signature kernel's. `balls` is either kernel's
/// recurrence in Arb alone, which the other proofs are checked by.
enum class Method { automatic, diagrams, fock, balls, automata, sweep, features };

inline constexpr double default_tolerance = 1e-12;

/// Which kernel to compute. The transforms apply in the order scale, base point, lead-lag, time,
/// lift.
struct KernelSpec {
  Kind kind = Kind::sd;
  /// Multiplies every coordinate of the input, but not the added time.
  Rational scale = 1;
  /// Appends a channel that runs from 0 to 1 in equal steps.
  bool add_time = false;
  /// Turns n points into 2n - 1 with twice the channels: the lead copy moves, then the lag copy.
  bool lead_lag = false;
  /// Lifts the points by exp(-r^2 / (2 sigma^2)), and joins the lifted points by straight lines.
  std::optional<Rational> rbf_sigma = std::nullopt;
  Method method = Method::automatic;
  /// Where values in doubles are computed, if not on the CPU; see gpu/open.hpp.
  Accelerator* accelerator = nullptr;
  /// Another static kernel of the width `rbf_sigma`, in place of the Gaussian; see lifts.hpp.
  std::shared_ptr<const Lift> lift = nullptr;
  /// Cuts the kernel's series after this level.
  std::optional<int> level = std::nullopt;
  /// Unless it is empty, a further factor for each channel.
  std::vector<Rational> channel_scales{};
  /// Puts the origin before the first point, so that the kernel sees where a path starts.
  bool base_point = false;
  /// The last channel of each path holds its times. They space the added time, which this implies.
  bool own_times = false;
  /// Multiplies the added time.
  Rational time_weight = 1;
  /// The added time reaches 1 after this long, in the path's own times or else in points, and not
  /// at the path's end.
  std::optional<Rational> time_unit = std::nullopt;
};

[[nodiscard]] inline bool has_time(const KernelSpec& spec) {
  return spec.add_time || spec.own_times;
}

/// Throws LimitError if an accelerator is asked for, since nothing falls back quietly.
void require_cpu(const Accelerator* accelerator, std::string_view what);

/// Throws InputError if a field is out of range, or does not suit the rest.
void require_consistent(const KernelSpec& spec);

/// Whether K(x, x) is 1 for every path, so that no kernel is larger.
[[nodiscard]] bool is_normalized(Kind kind);

[[nodiscard]] std::string_view to_string(Kind kind);
[[nodiscard]] std::string_view to_string(Method method);
[[nodiscard]] Kind parse_kind(std::string_view name);
[[nodiscard]] Method parse_method(std::string_view name);

/// The path after its transforms, exactly, but for a lift, which has no finite coordinates.
[[nodiscard]] Path transformed(const Path& path, const KernelSpec& spec);

}  // namespace freesig
