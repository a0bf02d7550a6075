#include "freesig/numerics/kernel.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "freesig/cli/command.hpp"
#include "freesig/cli/shared_options.hpp"
#include "freesig/core/error.hpp"
#include "freesig/io/write.hpp"
#include "freesig/numerics/certified.hpp"
#include "freesig/numerics/prefixes.hpp"
#include "freesig/numerics/schemes.hpp"
#include "freesig/numerics/symbolic.hpp"

namespace freesig::cli {
namespace {

class KernelCommand : public Command {
 public:
  void declare(Options& options) override {
    paths_.declare(options);
    paths_.input().declare_times(options);
    spec_.declare(options);
    const Option tolerance = options.add("--tol", tolerance_, "Truncation allowed in doubles");
    const Option digits =
        options.add("--digits", digits_, "Certify this many digits").excludes(tolerance);
    const Option scheme = options.add("--scheme", scheme_, "Run one of the paper's schemes")
                              .choices({"explicit", "implicit", "trapezoid"})
                              .excludes(tolerance)
                              .excludes(digits);
    options.add("--refine", refinement_, "Cut each step into 2^NUMBER").needs(scheme);
    options.flag("--exact", exact_, "Run the scheme in exact fractions").needs(scheme);
    options.add("--table", table_, "Write the scheme's whole table K(s,t), as .npy or CSV")
        .value_name("FILE")
        .needs(scheme);
    options.add("--prefixes", prefixes_, "Write the kernel of every two prefixes, as .npy or CSV")
        .value_name("FILE")
        .excludes(digits)
        .excludes(scheme);
  }

  [[nodiscard]] bool uses_accelerator() const override { return true; }

  Outcome run(Console& console) override {
    const auto [x, y] = paths_.read(console);
    const KernelSpec spec =
        spec_.spec({&x, 1}, y ? Paths(&*y, 1) : Paths(), paths_.input().has_times(), console);
    if (digits_) {
      print(console, certified_pair(x, y ? &*y : nullptr, spec, *digits_, console.control()),
            *digits_);
    } else if (prefixes_) {
      write_prefixes(console, spec, x, y);
    } else if (y) {
      compute(console, spec, x, *y);
    } else {
      compute(console, spec, x);
    }
    return Outcome::done;
  }

 private:
  void write_prefixes(Console& console, const KernelSpec& spec, const Path& x,
                      const std::optional<Path>& y) const {
    if (!y) {
      throw InputError("--prefixes needs two paths");
    }
    io::require_writable(*prefixes_);
    const auto [values, errors, route] = prefix_kernels(x, *y, spec, tolerance_, console.control());
    io::write_matrix(*prefixes_, values);
    const double largest = std::ranges::max(errors.entries());
    console.result(
        spec_.report({{"value", values.entries().back()},
                      {"error", errors.entries().back()},
                      {"certified", false},
                      {"route", route},
                      {"shape", Json::array({values.rows(), values.columns()})},
                      {"largest_error", largest},
                      {"output", *prefixes_}}),
        fmt::format(
            "{} +/- {:.1e} (estimate)\nwrote {} x {} to {}; the largest estimated error is {:.1e}",
            values.entries().back(), 1.05 * errors.entries().back(), values.rows(),
            values.columns(), printable(*prefixes_), 1.05 * largest));
  }

  template <class... Paths>
  void compute(Console& console, const KernelSpec& spec, const Paths&... paths) const {
    const Control control = console.control();
    if (!scheme_) {
      print(console, kernel(paths..., spec, tolerance_, control));
    } else if (table_) {
      io::require_writable(*table_);
      if (exact_) {
        write(console, exact_scheme_table(scheme(), paths..., spec, refinement_, control), *table_);
      } else {
        write(console, scheme_table(scheme(), paths..., spec, refinement_, control), *table_);
      }
    } else if (exact_) {
      print(console, exact_scheme_value(scheme(), paths..., spec, refinement_, control));
    } else {
      print(console, scheme_value(scheme(), paths..., spec, refinement_, control));
    }
  }

  [[nodiscard]] Scheme scheme() const { return symbolic::parse_scheme(scheme_.value_or("")); }

  void print(Console& console, const CertifiedMatrix& found, int digits) const {
    const Decimal decimal = found.to_decimals(digits)(0, 0);
    console.result(spec_.report({{"value", decimal.value},
                                 {"error", decimal.error},
                                 {"certified", true},
                                 {"route", found.routes[0]}}),
                   fmt::format("{} +/- {} (certified)", decimal.value, decimal.error));
  }

  void print(Console& console, const Estimate& estimate) const {
    // The factor keeps the two printed figures from rounding the error down.
    console.result(
        spec_.report({{"value", estimate.value},
                      {"error", estimate.error()},
                      {"certified", false},
                      {"truncation", estimate.truncation},
                      {"rounding", estimate.rounding},
                      {"route", estimate.route}}),
        fmt::format("{} +/- {:.1e} (estimate)", estimate.value, 1.05 * estimate.error()));
  }

  void print(Console& console, double value) const {
    console.result(spec_.report({{"value", value}}), fmt::format("{}", value));
  }

  void print(Console& console, const Rational& value) const {
    const std::string text = value.to_string();
    console.result(spec_.report({{"value", text}}), text);
  }

  template <class T>
  void write(Console& console, const Matrix<T>& table, const std::string& file) const {
    io::write_matrix(file, table);
    print(console, table(0, table.columns() - 1));
  }

  PathArguments paths_;
  SpecOptions spec_;
  double tolerance_ = default_tolerance;
  std::optional<int> digits_;
  std::optional<std::string> scheme_;
  int refinement_ = 0;
  bool exact_ = false;
  std::optional<std::string> table_;
  std::optional<std::string> prefixes_;
};

}  // namespace

std::unique_ptr<Command> make_kernel() { return std::make_unique<KernelCommand>(); }

}  // namespace freesig::cli
