#pragma once

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>
#include <vector>

#include "freesig/combinatorics/lyndon.hpp"
#include "freesig/core/error.hpp"
#include "freesig/numerics/geometry/steps.hpp"
#include "freesig/numerics/kernel.hpp"
#include "freesig/numerics/schemes.hpp"
#include "freesig/tests/oracle/implementations.hpp"

// Correct solvers of every request, as others would write them. An order of 0 stands for a solver
// whose only error is rounding.
namespace freesig::oracle {

template <class T>
struct RowSolver {
  using Levels = std::vector<std::vector<T>>;

  int order = 0;
  bool has_factorials = true;

  static Levels unit(std::size_t channels, int level, T scalar) {
    Levels levels{{scalar}};
    for (int m = 0; m < level; ++m) {
      levels.emplace_back(levels.back().size() * channels);
    }
    return levels;
  }

  static Levels times(const Levels& a, const Levels& b) {
    Levels product = unit(a[1].size(), static_cast<int>(a.size()) - 1, 0);
    for (std::size_t m = 0; m < a.size(); ++m) {
      for (std::size_t j = 0; j <= m; ++j) {
        for (std::size_t k = 0; k < product[m].size(); ++k) {
          product[m][k] += a[m - j][k / b[j].size()] * b[j][k % b[j].size()];
        }
      }
    }
    return product;
  }

  [[nodiscard]] Levels signature(P points, const KernelSpec& spec) const {
    const Points path = transformed(Path(points), spec).rounded_points();
    const std::size_t d = path.columns();
    Levels total = unit(d, *spec.level, 1);
    for (std::size_t i = 1; i < path.rows(); ++i) {
      Levels step = unit(d, *spec.level, 1);
      for (int m = 1; m <= *spec.level && (order == 0 || m <= order); ++m) {
        for (std::size_t k = 0; k < step[m].size(); ++k) {
          step[m][k] = step[m - 1][k / d] * (T(path(i, k % d)) - T(path(i - 1, k % d))) /
                       T(has_factorials ? m : 1);
        }
      }
      total = times(total, step);
    }
    return total;
  }

  static Levels logarithm(Levels x) {
    x[0][0] = 0;
    Levels sum = x;
    Levels power = x;
    for (std::size_t k = 2; k < x.size(); ++k) {
      power = times(power, x);
      for (std::size_t m = k; m < x.size(); ++m) {
        for (std::size_t i = 0; i < x[m].size(); ++i) {
          sum[m][i] += power[m][i] / T(k % 2 == 0 ? -double(k) : double(k));
        }
      }
    }
    return sum;
  }

  static Reply row(Levels levels, Quantity form) {
    Reply reply;
    const std::size_t d = levels[1].size();
    for (std::size_t m = 0; m < levels.size(); ++m) {
      if (form == Quantity::signature || form == Quantity::log_signature) {
        std::ranges::for_each(levels[m], [&](T value) { reply.values.push_back({value}); });
        continue;
      }
      for (const Word& word : lyndon_words(d, m)) {
        const T share = levels[m][word_rank(word, d)];
        reply.values.push_back({share});
        for (const auto& [term, count] :
             form == Quantity::lyndon ? lyndon_bracket(word) : WordSum()) {
          levels[m][word_rank(term, d)] -= share * T(count);
        }
      }
    }
    return reply;
  }

  Reply operator()(const Request& request) const {
    const Levels levels = signature(request.x(), request.spec);
    return row(request.quantity == Quantity::signature ? levels : logarithm(levels),
               request.quantity);
  }
};

template <class T>
struct Solver {
  int order = 0;

  /// Finite differences, or a Taylor series along each edge.
  T sig(const Matrix<double>& products, std::vector<double>* grid = nullptr) const {
    const std::size_t m = products.rows();
    const std::size_t n = products.columns();
    if (order == 0) {
      return taylor_sig(products);
    }
    std::vector<T> row(n + 1, 1);
    for (std::size_t i = 0; i <= m; ++i) {
      if (grid != nullptr) {
        grid->insert(grid->end(), row.begin(), row.end());
      }
      T corner = 1;
      for (std::size_t j = 0; j < n && i < m; ++j) {
        const auto g = T(products(i, j));
        const T sides = row[j] + row[j + 1];
        const T next = order == 1 ? sides + corner * (g - 1)
                                  : sides * (1 + g / 2 + g * g / 12) - corner * (1 - g * g / 12);
        corner = std::exchange(row[j + 1], next);
      }
    }
    return row[n];
  }

  static T taylor_sig(const Matrix<double>& products) {
    constexpr std::size_t terms = 16;
    double total = 0;
    std::ranges::for_each(products.entries(), [&](double g) { total += std::abs(g); });
    if (total > 16 || products.entries().size() > 100) {
      throw Unsupported("too large for a fixed degree");
    }
    // The derivatives at the start of each edge.
    using Edge = std::vector<T>;
    Edge flat(terms);
    flat[0] = 1;
    Edge inverse(terms, 1);
    for (std::size_t k = 1; k < terms; ++k) {
      inverse[k] = inverse[k - 1] / T(k);
    }
    std::vector<Edge> below(products.columns(), flat);
    Edge left = flat;
    for (std::size_t i = 0; i < products.rows(); ++i) {
      left = flat;
      for (std::size_t j = 0; j < products.columns(); ++j) {
        Edge right(terms);
        Edge up(terms);
        for (std::size_t k = 0; k + 1 < 2 * terms; ++k) {
          std::size_t a = k < terms ? k : 0;
          std::size_t b = k < terms ? 0 : k - terms + 1;
          for (T w = b == 0 ? left[a] : below[j][b]; a < terms && b < terms;
               w *= T(products(i, j))) {
            right[a] += w * inverse[b];
            up[b++] += w * inverse[a++];
          }
        }
        left = right;
        below[j] = up;
      }
    }
    return std::inner_product(left.begin(), left.end(), inverse.begin(), T(0));
  }

  [[nodiscard]] double pair(P x, P y, const KernelSpec& spec) const {
    if (spec.level && spec.kind == Kind::sig && x.columns() <= 5) {
      const auto a = RowSolver<T>{order}.signature(x, spec);
      const auto b = RowSolver<T>{order}.signature(y, spec);
      T sum = 0;
      for (std::size_t m = 0; m < a.size(); ++m) {
        sum = std::inner_product(a[m].begin(), a[m].end(), b[m].begin(), sum);
      }
      return sum;
    }
    if (x.rows() * y.rows() > 50'000 || (spec.kind == Kind::sd && x.rows() + y.rows() > 600)) {
      throw Unsupported("too long");
    }
    if (spec.kind == Kind::sig) {
      return sig(
          inner_products(Steps(Path(x), spec, Merging::none), Steps(Path(y), spec, Merging::none)));
    }
    const Control one_thread{.threads = 1};
    if (order == 0 || spec.level) {
      decline_long(x, y);
      return T(kernel(Path(x), Path(y), spec, 1e-9, one_thread).value);
    }
    return T(scheme_value(order == 1 ? Scheme::implicit_right : Scheme::trapezoid, Path(x), Path(y),
                          spec, order - 1, one_thread));
  }

  [[nodiscard]] double mean(const std::vector<Points>& xs, const std::vector<Points>& ys,
                            const KernelSpec& spec) const {
    T sum = 0;
    T count = 0;
    for (const Points& x : xs) {
      for (const Points& y : ys) {
        if (&x != &y) {
          sum += T(pair(x, y, spec));
          ++count;
        }
      }
    }
    return sum / count;
  }

  /// Differences of this solver's own values, which only doubles can afford.
  [[nodiscard]] std::vector<double> slopes(Request request) const {
    std::vector<double> values;
    for (Points* path : {&request.xs[0], &request.ys[0]}) {
      for (double& coordinate : std::span(path->data(), path->entries().size())) {
        const auto at = [&, centre = coordinate](double shift) {
          coordinate = centre + shift;
          const double value = Solver<double>{order}.pair(request.x(), request.y(), request.spec);
          coordinate = centre;
          return value;
        };
        values.push_back(T((at(1e-5) - at(-1e-5)) / 2e-5));
      }
    }
    return values;
  }

  /// For sd, K(x to i, y to j) is an entry of the table of x backwards and then y, by cyclicity.
  [[nodiscard]] std::vector<double> grid(const Request& r) const {
    std::vector<double> values;
    const std::size_t m = r.x().rows() - 1;
    if (r.spec.kind == Kind::sig) {
      sig(inner_products(Steps(Path(r.x()), r.spec, Merging::none),
                         Steps(Path(r.y()), r.spec, Merging::none)),
          &values);
      return values;
    }
    const Matrix<double> table =
        scheme_table(order == 1 ? Scheme::implicit_right : Scheme::trapezoid,
                     Path(r.x()).reversed(), Path(r.y()).reversed(), r.spec, 0, {.threads = 1});
    for (std::size_t k = 0; k < r.value_count(); ++k) {
      values.push_back(T(table(m - k / r.y().rows(), m + k % r.y().rows())));
    }
    return values;
  }

  [[nodiscard]] std::vector<double> numbers(const Request& r) const {
    std::vector<double> values;
    if (r.quantity == Quantity::mmd) {
      return {
          T(mean(r.xs, r.xs, r.spec) + mean(r.ys, r.ys, r.spec) - 2 * mean(r.xs, r.ys, r.spec))};
    }
    if (r.quantity == Quantity::gradient && order > 0) {
      return slopes(r);
    }
    if (r.quantity == Quantity::prefixes && order > 0) {
      return grid(r);
    }
    if (r.quantity == Quantity::prefixes) {
      for (std::size_t k = 0; k < r.value_count(); ++k) {
        values.push_back(pair(slice(r.x(), 0, k / r.y().rows() + 1),
                              slice(r.y(), 0, k % r.y().rows() + 1), r.spec));
      }
    } else if (r.quantity == Quantity::kernel || r.quantity == Quantity::gram) {
      for (std::size_t k = 0; k < r.value_count(); ++k) {
        values.push_back(pair(r.xs[k / r.ys.size()], r.ys[k % r.ys.size()], r.spec));
      }
    } else {
      for (const Value& value : own_reply(r, 1e-9, {.threads = 1}).values) {
        values.push_back(T(value.nearest));
      }
    }
    return values;
  }

  Reply operator()(Request request) const {
    request.change_paths([](P path) { return mapped(path, [](double v) { return T(v); }); });
    if (request.is_row()) {
      return RowSolver<T>{order}(request);
    }
    try {
      if (request.xs.size() > 1000) {
        throw Unsupported("too many paths for a quick test");
      }
      Reply reply;
      std::ranges::for_each(numbers(request),
                            [&](double value) { reply.values.push_back({value}); });
      return reply;
    } catch (const Unsupported& refusal) {
      return {.unsupported = true, .reason = refusal.what()};
    } catch (const LimitError& refusal) {
      return {.unsupported = true, .reason = refusal.what()};
    }
  }
};

}  // namespace freesig::oracle
