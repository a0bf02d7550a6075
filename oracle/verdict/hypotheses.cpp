#include "freesig/oracle/verdict/hypotheses.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <utility>

#include "freesig/numerics/geometry/steps.hpp"
#include "freesig/numerics/kernel.hpp"
#include "freesig/numerics/schemes.hpp"
#include "freesig/numerics/statistics.hpp"
#include "freesig/numerics/symbolic.hpp"
#include "freesig/oracle/cases/shapes.hpp"
#include "freesig/oracle/serve.hpp"
#include "freesig/proofs_check/printed_schemes.hpp"

namespace freesig::oracle {
namespace {

using PathChange = std::function<Points(const Points&)>;

constexpr int deepest_level = 24;
constexpr std::size_t most_points_for_levels = 6;
constexpr int finest_refinement = 4;
constexpr double longest_worth_solving = 100;

using proofs::PrintedScheme;
constexpr std::array<std::pair<PrintedScheme, std::string_view>, 5> printed_names{
    {{PrintedScheme::left_point, "the literal left-point sum of section 4.1"},
     {PrintedScheme::with_diagonal, "eq 45 with its sum running one index too far"},
     {PrintedScheme::eq45, "eq 45 as printed"},
     {PrintedScheme::before_eq45, "the line before eq 45 as printed"},
     {PrintedScheme::eq47,
      "eq 47 as printed, which lacks a factor K(t_k, t_j) and so has the wrong limit"}}};

Prediction true_answer(const Request& request) {
  // Some faults turn a distance from the origin into a step, which would take long to solve.
  if (variation(request.x()) + variation(request.y()) > longest_worth_solving) {
    return {};
  }
  return nearest_doubles(own_reply(request, default_tolerance, {.threads = 1}).values);
}

// The steps of x, then those of y backwards, as one path.
Points joined_path(const Request& request) {
  return continued(request.x(), backwards(request.y()));
}

// The sum of the series up to a level, with or without its factors i^m.
Prediction partial_sum(Symptom& symptom, int level, bool undo_signs) {
  const Request& request = symptom.request;
  if (request.x().rows() + request.y().rows() > most_points_for_levels) {
    return {};
  }
  if (symptom.levels.empty()) {
    for (const Rational& term :
         level_terms(Path(request.x()), Path(request.y()), request.spec, deepest_level)) {
      symptom.levels.push_back(term.to_double());
    }
  }
  double sum = 0;
  for (int m = 0; m <= level; ++m) {
    sum += (undo_signs && m % 4 == 2 ? -1 : 1) * symptom.levels.at(static_cast<std::size_t>(m));
  }
  return {sum};
}

double printed_value(proofs::PrintedScheme scheme, const Request& request, int refinement) {
  const Path path(refined(joined_path(request), std::size_t{1} << refinement));
  const Steps steps(path, {}, Merging::none);
  return proofs::printed_scheme_value(scheme, inner_products(steps, steps));
}

std::string grid_name(int refinement) {
  return refinement == 0 ? "on the input's own steps"
                         : fmt::format("with each step cut in {}", 1 << refinement);
}

class Suspects {
 public:
  explicit Suspects(const Request& example) : example_(example) {}

  std::vector<Hypothesis> build() && {
    if (example_.is_row()) {
      list_ = row_hypotheses(example_);
    }
    outputs();
    if (example_.spec.level && !example_.is_row()) {
      cuts();
    }
    if (example_.quantity == Quantity::scheme) {
      other_schemes();
    }
    conventions();
    if (example_.is_batch() || example_.quantity == Quantity::gradient) {
      batches();
    } else if (example_.quantity == Quantity::prefixes) {
      grids();
    } else {
      if (!example_.is_row()) {
        second_path();
      }
      inputs();
    }
    if (example_.is_plain()) {
      series();
    }
    if (example_.is_plain() && example_.spec.kind == Kind::sd) {
      schemes();
    }
    return std::move(list_);
  }

 private:
  void add(std::string cause, std::function<Prediction(Symptom&)> predict) {
    list_.push_back({std::move(cause), std::move(predict)});
  }

  void of_value(std::string cause, const std::function<double(double)>& change) {
    list_.push_back(of_each_value(std::move(cause), change));
  }

  void of_request(std::string cause, const std::function<void(Request&)>& change) {
    list_.push_back(of_other_request(std::move(cause), change));
  }

  void of_y(std::string cause, const PathChange& change) {
    of_request(std::move(cause), [=](Request& request) { request.ys = {change(request.y())}; });
  }

  void of_paths(std::string cause, const PathChange& change) {
    of_request(std::move(cause), [=](Request& request) { request.change_paths(change); });
  }

  void outputs() {
    of_value("the absolute value is returned", [](double k) { return std::abs(k); });
    of_value("the sign is flipped", std::negate<>());
    of_value("negative values are clipped to 0", [](double k) { return std::max(k, 0.0); });
    of_value("values are clipped to [0, 1]", [](double k) { return std::clamp(k, 0.0, 1.0); });
    of_value("level 0 is left out, giving K - 1", [](double k) { return k - 1; });
    of_value("the squared distance 2 - 2K is returned", [](double k) { return 2 - 2 * k; });
    of_value("the wrong answers are all 1", [](double) { return 1; });
    of_value("the wrong answers are all 0", [](double) { return 0; });
    for (int places = 1; places <= 12; ++places) {
      of_value(fmt::format("the value is rounded to {} decimal places", places),
               [unit = std::pow(10.0, places)](double k) { return std::round(k * unit) / unit; });
    }
  }

  void conventions() {
    const KernelSpec& spec = example_.spec;
    const Kind other = spec.kind == Kind::sd ? Kind::sig : Kind::sd;
    if (!example_.is_row()) {
      of_request(fmt::format("it computes the other kernel: try --kind {}", to_string(other)),
                 [=](Request& request) { request.spec.kind = other; });
    }
    of_request(spec.add_time ? "no time channel is added" : "a time channel is added",
               [](Request& request) { request.spec.add_time = !request.spec.add_time; });
    of_request(
        spec.lead_lag ? "the lead-lag transform is left out" : "the lead-lag transform is applied",
        [](Request& request) { request.spec.lead_lag = !request.spec.lead_lag; });
    if (spec.add_time) {
      of_request("time runs over 0, 1, 2, ... and not from 0 to 1", [](Request& request) {
        request.spec.add_time = false;
        request.change_paths([](const Points& path) {
          return tabulated(path.rows(), path.columns() + 1, [&](auto i, auto c) {
            return c < path.columns() ? path(i, c) : static_cast<double>(i);
          });
        });
      });
    }
    if (spec.rbf_sigma) {
      of_paths("each path is moved to start at the origin before the lift", from_origin);
    }
    if (spec.lift) {
      other_lifts();
    } else if (spec.rbf_sigma) {
      widths();
    } else if (!example_.is_row()) {
      const auto lift = [&](std::string_view formula, double sigma) {
        of_request(
            fmt::format("the static kernel is the RBF {}, not the linear one", formula),
            [=](Request& request) { request.spec.rbf_sigma = Rational::from_double(sigma); });
      };
      lift("exp(-r^2 / 2)", 1);
      lift("exp(-r^2)", std::sqrt(0.5));
    }
    scales();
  }

  void scales() {
    const auto rescale = [&](std::string cause, const std::function<double(double)>& change) {
      of_request(std::move(cause), [=](Request& request) {
        request.spec.scale = Rational::from_double(change(request.spec.scale.to_double()));
      });
    };
    if (example_.spec.scale != 1) {
      rescale("the scale is ignored", [](double) { return 1; });
      rescale("the scale multiplies inner products, not coordinates",
              [](double s) { return std::sqrt(s); });
      rescale("the scale is applied twice", [](double s) { return s * s; });
      rescale("the scale divides the coordinates", [](double s) { return 1 / s; });
    }
    for (const double factor : {0.25, 0.5, 2.0, 4.0}) {
      rescale(fmt::format("another scale convention: inner products are multiplied by {}", factor),
              [=](double s) { return s * std::sqrt(factor); });
    }
    of_request("another scale convention: inner products are divided by the number of channels",
               [](Request& request) {
                 const auto channels = static_cast<double>(request.x().columns());
                 request.spec.scale /= Rational::from_double(std::sqrt(channels));
               });
  }

  // The width w is the number in the request: sigma, or the denominator 2 sigma^2.
  void widths() {
    of_request("the RBF lift is left out",
               [](Request& request) { request.spec.rbf_sigma.reset(); });
    const auto denominator = [&](std::string_view formula, double (*of_width)(double)) {
      of_request(fmt::format("another RBF convention: the width w is used as {}", formula),
                 [=](Request& request) {
                   const double sigma = request.spec.rbf_sigma.value().to_double();
                   const double width = request.rbf_as_denominator ? 2 * sigma * sigma : sigma;
                   request.spec.rbf_sigma = Rational::from_double(std::sqrt(of_width(width) / 2));
                 });
    };
    denominator("exp(-r^2 / w)", [](double w) { return w; });
    denominator("exp(-r^2 / (2 w^2))", [](double w) { return 2 * w * w; });
    denominator("exp(-r^2 / w^2)", [](double w) { return w * w; });
    denominator("exp(-r^2 / (2 w))", [](double w) { return 2 * w; });
    denominator("exp(-w r^2)", [](double w) { return 1 / w; });
    for (const std::size_t pieces : {2, 4, 16}) {
      of_paths("another RBF convention: the steps are subdivided before the lift",
               [=](const Points& path) { return refined(path, pieces); });
    }
  }

  void other_lifts() {
    of_request("the lift is left out", [](Request& request) {
      request.choose_lift("rbf");
      request.spec.rbf_sigma.reset();
    });
    for (const std::string name : {"rbf", "matern12", "matern32", "matern52", "rq", "rq2"}) {
      of_request(fmt::format("the lift is {}, not {}", name, example_.lift_name),
                 [=](Request& request) { request.choose_lift(name); });
    }
    const auto width = [&](std::string_view fault, const std::function<double(double)>& change) {
      of_request(fmt::format("another convention for the lift: {}", fault), [=](Request& request) {
        request.spec.rbf_sigma = Rational::from_double(change(request.spec.rbf_sigma->to_double()));
      });
    };
    for (const int factor : {2, 3, 5}) {
      width(fmt::format("r / sigma is too small by sqrt({})", factor),
            [=](double sigma) { return sigma * std::sqrt(factor); });
      width(fmt::format("r / sigma is too large by sqrt({})", factor),
            [=](double sigma) { return sigma / std::sqrt(factor); });
    }
    width("sigma multiplies the distance", [](double sigma) { return 1 / sigma; });
    width("sigma is taken for its square", [](double sigma) { return std::sqrt(sigma); });
    width("sigma is ignored", [](double) { return 1; });
    for (const std::size_t pieces : {2, 4, 16}) {
      of_paths("another convention for the lift: the steps are subdivided before it",
               [=](const Points& path) { return refined(path, pieces); });
    }
  }

  void cuts() {
    of_request("the level is ignored", [](Request& request) { request.spec.level.reset(); });
    const auto cut = [&](std::string cause, int (*change)(int)) {
      of_request(std::move(cause),
                 [=](Request& request) { request.spec.level = change(*request.spec.level); });
    };
    cut("the sum stops one level early", [](int level) { return level - 1; });
    cut("the sum runs one level too far", [](int level) { return level + 1; });
    cut("the level counts pairs of letters, so the sum runs twice as far",
        [](int level) { return 2 * level; });
    if (example_.quantity != Quantity::kernel || example_.spec.kind != Kind::sig) {
      return;
    }
    const auto of_sums = [&](std::string cause, SumOrder order) {
      add(std::move(cause), [=](Symptom& symptom) -> Prediction {
        const Request& request = symptom.request;
        const auto sums = [&](const Points& path) {
          return iterated_sums_signature(Path(path).exact_increments(), *request.spec.level, order);
        };
        const std::vector<Rational> terms =
            level_inner_products(sums(request.x()), sums(request.y()));
        return {std::reduce(terms.begin(), terms.end()).to_double()};
      });
    };
    of_sums(
        "iterated sums stand for the integrals, as no step is used twice: judge it with --order 1",
        SumOrder::strict);
    of_sums("a factorial is missing: a step that is used m times needs 1/m!", SumOrder::weak);
  }

  void other_schemes() {
    for (const Scheme scheme : {Scheme::explicit_left, Scheme::implicit_right, Scheme::trapezoid}) {
      of_request(fmt::format("it computes the {} scheme", symbolic::to_string(scheme)),
                 [=](Request& request) { request.scheme = scheme; });
    }
    of_request("it computes the kernel itself",
               [](Request& request) { request.quantity = Quantity::kernel; });
    of_request("the refinement is ignored", [](Request& request) { request.refinement = 0; });
    of_request("the steps are cut once too often", [](Request& request) { ++request.refinement; });
    for (const auto& [scheme, name] : printed_names) {
      add(std::string(name), [scheme = scheme](Symptom& symptom) -> Prediction {
        return {printed_value(scheme, symptom.request, symptom.request.refinement)};
      });
    }
  }

  void grids() {
    using Entry = std::function<double(const Points& grid, std::size_t i, std::size_t j)>;
    const auto regrid = [&](std::string cause, std::size_t lost, const Entry& entry) {
      add(std::move(cause), [=](Symptom& symptom) {
        Points grid(symptom.request.x().rows(), symptom.request.y().rows());
        std::ranges::copy(symptom.expected, grid.data());
        const Points wrong = tabulated(grid.rows() - lost, grid.columns() - lost,
                                       [&](auto i, auto j) { return entry(grid, i, j); });
        return Prediction(wrong.entries().begin(), wrong.entries().end());
      });
    };
    of_request("the grid is transposed",
               [](Request& request) { std::swap(request.xs, request.ys); });
    regrid("the first row and column are left out", 1,
           [](const Points& grid, auto i, auto j) { return grid(i + 1, j + 1); });
    regrid("the first row and column are 1, and not the kernels of the other path's prefixes", 0,
           [](const Points& grid, auto i, auto j) { return i == 0 || j == 0 ? 1 : grid(i, j); });
    regrid("the grid is shifted: entry (i, j) stops at points i - 1 and j - 1", 0,
           [](const Points& grid, auto i, auto j) {
             return grid(i - (i > 0 ? 1 : 0), j - (j > 0 ? 1 : 0));
           });
    of_paths("the grid runs from the paths' ends", backwards);
  }

  void second_path() {
    if (example_.spec.kind == Kind::sd) {
      of_y("the second path is not reversed: its steps are appended as they are", backwards);
      of_y("the second path is not reversed: its steps are negated, but kept in order",
           [](const Points& y) { return scaled(backwards(y), -1); });
      of_y("the second path's steps are reversed in order, but not negated",
           [](const Points& y) { return scaled(y, -1); });
      of_y("the second path is ignored", [](const Points& y) { return slice(y, 0, 1); });
      of_request("the points are concatenated, which adds a step between the two paths' ends",
                 [](Request& request) {
                   request.xs = {stacked(request.x(), backwards(request.y()))};
                   request.ys = {slice(request.y(), 0, 1)};
                 });
    } else {
      of_y("the second path is run backwards", backwards);
      of_y("the inner products have the wrong sign", [](const Points& y) { return scaled(y, -1); });
      add("the kernel is normalised by sqrt(K(x,x) K(y,y))", [](Symptom& symptom) -> Prediction {
        const auto own = [&](const Points& path) {
          return kernel(Path(path), Path(path), symptom.request.spec).value;
        };
        return {symptom.expected[0] /
                std::sqrt(own(symptom.request.x()) * own(symptom.request.y()))};
      });
    }
    of_request("x is used for both paths", [](Request& request) { request.ys = request.xs; });
  }

  void inputs() {
    const auto shorter = [](const Points& path) {
      return std::max<std::size_t>(path.rows() - 1, 1);
    };
    const auto drop_last = [=](const Points& path) { return slice(path, 0, shorter(path)); };
    of_paths("the last point of each path is dropped", drop_last);
    of_y("the last point of y is dropped", drop_last);
    of_request("the last point of x is dropped",
               [=](Request& request) { request.xs = {drop_last(request.x())}; });
    of_paths("the first point of each path is dropped", [=](const Points& path) {
      return slice(path, path.rows() - shorter(path), path.rows());
    });
    of_request("both paths are cut to the shorter one's length", [](Request& request) {
      const std::size_t points = std::min(request.x().rows(), request.y().rows());
      request.xs = {slice(request.x(), 0, points)};
      request.ys = {slice(request.y(), 0, points)};
    });
    of_paths("only the end points are used", [](const Points& path) {
      return stacked(slice(path, 0, 1), slice(path, path.rows() - 1, path.rows()));
    });
    of_paths("the origin is prepended as a base point",
             [](const Points& path) { return stacked(Points(1, path.columns()), path); });
    of_paths("points are taken for increments", [](const Points& path) {
      Points sums = stacked(Points(1, path.columns()), path);
      for (std::size_t i = 1; i < sums.rows(); ++i) {
        std::ranges::transform(sums.row(i - 1), sums.row(i), sums.row(i).begin(), std::plus<>());
      }
      return sums;
    });
    for (const std::size_t kept : {1, 2, 3, 4, 8, 16, 32, 64}) {
      of_paths(
          fmt::format("channels after the first {} are ignored", kept),
          [=](const Points& path) { return with_channels(path, std::min(kept, path.columns())); });
    }
    of_paths("the coordinates are rounded to float32", [](const Points& path) {
      return mapped(path, [](double coordinate) { return static_cast<float>(coordinate); });
    });
  }

  void batches() {
    if (example_.quantity == Quantity::gram) {
      of_request("the Gram matrix is transposed",
                 [](Request& request) { std::swap(request.xs, request.ys); });
    } else if (example_.quantity == Quantity::mmd) {
      add("the biased estimator is used, which includes each K(x,x)",
          [](Symptom& symptom) -> Prediction {
            const Request& request = symptom.request;
            return {mmd2(std::vector<Path>(request.xs.begin(), request.xs.end()),
                         std::vector<Path>(request.ys.begin(), request.ys.end()), request.spec,
                         {.estimator = Estimator::biased})
                        .value};
          });
      of_value("the MMD is returned, not its square",
               [](double square) { return std::sqrt(std::max(square, 0.0)); });
    } else {
      of_value("the derivative is doubled", [](double slope) { return 2 * slope; });
      of_value("the derivative is halved", [](double slope) { return slope / 2; });
    }
  }

  void series() {
    const bool is_sd = example_.spec.kind == Kind::sd;
    for (int level = is_sd ? 2 : 1; level < deepest_level; level += is_sd ? 2 : 1) {
      add(fmt::format("the series is truncated at level {}", level),
          [=](Symptom& symptom) { return partial_sum(symptom, level, false); });
    }
    if (is_sd) {
      add("eq 6's sign as printed: every level is added, where level m needs i^m as in eq 38",
          [](Symptom& symptom) { return partial_sum(symptom, deepest_level, true); });
    }
  }

  void schemes() {
    for (int r = 0; r <= finest_refinement; ++r) {
      const auto corrected = [&](Scheme scheme, std::string_view name) {
        of_request(
            fmt::format("the paper's {} scheme {}: judge it with --order", name, grid_name(r)),
            [=](Request& request) {
              request.quantity = Quantity::scheme;
              request.scheme = scheme;
              request.refinement = r;
            });
      };
      corrected(Scheme::explicit_left, "explicit, first-order");
      corrected(Scheme::implicit_right, "implicit, first-order");
      corrected(Scheme::trapezoid, "trapezoid, second-order");
      for (const auto& [scheme, name] : printed_names) {
        add(fmt::format("{}, {}", name, grid_name(r)),
            [scheme = scheme, r](Symptom& symptom) -> Prediction {
              return {printed_value(scheme, symptom.request, r)};
            });
      }
    }
    add(std::string(printed_names.back().second), [](Symptom& symptom) -> Prediction {
      return {2 * printed_value(PrintedScheme::eq47, symptom.request, 6) -
              printed_value(PrintedScheme::eq47, symptom.request, 5)};
    });
  }

  const Request& example_;
  std::vector<Hypothesis> list_;
};

}  // namespace

Hypothesis of_each_value(std::string cause, const std::function<double(double)>& change) {
  return {std::move(cause),
          [=](Symptom& symptom) {
            Prediction changed(symptom.expected.size());
            std::ranges::transform(symptom.expected, changed.begin(), change);
            return changed;
          },
          true};
}

Hypothesis of_other_request(std::string cause, const std::function<void(Request&)>& change) {
  return {std::move(cause), [=](Symptom& symptom) {
            Request request = symptom.request;
            change(request);
            return true_answer(request);
          }};
}

std::vector<Hypothesis> hypotheses(const Request& example) { return Suspects(example).build(); }

}  // namespace freesig::oracle
