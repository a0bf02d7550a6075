#include "freesig/numerics/sd/midpoints.hpp"
#include "freesig/numerics/sd/proved.hpp"

namespace freesig::sd {
namespace {

struct DoubleMidpoints {
  using Value = double;
  static constexpr StateKinds kinds = StateKinds::unrolled;

  static Arithmetic arithmetic() {
    return {.unit = Ball(unit_roundoff), .floor = Ball(0x1p-1000), .run = run_of_doubles};
  }
  static double nearest(const Ball& x) { return x.to_double(); }
  static Ball enclosure(double x) { return Ball(x); }
  static void solve(const Column<double>& column, const AuditedRule<double>& rule) {
    solve_audited_column(column, rule);
  }
};

}  // namespace

Solution prove_in_doubles(const Problem& problem, const Control& control) {
  const Precision planning(64);
  return MidpointSolver<DoubleMidpoints>(problem.accuracy.bits() + 1, 1).enclose(problem, control);
}

}  // namespace freesig::sd
