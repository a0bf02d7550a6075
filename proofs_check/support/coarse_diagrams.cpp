#include "freesig/proofs_check/support/coarse_diagrams.hpp"

#include <cmath>

#include "freesig/numerics/sd/midpoints.hpp"

namespace freesig::proofs {
namespace {

thread_local CoarseDiagrams coarse_diagram_ring{};

/// A double, whose own rounding is far below that which is put upon it.
struct Blunt {
  double value = 0;

  Blunt() = default;
  explicit Blunt(double exact) : value(exact) {}

  /// The error is at most the unit times `scale`, which is at least |exact|.
  static Blunt rounded(double exact, double scale) {
    using Rounding = CoarseDiagrams::Rounding;
    const CoarseDiagrams& ring = coarse_diagram_ring;
    if (ring.rounding == Rounding::up || ring.rounding == Rounding::down) {
      const int last = (ring.is_absolute || exact == 0 ? 0 : std::ilogb(exact)) + 1 - ring.bits;
      const double units = std::ldexp(exact, -last);
      return Blunt(
          std::ldexp(ring.rounding == Rounding::up ? std::ceil(units) : std::floor(units), last));
    }
    const bool is_up =
        ring.rounding == Rounding::far_up || (ring.rounding == Rounding::far_outwards && exact > 0);
    return Blunt(exact +
                 std::ldexp(ring.is_absolute ? 1 : scale, 1 - ring.bits) * (is_up ? 1 : -1));
  }

  Blunt operator-() const { return Blunt(-value); }
  Blunt& operator+=(Blunt other) {
    return *this = rounded(value + other.value, std::abs(value) + std::abs(other.value));
  }
  Blunt& operator-=(Blunt other) { return *this += -other; }
  Blunt operator*(Blunt other) const {
    const double product = value * other.value;
    return value == 1 && other.value == 1 ? other : rounded(product, std::abs(product));
  }
  Blunt& operator*=(Blunt other) { return *this = *this * other; }
  Blunt operator/(Blunt other) const {
    const double quotient = value / other.value * (1 + coarse_diagram_ring.division_error);
    return rounded(quotient, std::abs(quotient));
  }
  friend void add_product(Blunt& sum, Blunt a, Blunt b) { sum += a * b; }
  friend void add_dot(Blunt& sum, const Blunt* a, std::ptrdiff_t stride_a, const Blunt* b,
                      std::ptrdiff_t stride_b, std::size_t count) {
    // The worst order of summation would put every term through every rounding.
    const bool is_worst = coarse_diagram_ring.rounding >= CoarseDiagrams::Rounding::far_up;
    double magnitudes = std::abs(sum.value);
    for (std::size_t k = 0; k < count; ++k, a += stride_a, b += stride_b) {
      magnitudes += std::abs(a->value * b->value);
      if (is_worst) {
        sum.value += a->value * b->value;
      } else {
        add_product(sum, *a, *b);
      }
    }
    if (is_worst) {
      sum = rounded(sum.value, static_cast<double>(count) * magnitudes);
    }
  }
  friend double size_of(Blunt x) { return std::abs(x.value); }
};

struct BluntMidpoints {
  using Value = Blunt;
  static constexpr sd::StateKinds kinds = sd::StateKinds::any;

  static sd::Arithmetic arithmetic() {
    constexpr double own_rounding = 0x1p-50;
    const Ball unit(std::ldexp(1.0, 1 - coarse_diagram_ring.bits) + own_rounding);
    return coarse_diagram_ring.is_absolute ? sd::Arithmetic{Ball(own_rounding), unit}
                                           : sd::Arithmetic{unit, Ball(0x1p-1000)};
  }
  /// Inputs keep their precision, so that truncation can be small and does not hide the rounding.
  static Blunt nearest(const Ball& x) { return Blunt(x.to_double()); }
  static Ball enclosure(Blunt x) { return Ball(x.value); }
  static void solve(const sd::Column<Blunt>& column, const sd::AuditedRule<Blunt>& rule) {
    sd::solve_column<sd::DotProduct>(column, rule);
  }
};

/// Rounds its inputs too.
struct BluntInputs : BluntMidpoints {
  static Blunt nearest(const Ball& x) {
    return Blunt::rounded(x.to_double(), std::abs(x.to_double()));
  }
};

}  // namespace

Ball coarse_diagrams(const Increments& x, const Increments& y, CoarseDiagrams ring) {
  coarse_diagram_ring = ring;
  const Precision planning(64);
  const auto enclose = [&](const auto& solver) {
    return solver.enclose(ExactSteps(Path::from_increments(x)),
                          ExactSteps(Path::from_increments(y)), {.threads = 1});
  };
  return ring.truncation_bits < ring.bits
             ? enclose(sd::MidpointSolver<BluntInputs>(ring.truncation_bits, 1))
             : enclose(sd::MidpointSolver<BluntMidpoints>(ring.truncation_bits, 1));
}

}  // namespace freesig::proofs
