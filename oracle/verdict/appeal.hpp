#pragma once

#include <functional>
#include <optional>

#include "freesig/oracle/check.hpp"
#include "freesig/oracle/verdict/hypotheses.hpp"
#include "freesig/oracle/verdict/observation.hpp"

// A wrong answer to any request may be a discretisation's. It can show that by its own refinement.
namespace freesig::oracle {

/// One case's error need fall only at this share of the claimed order, since its steps are long.
inline constexpr double order_share = 0.7;

/// `unheard`: the finer requests were declined, or cutting cannot make the steps short enough.
enum class Ruling { upheld, refused, unheard };

struct Appeal {
  Ruling ruling = Ruling::unheard;
  /// The order at which the error was last seen to fall to zero; 0 if it was not.
  double order = 0;
  /// Otherwise, what the answers tend to.
  std::optional<Symptom> limit{};
};

/// Asks the request again with its steps cut finer and finer. Cutting changes a lifted or a
/// lead-lag path, so those are compared with freesig's doubles.
[[nodiscard]] Appeal hear_appeal(const Observation& coarse, double order, const Settings& settings,
                                 const std::function<Reply(Request)>& ask);

}  // namespace freesig::oracle
