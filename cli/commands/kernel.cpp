#include "freesig/numerics/kernel.hpp"

#include <fmt/core.h>

#include "freesig/cli/command.hpp"
#include "freesig/cli/shared_options.hpp"
#include "freesig/io/write.hpp"
#include "freesig/numerics/certified.hpp"
#include "freesig/numerics/schemes.hpp"

namespace freesig::cli {
namespace {

class KernelCommand : public Command {
 public:
  void declare(Options& options) override {
    paths_.declare(options);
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
  }

  [[nodiscard]] bool uses_accelerator() const override { return true; }

  Outcome run(Console& console) override {
    const auto [x, y] = paths_.read(console);
    if (digits_) {
      print(console,
            certified_pair(x, y ? &*y : nullptr, spec_.spec(console.accelerator()), *digits_,
                           console.control()),
            *digits_);
    } else if (y) {
      compute(console, x, *y);
    } else {
      compute(console, x);
    }
    return Outcome::done;
  }

 private:
  template <class... Paths>
  void compute(Console& console, const Paths&... paths) const {
    const KernelSpec spec = spec_.spec(console.accelerator());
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

  [[nodiscard]] Scheme scheme() const {
    if (scheme_ == "trapezoid") {
      return Scheme::trapezoid;
    }
    return scheme_ == "explicit" ? Scheme::explicit_left : Scheme::implicit_right;
  }

  static void print(Console& console, const CertifiedMatrix& found, int digits) {
    const Decimal decimal = found.to_decimals(digits)(0, 0);
    console.result(Json::object({{"value", decimal.value},
                                 {"error", decimal.error},
                                 {"certified", true},
                                 {"route", found.routes[0]}}),
                   fmt::format("{} +/- {} (certified)", decimal.value, decimal.error));
  }

  static void print(Console& console, const Estimate& estimate) {
    // The factor keeps the two printed figures from rounding the error down.
    console.result(
        Json::object({{"value", estimate.value},
                      {"error", estimate.error()},
                      {"certified", false},
                      {"truncation", estimate.truncation},
                      {"rounding", estimate.rounding},
                      {"route", estimate.route}}),
        fmt::format("{} +/- {:.1e} (estimate)", estimate.value, 1.05 * estimate.error()));
  }

  static void print(Console& console, double value) {
    console.result(Json::object({{"value", value}}), fmt::format("{}", value));
  }

  static void print(Console& console, const Rational& value) {
    const std::string text = value.to_string();
    console.result(Json::object({{"value", text}}), text);
  }

  template <class T>
  static void write(Console& console, const Matrix<T>& table, const std::string& file) {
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
};

}  // namespace

std::unique_ptr<Command> make_kernel() { return std::make_unique<KernelCommand>(); }

}  // namespace freesig::cli
