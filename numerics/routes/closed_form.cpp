// Paths that are single lines, as every path in one channel is once its steps are merged. Let
// F_n(g) be the sum of g^k / (k! (k + n)!), so that F_n' = F_{n+1}. The signature kernel of two
// lines is F_0(<x, y>), and the Schwinger-Dyson kernel of parallel ones is F_1(-|x - y|^2).
#include <algorithm>
#include <boost/math/special_functions/bessel.hpp>
#include <cmath>
#include <utility>
#include <vector>

#include "freesig/numerics/problem/route.hpp"
#include "freesig/numerics/runtime/tuning.hpp"

namespace freesig::routes {
namespace {

using QuietDoubles = boost::math::policies::policy<
    boost::math::policies::promote_double<false>,
    boost::math::policies::overflow_error<boost::math::policies::ignore_error>>;

double line_series(int n, double g) {
  if (std::abs(g) < 1e-9) {
    return (1 + g / (n + 1)) / std::max(n, 1);
  }
  const double root = std::sqrt(std::abs(g));
  return (g > 0 ? boost::math::cyl_bessel_i(n, 2 * root, QuietDoubles())
                : boost::math::cyl_bessel_j(n, 2 * root, QuietDoubles())) /
         std::pow(root, n);
}

/// To this many bits of max(1, its value).
Ball line_series(int n, const Rational& g, long accuracy = 64) {
  if (g.is_zero()) {
    return Ball(1) / std::max(n, 1);
  }
  for (long bits = accuracy + 64;; bits *= 2) {
    const Precision precision(bits);
    const Ball root = sqrt(Ball(abs(g)));
    Ball value = (g.sign() > 0 ? bessel_i(n, 2 * root) : bessel_j(n, 2 * root)) / pow(root, n);
    if (value.is_finite() && value.accuracy_bits() >= accuracy) {
      return value;
    }
  }
}

template <class T>
std::vector<T> line_of(const Matrix<T>& increments) {
  std::vector<T> line(increments.columns());
  std::ranges::copy(increments.entries(), line.begin());
  return line;
}

/// The order and the argument of F for two lines.
template <class T>
struct Lines {
  bool are_multiplied;
  const std::vector<T>& x;
  const std::vector<T>& y;

  [[nodiscard]] int order() const { return are_multiplied ? 0 : 1; }
  [[nodiscard]] T argument() const {
    T g = 0;
    for (std::size_t c = 0; c < x.size(); ++c) {
      g += are_multiplied ? x[c] * y[c] : (x[c] - y[c]) * (y[c] - x[c]);
    }
    return g;
  }
  /// Each step of x gets the whole line's derivative, which is convert(that of the argument).
  template <class Convert>
  [[nodiscard]] Matrix<double> by_x(const Steps& steps, const Convert& convert) const {
    Matrix<double> result(steps.size(), x.size());
    for (std::size_t c = 0; c < x.size(); ++c) {
      const double slope = convert(are_multiplied ? y[c] : 2 * (y[c] - x[c]));
      for (std::size_t i = 0; i < steps.size(); ++i) {
        result(i, c) = slope;
      }
    }
    return result;
  }
  [[nodiscard]] Lines swapped() const { return {are_multiplied, y, x}; }
};

bool multiplies_lines(Kind kind) {
  switch (kind) {
    case Kind::sd:
      return false;
    case Kind::sig:
      return true;
  }
  return false;
}

/// The kernel, and the error of its derivative. The argument's own rounding is the larger part.
std::pair<Estimate, double> line_kernel(const Lines<double>& lines) {
  const double g = lines.argument();
  double sizes = 0;
  double terms = 0;
  for (std::size_t c = 0; c < lines.x.size(); ++c) {
    const double size = std::abs(lines.x[c]) + std::abs(lines.y[c]);
    sizes += size;
    terms += lines.are_multiplied
                 ? std::abs(lines.x[c] * lines.y[c])
                 : size * (std::abs(lines.x[c] - lines.y[c]) + 4 * unit_roundoff * size);
  }
  const double root = std::max(1.0, std::sqrt(std::abs(g)));
  const double relative =
      unit_roundoff * (16 + (static_cast<double>(lines.x.size()) + 12) * terms / root);
  const double value = line_series(lines.order(), g);
  const double envelope = g > 0 ? value : 1 / (std::sqrt(root) * std::pow(root, lines.order()));
  const double error = relative < 1e-3 ? envelope * relative : HUGE_VAL;
  return {{.value = value, .rounding = error}, 2 * error * std::max(1.0, sizes) / root};
}

Solution solve_lines(const Problem& problem, const Control& control) {
  const auto lines_of = [&](std::span<const Steps> paths, std::span<const Source> sources) {
    std::vector<std::vector<double>> lines;
    for (std::size_t k = 0; k < paths.size(); ++k) {
      lines.push_back(line_of(paths[k].size() <= 1
                                  ? paths[k].increments()
                                  : Steps(*sources[k].path, *problem.spec).increments()));
    }
    return lines;
  };
  const PairSet& pairs = problem.pairs;
  const auto xs = lines_of(pairs.xs, problem.x_sources);
  const auto ys = lines_of(pairs.ys, problem.y_sources);
  const bool multiplies = multiplies_lines(problem.spec->kind);
  if (problem.output == Output::derivative) {
    return differentiate_each(problem, {1, control.progress}, [&](Pair pair, const Control&) {
      const Lines<double> lines{multiplies, xs[pair.row], ys[pair.column]};
      const auto times_slope = [slope = line_series(lines.order() + 1, lines.argument())](
                                   double factor) { return slope * factor; };
      const auto [kernel, error] = line_kernel(lines);
      return PairDerivative{kernel, lines.by_x(pairs.xs[pair.row], times_slope),
                            lines.swapped().by_x(pairs.ys[pair.column], times_slope), error};
    });
  }
  constexpr std::size_t run = 4096;
  Solution solution{.values = pairs.table<Estimate>()};
  parallel_for(pairs.size() / run + 1, control, [&](std::size_t index, unsigned /*worker*/) {
    for (std::size_t k = index * run; k < std::min((index + 1) * run, pairs.size()); ++k) {
      const Pair pair = pairs[k];
      pairs.put(solution.values, pair,
                line_kernel({multiplies, xs[pair.row], ys[pair.column]}).first);
    }
  });
  return solution;
}

Solution enclose_lines(const Problem& problem, const Control& control) {
  const auto exact_line = [&](const Source& source) {
    return line_of(ExactSteps(*source.path, *problem.spec).increments());
  };
  const auto with_lines = [&](Pair pair, const auto& use) {
    return use(Lines<Rational>{multiplies_lines(problem.spec->kind),
                               exact_line(problem.x_sources[pair.row]),
                               exact_line(problem.y_sources[pair.column])});
  };
  if (problem.output != Output::derivative) {
    return enclose_each(problem, control, [&](Pair pair, const Control&) {
      return with_lines(pair, [&](const auto& lines) {
        return line_series(lines.order(), lines.argument(), std::max(64L, problem.accuracy.bits()));
      });
    });
  }
  return differentiate_each(problem, control, [&](Pair pair, const Control&) {
    return with_lines(pair, [&](const Lines<Rational>& lines) {
      const Ball kernel = line_series(lines.order(), lines.argument());
      const Ball slope = line_series(lines.order() + 1, lines.argument());
      const long exponent = std::max(exponent_for(kernel), problem.shift(pair));
      double error = 0;
      const auto times_slope = [&](const Rational& factor) {
        const Estimate product = rounded(slope * Ball(factor), exponent);
        error = std::max(error, product.error());
        return product.value;
      };
      Matrix<double> by_x = lines.by_x(problem.pairs.xs[pair.row], times_slope);
      Matrix<double> by_y = lines.swapped().by_x(problem.pairs.ys[pair.column], times_slope);
      return PairDerivative{rounded(kernel, exponent), std::move(by_x), std::move(by_y), error,
                            exponent};
    });
  });
}

bool has_closed_form(const Problem& problem) {
  const auto within = [](std::span<const Steps> paths, std::size_t steps) {
    return std::ranges::all_of(paths, [&](const Steps& path) { return path.size() <= steps; });
  };
  const auto [xs, ys, shape, weights] = problem.pairs;
  if (!xs.front().is_linear() || xs.front().channels() == 1) {
    return xs.front().is_linear();
  }
  return within(xs, 1) && within(ys, multiplies_lines(problem.spec->kind) ? 1 : 0);
}

Offer price_lines(const Problem& problem, double /*budget*/, const Control& /*control*/) {
  const auto pairs = static_cast<double>(problem.pairs.size());
  return has_closed_form(problem) ? Offer{pairs * tuning::line_seconds, solve_lines} : Offer{};
}

Offer price_lines_in_balls(const Problem& problem, double /*budget*/, const Control& /*control*/) {
  const auto pairs = static_cast<double>(problem.pairs.size());
  return has_closed_form(problem) ? Offer{pairs * tuning::ball_line_seconds, enclose_lines}
                                  : Offer{};
}

}  // namespace

extern const Route closed_form{"closed form", price_lines};
extern const Route closed_form_in_balls{"closed form in balls", price_lines_in_balls, Rung::balls};

}  // namespace freesig::routes
