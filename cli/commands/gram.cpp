#include "freesig/numerics/gram.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <limits>

#include "freesig/cli/command.hpp"
#include "freesig/cli/shared_options.hpp"
#include "freesig/core/error.hpp"
#include "freesig/io/write.hpp"
#include "freesig/numerics/paired.hpp"

namespace freesig::cli {
namespace {

class GramCommand final : public Command {
 public:
  void declare(Options& options) override {
    options.add("XS", xs_, "A collection: 3-D .npy, .ts, ARFF, UCR, a long table or a folder")
        .required();
    const Option second =
        options.add("YS", ys_, "A second collection; without it, XS against itself");
    options.add("-o,--output", output_, "The matrix, as float64 .npy or as CSV")
        .required()
        .value_name("FILE");
    options.add("--errors", errors_, "Also write each entry's error").value_name("FILE");
    const Option tolerance =
        options.add("--tol", tolerance_, "The limit on each entry's truncation");
    options.add("--digits", digits_, "Certify this many digits of each entry, and write CSV")
        .excludes(tolerance);
    options.flag("--normalize", normalize_, "Divide each entry by sqrt(K(x,x) K(y,y))");
    options.flag("--paired", paired_, "Only the kernel of each path of XS with the same of YS")
        .needs(second);
    spec_.declare(options);
    input_.declare(options);
    input_.declare_times(options);
  }

  [[nodiscard]] bool uses_accelerator() const override { return true; }

  Outcome run(Console& console) override {
    io::require_writable(output_);
    if (errors_) {
      io::require_writable(*errors_);
    }
    if (digits_ && (output_.ends_with(".npy") || errors_.value_or("").ends_with(".npy"))) {
      throw InputError(".npy cannot hold certified digits; name a .csv file");
    }
    const std::vector<Path> xs = input_.read_collection(xs_, console).paths;
    const std::vector<Path> ys =
        ys_ ? input_.read_collection(*ys_, console).paths : std::vector<Path>();
    if (ys_) {
      require_same_channels(xs.front(), xs_, ys.front(), *ys_);
    }
    // The columns are the training paths, so that a matrix of test paths suits their own.
    const KernelSpec spec =
        spec_.spec(ys_ && !paired_ ? Paths() : xs, ys, input_.has_times(), console);
    const Control control = console.control();
    if (paired_ && digits_) {
      write(certified_paired(xs, ys, spec, *digits_, normalize_, control), control, console);
    } else if (paired_) {
      write(paired(xs, ys, spec, tolerance_, normalize_, control), console);
    } else if (digits_) {
      write(certified_gram(xs, ys, spec, *digits_, normalize_, control), control, console);
    } else if (!errors_) {
      write(gram_values(xs, ys, spec, tolerance_, normalize_, control), console);
    } else if (ys_) {
      write(normalize_ ? normalized_gram(xs, ys, spec, tolerance_, control)
                       : gram(xs, ys, spec, tolerance_, control),
            console);
    } else {
      write(normalize_ ? normalized_gram(xs, spec, tolerance_, control)
                       : gram(xs, spec, tolerance_, control),
            console);
    }
    return Outcome::done;
  }

 private:
  void write_doubles(const std::string& file, const Matrix<double>& entries) const {
    if (paired_ && file.ends_with(".npy")) {
      io::write_npy(file, {entries.rows()}, entries.entries());
    } else {
      io::write_matrix(file, entries);
    }
  }

  void write(const GramValues& found, Console& console) const {
    write_doubles(output_, found.values);
    report(found.values, found.largest_error,
           fmt::format("estimated error is {:.1e}", 1.05 * found.largest_error), found.routes,
           console);
  }

  void write(const Matrix<Estimate>& entries, Console& console) const {
    if (errors_) {
      write_doubles(*errors_, errors(entries));
    }
    write(GramValues{values(entries), largest_error(entries), routes_of(entries)}, console);
  }

  void write(const CertifiedMatrix& found, const Control& control, Console& console) const {
    const Matrix<Decimal> decimals = found.to_decimals(*digits_, control);
    const auto write_part = [&](const std::string& file, std::string Decimal::*part) {
      Matrix<std::string> cells(decimals.rows(), decimals.columns());
      std::ranges::transform(decimals.entries(), cells.data(), part);
      io::write_csv(file, cells);
    };
    write_part(output_, &Decimal::value);
    if (errors_) {
      write_part(*errors_, &Decimal::error);
    }
    // An error is "0", or two or three digits and an exponent that a double may not hold.
    const auto size = [](const Decimal& entry) {
      const std::size_t mark = entry.error.find('e');
      return mark == std::string::npos ? std::pair(std::numeric_limits<long>::min(), 0.0)
                                       : std::pair(std::stol(entry.error.substr(mark + 1)),
                                                   std::stod(entry.error.substr(0, mark)));
    };
    const std::string error = std::ranges::max_element(decimals.entries(), {}, size)->error;
    report(decimals, error, "certified error is " + error, found.routes, console);
  }

  template <class Entry>
  void report(const Matrix<Entry>& entries, const Json& error, const std::string& text,
              const std::vector<std::string>& routes, Console& console) const {
    std::vector<std::size_t> shape{entries.rows(), entries.columns()};
    shape.resize(paired_ ? 1 : 2);
    console.result(spec_.report({{"shape", Json::array(shape, std::identity())},
                                 {"error", error},
                                 {"certified", digits_.has_value()},
                                 {"output", output_},
                                 {"routes", Json::array(routes, std::identity())}}),
                   fmt::format("wrote {}{} to {}; the largest {}", fmt::join(shape, " x "),
                               paired_ ? " kernels" : "", printable(output_), text));
  }

  std::string xs_;
  std::optional<std::string> ys_;
  std::string output_;
  std::optional<std::string> errors_;
  double tolerance_ = default_tolerance;
  std::optional<int> digits_;
  bool normalize_ = false;
  bool paired_ = false;
  SpecOptions spec_;
  InputOptions input_;
};

}  // namespace

std::unique_ptr<Command> make_gram() { return std::make_unique<GramCommand>(); }

}  // namespace freesig::cli
