#include <fmt/core.h>

#include "freesig/cli/command.hpp"
#include "freesig/cli/shared_options.hpp"
#include "freesig/core/error.hpp"
#include "freesig/numerics/kernel.hpp"

namespace freesig::cli {
namespace {

class SeriesCommand : public Command {
 public:
  void declare(Options& options) override {
    paths_.declare(options);
    spec_.declare(options);
  }

  Outcome run(Console& console) override {
    const KernelSpec spec = spec_.spec();
    if (!spec.level) {
      throw InputError("--level is required");
    }
    const auto [x, y] = paths_.read(console);
    const std::vector<Rational> terms = y ? level_terms(x, *y, spec, *spec.level, console.control())
                                          : level_terms(x, spec, *spec.level, console.control());
    std::vector<Json> fractions;
    std::string text;
    for (const Rational& term : terms) {
      const std::string fraction = term.to_string();
      text += fmt::format("{}\t{}\n", fractions.size(), fraction);
      fractions.emplace_back(fraction);
    }
    console.result(Json::object({{"terms", Json::array(fractions)}}), text);
    return Outcome::done;
  }

 private:
  PathArguments paths_;
  SpecOptions spec_;
};

}  // namespace

std::unique_ptr<Command> make_series() { return std::make_unique<SeriesCommand>(); }

}  // namespace freesig::cli
