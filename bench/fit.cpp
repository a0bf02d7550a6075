#include "freesig/bench/fit.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <ctime>
#include <string_view>

#include "freesig/bench/jobs.hpp"
#include "freesig/numerics/api/sample.hpp"
#include "freesig/numerics/routes/list.hpp"
#include "freesig/numerics/runtime/tuning.hpp"

namespace freesig::bench {
namespace {

/// A job on which one constant makes up nearly all of a route's price.
struct Probe {
  const char* constant;
  double value;
  std::string_view route;
  Kind kind;
  Brownian paths;
  Accuracy accuracy = Accuracy::promised(1e-10);
};

/// The route's best time of three, over its price.
double slowness(const Probe& probe) {
  const KernelSpec spec{probe.kind};
  const std::array paths{probe.paths.draw(1), probe.paths.draw(2)};
  const Sample xs(paths[0], "X", spec);
  const Sample ys(paths[1], "Y", spec);
  const Problem problem = pose(xs, ys, spec, probe.accuracy);
  const Route* route = *std::ranges::find(routes::all(), probe.route, &Route::name);
  double best = HUGE_VAL;
  for (int turn = 0; turn < 3; ++turn) {
    const std::clock_t start = std::clock();
    const Offer offer = route->price(problem, HUGE_VAL, {1});
    offer.solve(problem, {1});
    best =
        std::min(best, static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC / offer.seconds);
  }
  return best;
}

}  // namespace

void print_fitted_constants() {
  using namespace tuning;
  const double in_balls = ball_seconds(128);
  const auto bits = Accuracy::certified;
  const std::array<Probe, 11> probes{{
      {"line_seconds", line_seconds, "closed form", Kind::sig, {300, 1, 1}},
      {"ball_line_seconds", ball_line_seconds, "closed form in balls", Kind::sig, {50, 1, 1}},
      {"sweep_seconds", sweep_seconds, "sweep", Kind::sig, {16, 256, 3}},
      {"norm_seconds", norm_seconds, "proved sweep", Kind::sig, {1, 400, 3}, bits(20)},
      {"words_seconds[1]",
       words_seconds[1],
       "proved sweep in 2 words",
       Kind::sig,
       {1, 800, 3},
       bits(66)},
      {"words_seconds[2]",
       words_seconds[2],
       "proved sweep in 3 words",
       Kind::sig,
       {1, 400, 3},
       bits(100)},
      {"words_seconds[3]",
       words_seconds[3],
       "proved sweep in 4 words",
       Kind::sig,
       {1, 200, 3},
       bits(130)},
      {"diagram_seconds", diagram_seconds, "diagrams", Kind::sd, {4, 128, 3}},
      {"flop_seconds", flop_seconds, "fock", Kind::sd, {16, 256, 2}},
      {"ball_seconds(128)", in_balls, "sweep in balls", Kind::sig, {1, 100, 3}},
      {"ball_seconds(128)", in_balls, "diagrams in balls", Kind::sd, {1, 32, 3}},
  }};
  fmt::print("| constant | route | set | fitted |\n|---|---|--:|--:|\n");
  for (const Probe& probe : probes) {
    fmt::print("| `{}` | {} | {:.1e} | {:.1e} |\n", probe.constant, probe.route, probe.value,
               probe.value * slowness(probe));
  }
}

}  // namespace freesig::bench
