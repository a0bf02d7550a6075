#include "freesig/cli/command.hpp"
#include "freesig/cli/symbolic_options.hpp"
#include "freesig/core/error.hpp"

namespace freesig::cli {
namespace {

class SeriesCommand : public Command {
 public:
  void declare(Options& options) override {
    options.add("X", x_, "A path as for kernel, or polynomials on 0 <= t <= 1: '(t, t^2)'")
        .required();
    options.add("Y", y_, "A second path");
    input_.declare(options);
    spec_.declare(options);
    notation_.declare(options);
  }

  Outcome run(Console& console) override {
    const KernelSpec spec = spec_.spec();
    if (!spec.level) {
      throw InputError("--level is required");
    }
    const symbolic::AnyPath x = read_any_path(x_, input_, console);
    std::optional<symbolic::AnyPath> y;
    if (y_) {
      y = *y_ == x_ ? x : read_any_path(*y_, input_, console);
      if (std::holds_alternative<Path>(x) && std::holds_alternative<Path>(*y)) {
        require_same_channels(std::get<Path>(x), x_, std::get<Path>(*y), *y_);
      }
    }
    const std::vector<Rational> terms =
        symbolic::series(x, y, spec, *spec.level, console.control());
    notation_.print(
        console,
        [&] {
          return Json::Fields{{"terms", exact_json(terms)}};
        },
        [&](Notation notation) { return symbolic::write(terms, notation); });
    return Outcome::done;
  }

 private:
  std::string x_;
  std::optional<std::string> y_;
  InputOptions input_;
  SpecOptions spec_;
  NotationOptions notation_;
};

}  // namespace

std::unique_ptr<Command> make_series() { return std::make_unique<SeriesCommand>(); }

}  // namespace freesig::cli
