#include "freesig/numerics/schemes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <type_traits>
#include <vector>

#include "freesig/core/limits.hpp"
#include "freesig/numerics/device/geometry.hpp"
#include "freesig/numerics/geometry/joined.hpp"
#include "freesig/numerics/schemes/column.hpp"
#include "freesig/numerics/sd/cost.hpp"

namespace freesig {
namespace {

/// The steps of a scheme, by their inner products.
template <class Value>
struct SchemeInput {
  std::size_t steps;
  /// Writes the rows [begin, end) of the matrix of inner products.
  std::function<void(std::size_t begin, std::size_t end, Value* out, std::size_t stride)> products;
};

void require_scheme_paths(const Path& x, const Path& y, const KernelSpec& spec) {
  if (spec.level) {
    throw InputError("the paper's schemes cannot be cut at a level");
  }
  if (spec.kind != Kind::sd) {
    throw InputError("the paper's schemes compute the Schwinger-Dyson kernel, not kind sig");
  }
  require_same_channels(x, y);
}

SchemeInput<double> double_input(const Path& x, const Path& y, const KernelSpec& spec) {
  require_scheme_paths(x, y, spec);
  Steps first(x, spec, Merging::none);
  Steps second = Steps(y, spec, Merging::none).reversed();
  const std::size_t steps = first.size() + second.size();
  return {steps, [first = std::move(first), second = std::move(second)](
                     std::size_t begin, std::size_t end, double* out, std::size_t stride) {
            joined_inner_products(first, second, begin, end, out, stride);
          }};
}

SchemeInput<Rational> exact_input(const Path& x, const Path& y, const KernelSpec& spec) {
  require_scheme_paths(x, y, spec);
  require_cpu(spec.accelerator, "an exact scheme");
  if (spec.rbf_sigma) {
    throw InputError("an exact scheme needs rational inner products, which RBF does not give");
  }
  const Matrix<Rational> steps =
      concatenate(transformed(x, spec), transformed(y, spec).reversed()).exact_increments();
  return {steps.rows(),
          [steps](std::size_t begin, std::size_t end, Rational* out, std::size_t stride) {
            for (std::size_t i = begin; i < end; ++i) {
              for (std::size_t j = 0; j < steps.rows(); ++j) {
                add_dot(out[(i - begin) * stride + j], &steps(i, 0), 1, &steps(j, 0), 1,
                        steps.columns());
              }
            }
          }};
}

/// The fractions of the implicit schemes grow much faster than those of the explicit one.
double most_exact_steps(Scheme scheme) {
  return scheme == Scheme::explicit_left ? 1024 : scheme == Scheme::implicit_right ? 128 : 64;
}

template <class Value>
std::size_t checked_nodes(Scheme scheme, std::size_t steps, int refinement, bool with_table) {
  if (refinement < 0) {
    throw InputError(fmt::format("the refinement must not be negative, but is {}", refinement));
  }
  require_at_most(refinement, limits::refinement, "the refinement");
  const double refined = std::ldexp(static_cast<double>(steps), refinement);
  if constexpr (std::is_same_v<Value, double>) {
    require_memory(refined * refined * (with_table ? 12 : 4), "the scheme's table",
                   "lower the refinement, or use fewer points");
  } else {
    require_at_most(refined, most_exact_steps(scheme),
                    "the number of refined steps in this exact scheme");
  }
  return (steps << refinement) + 1;
}

/// Fills in the inner products that the nodes [begin, end) need.
template <class Value>
void load_products(schemes::ColumnData<Value>& data, const SchemeInput<Value>& input,
                   std::size_t begin, std::size_t end) {
  data.first_row = data.coarse(begin);
  data.products = Matrix<Value>(data.coarse(end) - data.first_row + 1, input.steps + 2, Value(0));
  const std::size_t first_step = std::max<std::size_t>(data.first_row, 1);
  const std::size_t last_step = std::min(data.coarse(end), input.steps);
  if (first_step <= last_step) {
    input.products(first_step - 1, last_step, &data.products(first_step - data.first_row, 1),
                   data.products.columns());
  }
  if (data.refinement > 0) {
    const Value scale = Value(1) / Value(std::size_t{1} << (2 * data.refinement));
    std::for_each_n(data.products.data(), data.products.entries().size(),
                    [&](Value& product) { product *= scale; });
  }
}

void require_finite(std::span<const double> values) {
  if (!std::ranges::all_of(values, [](double value) { return std::isfinite(value); })) {
    throw LimitError(
        "the scheme overflows or divides by zero on steps this long; raise the refinement, or "
        "scale down");
  }
}
void require_finite(std::span<const Rational> /*values*/) {}

template <class Value>
Value run_scheme(Scheme scheme, const SchemeInput<Value>& input, int refinement,
                 const Control& control, Matrix<Value>* table = nullptr) {
  const std::size_t nodes = checked_nodes<Value>(scheme, input.steps, refinement, table != nullptr);
  if (table != nullptr) {
    *table = Matrix<Value>(nodes, nodes, Value(1));
  }
  const sd::Partition partition(std::vector<std::size_t>(nodes, 1));
  std::vector<Value> integrals(nodes, Value(0));
  const double work = sd::triangle_work(static_cast<double>(nodes));
  sd::Stages stages(control, work);
  sd::Table<Value> triangle;
  triangle.solve_triangle(
      partition, sd::Right::discard,
      [&](const sd::Column<Value>& column) {
        schemes::ColumnData<Value> data{scheme, refinement, {}, 0, integrals.data(), table};
        load_products(data, input, partition.begin(column.panel), partition.end(column.panel));
        schemes::solve_column(column, data);
      },
      stages.next(work, 3, sd::parallel_work<Value>), schemes::sums_for(scheme));
  require_finite(table != nullptr ? table->entries() : std::span(triangle.carry()).first(1));
  return triangle.carry().front();
}

template <class Value>
Matrix<Value> whole_table(Scheme scheme, const SchemeInput<Value>& input, int refinement,
                          const Control& control) {
  Matrix<Value> table;
  run_scheme(scheme, input, refinement, control, &table);
  for (std::size_t a = 0; a < table.rows(); ++a) {
    for (std::size_t b = a + 1; b < table.rows(); ++b) {
      table(a, b) = table(b, a);
    }
  }
  return table;
}

/// The steps of x, then those of y backwards, each cut into 2^refinement parts.
void append_pair(device::SchemeJob& job, const Steps& x, const Steps& y, int refinement) {
  const std::size_t parts = std::size_t{1} << refinement;
  const double scale = std::ldexp(1.0, -refinement);
  const std::size_t x_first = append(job.geometry, x);
  const std::size_t y_first = append(job.geometry, y);
  std::vector<device::Leg>& legs = job.paths.emplace_back();
  for (std::size_t k = 0; k < x.size(); ++k) {
    legs.insert(legs.end(), parts, {x_first + k, scale});
  }
  for (std::size_t k = y.size(); k-- > 0;) {
    legs.insert(legs.end(), parts, {y_first + k, -scale});
  }
}

/// Each pair's value, and then the first pair's table if asked.
std::vector<double> run_on_accelerator(Scheme scheme, std::span<const Path> xs,
                                       std::span<const Path> ys, const KernelSpec& spec,
                                       int refinement, bool with_table, const Control& control) {
  device::SchemeJob job{{}, scheme, false, with_table, {}};
  for (std::size_t k = 0; k < xs.size(); ++k) {
    require_scheme_paths(xs[k], ys[k], spec);
    require_same_channels(xs.front(), xs[k]);
    const Steps x(xs[k], spec, Merging::none);
    const Steps y(ys[k], spec, Merging::none);
    checked_nodes<double>(scheme, x.size() + y.size(), refinement, with_table);
    append_pair(job, x, y, refinement);
  }
  std::vector<double> result = spec.accelerator->run(std::move(job), control.progress);
  require_finite(result);
  return result;
}

Path stationary_like(const Path& x) { return Path(Matrix<double>(1, x.channels())); }

}  // namespace

double scheme_value(Scheme scheme, const Path& x, const Path& y, const KernelSpec& spec,
                    int refinement, const Control& control) {
  return scheme_values(scheme, {&x, 1}, {&y, 1}, spec, refinement, control).front();
}

std::vector<double> scheme_values(Scheme scheme, std::span<const Path> xs, std::span<const Path> ys,
                                  const KernelSpec& spec, int refinement, const Control& control) {
  if (xs.size() != ys.size()) {
    throw InputError(fmt::format("{} paths cannot be paired with {}", xs.size(), ys.size()));
  }
  if (spec.accelerator != nullptr) {
    return run_on_accelerator(scheme, xs, ys, spec, refinement, false, control);
  }
  std::vector<double> values;
  sd::Stages stages(control, static_cast<double>(xs.size()));
  for (std::size_t k = 0; k < xs.size(); ++k) {
    values.push_back(
        run_scheme(scheme, double_input(xs[k], ys[k], spec), refinement, stages.next(1, 1, 0)));
  }
  return values;
}

Matrix<double> scheme_table(Scheme scheme, const Path& x, const Path& y, const KernelSpec& spec,
                            int refinement, const Control& control) {
  if (spec.accelerator == nullptr) {
    return whole_table(scheme, double_input(x, y, spec), refinement, control);
  }
  const std::vector<double> values =
      run_on_accelerator(scheme, {&x, 1}, {&y, 1}, spec, refinement, true, control);
  const auto nodes = static_cast<std::size_t>(std::sqrt(values.size()));
  Matrix<double> table(nodes, nodes);
  std::copy(values.begin() + 1, values.end(), table.data());
  return table;
}

Rational exact_scheme_value(Scheme scheme, const Path& x, const Path& y, const KernelSpec& spec,
                            int refinement, const Control& control) {
  return run_scheme(scheme, exact_input(x, y, spec), refinement, control);
}

Matrix<Rational> exact_scheme_table(Scheme scheme, const Path& x, const Path& y,
                                    const KernelSpec& spec, int refinement,
                                    const Control& control) {
  return whole_table(scheme, exact_input(x, y, spec), refinement, control);
}

double scheme_value(Scheme scheme, const Path& x, const KernelSpec& spec, int refinement,
                    const Control& control) {
  return scheme_value(scheme, x, stationary_like(x), spec, refinement, control);
}

Matrix<double> scheme_table(Scheme scheme, const Path& x, const KernelSpec& spec, int refinement,
                            const Control& control) {
  return scheme_table(scheme, x, stationary_like(x), spec, refinement, control);
}

Rational exact_scheme_value(Scheme scheme, const Path& x, const KernelSpec& spec, int refinement,
                            const Control& control) {
  return exact_scheme_value(scheme, x, stationary_like(x), spec, refinement, control);
}

Matrix<Rational> exact_scheme_table(Scheme scheme, const Path& x, const KernelSpec& spec,
                                    int refinement, const Control& control) {
  return exact_scheme_table(scheme, x, stationary_like(x), spec, refinement, control);
}

Matrix<Rational> exact_scheme_table(Scheme scheme, const Matrix<Rational>& inner_products) {
  if (inner_products.rows() != inner_products.columns()) {
    throw InputError("the matrix of inner products must be square");
  }
  const SchemeInput<Rational> input{
      inner_products.rows(),
      [&](std::size_t begin, std::size_t end, Rational* out, std::size_t stride) {
        for (std::size_t i = begin; i < end; ++i) {
          std::ranges::copy(inner_products.row(i), out + (i - begin) * stride);
        }
      }};
  return whole_table(scheme, input, 0, Control{});
}

}  // namespace freesig
