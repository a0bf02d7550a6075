#include "freesig/proofs_check/support/coarse.hpp"

#include <array>
#include <cmath>
#include <vector>

namespace freesig::proofs {
namespace {

struct Operation {
  std::array<std::size_t, 2> operands;
  std::array<double, 2> slopes;
};

struct Tape {
  double roundoff = 0;
  Rounding rounding = Rounding::up;
  std::vector<Operation> operations{1};
  /// The derivative of the final value by each result, once it is known.
  std::vector<double> effects{};

  Coarse record(double exact, const Operation& operation) {
    const std::size_t origin = operations.size();
    operations.push_back(operation);
    const double direction = !effects.empty()                ? effects.at(origin)
                             : rounding == Rounding::outward ? exact
                             : rounding == Rounding::down    ? -1
                                                             : 1;
    return {exact + std::copysign(roundoff * exact, direction), origin};
  }

  [[nodiscard]] std::vector<double> effects_on(const Coarse& result, double sign) const {
    std::vector<double> found(operations.size());
    found[result.origin] = sign;
    for (std::size_t k = result.origin; k > 0; --k) {
      for (const std::size_t side : {0, 1}) {
        found[operations[k].operands[side]] += found[k] * operations[k].slopes[side];
      }
    }
    return found;
  }
};

Tape& tape() {
  thread_local Tape current;
  return current;
}

}  // namespace

Coarse Coarse::rounded(double value) { return tape().record(value, {}); }

Coarse& Coarse::operator+=(const Coarse& other) {
  return *this = tape().record(value + other.value, {{origin, other.origin}, {1, 1}});
}

Coarse operator*(const Coarse& a, const Coarse& b) {
  return tape().record(a.value * b.value, {{a.origin, b.origin}, {b.value, a.value}});
}

double compute_coarsely(double roundoff, Rounding rounding,
                        const std::function<Coarse()>& compute) {
  std::vector<double> effects;
  if (rounding >= Rounding::hostile_up) {
    tape() = {};
    const Coarse unrounded = compute();
    effects = tape().effects_on(unrounded, rounding == Rounding::hostile_up ? 1 : -1);
  }
  tape() = {.roundoff = roundoff, .rounding = rounding, .effects = std::move(effects)};
  const double value = compute().value;
  tape() = {};
  return value;
}

}  // namespace freesig::proofs
