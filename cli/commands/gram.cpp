#include "freesig/numerics/gram.hpp"

#include <fmt/core.h>

#include "freesig/cli/command.hpp"
#include "freesig/cli/shared_options.hpp"
#include "freesig/io/write.hpp"

namespace freesig::cli {
namespace {

class GramCommand final : public Command {
 public:
  void declare(Options& options) override {
    options.add("XS", xs_, "A collection: 3-D .npy, .ts, ARFF, UCR, a long table or a folder")
        .required();
    options.add("YS", ys_, "A second collection; without it, XS against itself");
    options.add("-o,--output", output_, "The matrix, as float64 .npy or as CSV")
        .required()
        .value_name("FILE");
    options.add("--errors", errors_, "Also write each entry's estimated error").value_name("FILE");
    options.add("--tol", tolerance_, "The limit on each entry's truncation");
    options.flag("--normalize", normalize_, "Divide each entry by sqrt(K(x,x) K(y,y))");
    spec_.declare(options);
    input_.declare(options);
  }

  [[nodiscard]] bool uses_accelerator() const override { return true; }

  Outcome run(Console& console) override {
    io::require_writable(output_);
    if (errors_) {
      io::require_writable(*errors_);
    }
    const Matrix<Estimate> entries = compute(console);
    io::write_matrix(output_, values(entries));
    if (errors_) {
      io::write_matrix(*errors_, errors(entries));
    }
    const double error = largest_error(entries);
    console.result(
        Json::object({{"shape", Json::array({entries.rows(), entries.columns()})},
                      {"error", error},
                      {"output", output_},
                      {"routes", Json::array(routes_of(entries),
                                             [](const std::string& name) { return name; })}}),
        fmt::format("wrote {} x {} to {}; the largest estimated error is {:.1e}", entries.rows(),
                    entries.columns(), printable(output_), 1.05 * error));
    return Outcome::done;
  }

 private:
  Matrix<Estimate> compute(Console& console) const {
    const KernelSpec spec = spec_.spec(console.accelerator());
    const std::vector<Path> xs = input_.read_collection(xs_, console).paths;
    if (!ys_) {
      return normalize_ ? normalized_gram(xs, spec, tolerance_, console.control())
                        : gram(xs, spec, tolerance_, console.control());
    }
    const std::vector<Path> ys = input_.read_collection(*ys_, console).paths;
    require_same_channels(xs.front(), xs_, ys.front(), *ys_);
    return normalize_ ? normalized_gram(xs, ys, spec, tolerance_, console.control())
                      : gram(xs, ys, spec, tolerance_, console.control());
  }

  std::string xs_;
  std::optional<std::string> ys_;
  std::string output_;
  std::optional<std::string> errors_;
  double tolerance_ = default_tolerance;
  bool normalize_ = false;
  SpecOptions spec_;
  InputOptions input_;
};

}  // namespace

std::unique_ptr<Command> make_gram() { return std::make_unique<GramCommand>(); }

}  // namespace freesig::cli
