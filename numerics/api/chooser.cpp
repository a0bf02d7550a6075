#include "freesig/numerics/api/chooser.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>
#include <utility>

#include "freesig/core/error.hpp"
#include "freesig/core/text.hpp"
#include "freesig/numerics/runtime/tuning.hpp"
#include "freesig/numerics/runtime/wavefront.hpp"

namespace freesig {
namespace {

/// One pair of a problem, as a problem of its own.
struct Single {
  Matrix<double> weight;
  Problem problem;

  Single(const Problem& whole, Pair pair) : problem(whole) {
    problem.pairs = {whole.pairs.xs.subspan(pair.row, 1), whole.pairs.ys.subspan(pair.column, 1)};
    problem.x_sources = whole.x_sources.subspan(pair.row, 1);
    problem.y_sources = whole.y_sources.subspan(pair.column, 1);
    problem.takes_bare_values = false;
    if (whole.output == Output::derivative) {
      weight = {1, 1, whole.pairs.weight(pair)};
      problem.pairs.weights = &weight;
    } else {
      problem.output = Output::values;
    }
  }
  Single(const Single&) = delete;
  Single& operator=(const Single&) = delete;
};

Solution leave_unsolved(const Problem& problem, const Control& /*control*/) {
  return unsolved(problem);
}

/// A pair's result in doubles, whichever form its route gave.
Scaled entry_of(const Solution& part, const PairSet& pairs, Pair pair) {
  if (part.balls.rows() == 0) {
    return {pairs.at(part.values, pair)};
  }
  const Ball& ball = pairs.at(part.balls, pair);
  if (!ball.is_finite()) {
    return {{.rounding = HUGE_VAL}};
  }
  const long exponent = exponent_for(ball);
  return {rounded(ball, exponent), exponent};
}

/// A device or a method that was asked for has the first turn, and only higher precision follows.
bool is_allowed(const Route& route, const Problem& problem, bool is_first_turn) {
  const KernelSpec& spec = *problem.spec;
  if (route.levels == (spec.level ? Levels::whole : Levels::cut)) {
    return false;
  }
  const bool is_asked = spec.method == Method::automatic || route.method == spec.method;
  if (problem.accuracy.is_certified()) {
    return route.rung >= Rung::proved_doubles && (is_asked || spec.method != Method::balls);
  }
  return is_first_turn ? is_asked && route.on_device == (spec.accelerator != nullptr)
                       : !route.on_device && (is_asked || route.rung != Rung::doubles);
}

bool is_narrow(const Ball& ball, long bits) {
  return ball.is_finite() &&
         (ball.accuracy_bits() >= bits ||
          certainly_less_equal(ldexp(ball.radius(), bits), max(1, ball.lower_abs())));
}

void add_block(GramDerivative& whole, const Problem& block, const GramDerivative& part) {
  add_weighted(whole.sum, 1, part.sum);
  whole.sum.route = routes::more_precise(whole.sum.route, part.sum.route);
  whole.error += part.error;
  whole.steepest = std::max(whole.steepest, part.steepest);
  for (std::size_t i = 0; i < part.xs.size(); ++i) {
    add_weighted(whole.xs[block.x_sources[i].place], 1, part.xs[i]);
  }
  for (std::size_t j = 0; j < part.ys.size(); ++j) {
    add_weighted(whole.column(block.y_sources[j].place), 1, part.ys[j]);
  }
}

}  // namespace

bool announce_wait(double seconds, const Control& control, const char* what,
                   const std::function<std::string()>& advice) {
  const double wait = seconds / worker_count(control);
  const bool is_long = control.notice && wait > tuning::seconds_worth_a_notice;
  if (is_long) {
    control.notice(
        fmt::format("{} is predicted to take about {}; {}", what, duration_text(wait), advice()));
  }
  return is_long;
}

Chooser::Chooser(const Problem& problem, const Control& control, routes::List routes)
    : problem_(problem), routes_(routes), blocks_(problem) {
  for (const Problem& block : blocks_.all()) {
    choices_.push_back(choose(block, {}, control.stage(0, 0)));
  }
  // Blocks would repeat the work of a route that embeds paths, and cannot be solved as means.
  const auto embeds = [&](const Choice& choice) { return routes_[choice.route]->embeds_paths; };
  if (choices_.size() > 1 &&
      (problem.output == Output::means || std::ranges::any_of(choices_, embeds))) {
    for (std::size_t k = 0; k < routes_.size(); ++k) {
      if (routes_[k]->embeds_paths && is_allowed(*routes_[k], problem, true)) {
        Offer offer = routes_[k]->price(problem, seconds(), control.stage(0, 0));
        if (offer.seconds < seconds()) {
          choices_ = {{k, std::move(offer)}};
        }
      }
    }
  }
}

Chooser::Choice Chooser::choose(const Problem& problem, Tried tried, const Control& control) const {
  if (problem.pairs.size() == 1 && problem.known({}) != nullptr) {
    return {0, {0, leave_unsolved}};
  }
  Choice best;
  std::string refusal;
  for (std::size_t k = 0; k < routes_.size() && best.offer.seconds > tuning::negligible_seconds;
       ++k) {
    if (!tried[k] && is_allowed(*routes_[k], problem, tried.none())) {
      Offer offer = routes_[k]->price(problem, best.offer.seconds, control);
      if (offer.seconds < best.offer.seconds) {
        best = {k, std::move(offer)};
      } else if (refusal.empty()) {
        refusal = std::move(offer.refusal);
      }
    }
  }
  if (!best.offer.solve) {
    throw LimitError(!refusal.empty()
                         ? refusal
                         : "the result overflows a double, or no method can reach the tolerance on "
                           "paths this large; scale the paths down, or raise the tolerance");
  }
  return best;
}

double Chooser::seconds() const {
  return std::transform_reduce(choices_.begin(), choices_.end(), 0.0, std::plus<>(),
                               [](const Choice& choice) { return choice.offer.seconds; });
}

Method Chooser::method() const {
  const auto method_of = [&](const Choice& choice) { return routes_[choice.route]->method; };
  const Method first = method_of(choices_.front());
  return std::ranges::all_of(choices_, [&](const Choice& c) { return method_of(c) == first; })
             ? first
             : Method::automatic;
}

bool Chooser::announce(const Control& control) const {
  return announce_wait(seconds(), control, "this", [&] { return advice(control); });
}

std::string Chooser::advice(const Control& control) const {
  std::size_t points = 0;
  const auto wait_with = [&](const Rational& factor, Accuracy accuracy) {
    KernelSpec spec = *problem_.spec;
    spec.scale *= factor;
    const auto prepare = [&](std::span<const Source> sources) {
      std::vector<Steps> steps;
      for (const Source& source : sources) {
        points += steps.emplace_back(*source.path, spec, problem_.merging()).size();
      }
      return steps;
    };
    const std::vector<Steps> xs = prepare(problem_.x_sources);
    const std::vector<Steps> ys = prepare(problem_.y_sources);
    Problem other = problem_;
    other.spec = &spec;
    other.pairs.xs = xs;
    other.pairs.ys = ys;
    other.accuracy = accuracy;
    try {
      return Chooser(other, control, routes_).seconds() / worker_count(control);
    } catch (const LimitError&) {
      return HUGE_VAL;
    }
  };
  const double wait = seconds() / worker_count(control);
  std::string text;
  // Pricing takes time too, so very long paths get fewer tries.
  for (const int divisor : {2, 5, 10, 100}) {
    const double shorter = wait_with(Rational(1, divisor), problem_.accuracy);
    if (shorter < wait / 1.5) {
      text = fmt::format("with a scale of {:.3g} it would take about {}",
                         (problem_.spec->scale / divisor).to_double(), duration_text(shorter));
    }
    if (shorter <= tuning::seconds_worth_a_notice || points > 500'000) {
      break;
    }
  }
  if (problem_.accuracy.is_certified()) {
    return text + (text.empty() ? "" : ", and ") + "fewer digits would shorten it";
  }
  const double looser = problem_.accuracy.tolerance < 1e-7 ? 1e-6 : 1e-3;
  if (const double shorter = wait_with(1, Accuracy::promised(looser)); shorter < wait / 1.5) {
    text += fmt::format("{}with a tolerance of {:.0e} it would take about {}",
                        text.empty() ? "" : ", and ", looser, duration_text(shorter));
  }
  return text.empty() ? "a smaller scale or a looser tolerance would not help much, but fewer "
                        "points or paths would"
                      : text;
}

void Chooser::collect(const Problem& block, Solution part, std::size_t route, Tried tried,
                      Solution& whole, std::vector<Open>& open) const {
  tried.set(route);
  const char* const name = routes_[route]->name;
  const bool is_whole = block.pairs.size() == problem_.pairs.size();
  if (problem_.output == Output::derivative) {
    for (const Pair pair : part.left_out) {
      open.push_back({place_of(block, pair), tried, part.has_overflowed});
    }
    part.derivative.sum.route = name;
    if (is_whole && whole.derivative.xs.empty() && block.pairs.shape == problem_.pairs.shape) {
      whole.derivative = std::move(part.derivative);
      return;
    }
    if (whole.derivative.xs.empty()) {
      whole.derivative = GramDerivative(problem_.pairs);
    }
    add_block(whole.derivative, block, part.derivative);
    return;
  }
  const bool is_reused = is_whole && part.values.rows() > 0 && !problem_.accuracy.is_certified();
  if (whole.values.rows() == 0 && !is_reused) {
    whole.values = problem_.pairs.table<Estimate>();
    whole.balls = problem_.accuracy.is_certified() ? problem_.pairs.table<Ball>() : Matrix<Ball>();
  }
  Matrix<Estimate>& values = is_reused ? part.values : whole.values;
  for (std::size_t k = 0; k < block.pairs.size(); ++k) {
    cancellation_point();
    const Pair pair = block.pairs[k];
    const Pair place = place_of(block, pair);
    const Scaled* known = block.known(pair);
    if (problem_.accuracy.is_certified()) {
      if (part.balls.rows() > 0 &&
          is_narrow(block.pairs.at(part.balls, pair), block.accuracy.bits())) {
        problem_.pairs.put(whole.balls, place, block.pairs.at(part.balls, pair));
        problem_.pairs.put(values, place, {.route = name});
      } else if (known == nullptr) {
        open.push_back({place, tried});
      }
      continue;
    }
    Scaled entry = entry_of(part, block.pairs, pair);
    entry.kernel.route = name;
    // A step too short for a double is lost before a route sees it, so no result is quite exact.
    entry.kernel.rounding = std::max(entry.kernel.rounding, unit_roundoff);
    if (!block.accepts(pair, entry.kernel, entry.exponent)) {
      if (known == nullptr) {
        open.push_back({place, tried, std::isinf(entry.kernel.value)});
        continue;
      }
      entry = *known;
    }
    if (entry.exponent != 0 && problem_.takes_exponents) {
      if (whole.exponents.rows() == 0) {
        whole.exponents = problem_.pairs.table<long>();
      }
      problem_.pairs.put(whole.exponents, place, entry.exponent);
    } else if (entry.exponent != 0) {
      entry.kernel = shifted(entry.kernel, entry.exponent);
      require_finite(entry.kernel);
    }
    problem_.pairs.put(values, place, entry.kernel);
  }
  if (is_reused) {
    whole.values = std::move(part.values);
  }
}

void Chooser::climb(std::vector<Open> open, Solution& whole, const Control& control) const {
  for (bool is_announced = false; !open.empty();) {
    const Control alone = open.size() == 1 ? control : Control{1};
    // All are priced first, so that a refusal or a long wait is known at once.
    std::vector<double> prices(open.size());
    parallel_for(open.size(), {control.threads}, [&](std::size_t k, unsigned /*worker*/) {
      prices[k] = choose(Single(problem_, open[k].pair).problem, open[k].tried, {1}).offer.seconds;
      if (open[k].has_overflowed && !problem_.takes_exponents &&
          prices[k] > tuning::most_seconds_after_overflow) {
        throw LimitError(
            "the signature kernel of these paths overflows a double on the way; scale the paths "
            "down, or ask for certified digits");
      }
    });
    if (!is_announced) {
      is_announced = announce_wait(
          std::reduce(prices.begin(), prices.end()), control, "solving again in higher precision",
          [&] {
            return fmt::format(
                "doubles are not accurate enough for {} of these kernels, and a smaller "
                "scale or a looser tolerance would leave fewer",
                open.size());
          });
    }
    std::vector<Open> still_open;
    Wavefront turns(open.size());
    turns.run(control, [&](std::size_t k, unsigned /*worker*/) {
      const Single single(problem_, open[k].pair);
      const Choice choice = choose(single.problem, open[k].tried, {1});
      Solution part = choice.offer.solve(single.problem, alone);
      if (turns.await(k, 1)) {
        collect(single.problem, std::move(part), choice.route, open[k].tried, whole, still_open);
        turns.publish(k, 1);
      }
    });
    open = std::move(still_open);
  }
}

void Chooser::solve_block(const Problem& block, const Choice& choice, Tried tried, Solution& whole,
                          const Control& control) const {
  Solution part = choice.offer.solve(block, control);
  if (part.has_given_up && block.pairs.size() > 1) {
    tried.set(choice.route);
    for (const Problem& again : &block == &problem_ ? blocks_.all() : std::span(&block, 1)) {
      const Choice next = choose(again, tried, control.stage(0, 0));
      announce_wait(next.offer.seconds, control, "solving by another method",
                    [] { return "a smaller scale or a looser tolerance would shorten it"; });
      solve_block(again, next, tried, whole, control);
    }
  } else if (part.are_means || part.bare_values.rows() > 0) {
    whole = std::move(part);
    std::for_each_n(whole.values.data(), whole.values.entries().size(),
                    [&](Estimate& entry) { entry.route = routes_[choice.route]->name; });
  } else {
    std::vector<Open> open;
    collect(block, std::move(part), choice.route, tried, whole, open);
    climb(std::move(open), whole, control);
  }
}

Solution Chooser::solve(const Control& control) const {
  const double total = seconds();
  constexpr std::size_t pairs_worth_a_trial = 20;
  if (total > tuning::seconds_worth_a_trial && problem_.pairs.size() >= pairs_worth_a_trial &&
      !is_normalized(problem_.spec->kind) && !blocks_.are_small()) {
    Solution discarded;
    climb({{blocks_.largest(), {}}}, discarded,
          {control.threads, [&](double) { control.report(0); }});
  }
  Solution whole;
  double done = 0;
  for (std::size_t k = 0; k < choices_.size(); ++k) {
    const double from = std::exchange(done, done + choices_[k].offer.seconds);
    solve_block(choices_.size() == 1 ? problem_ : blocks_.all()[k], choices_[k], {}, whole,
                total > 0 ? control.stage(from / total, done / total) : control);
  }
  control.report(1);
  return whole;
}

}  // namespace freesig
