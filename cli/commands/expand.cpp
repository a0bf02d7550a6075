#include <fmt/core.h>

#include <algorithm>

#include "freesig/cli/command.hpp"
#include "freesig/cli/symbolic_options.hpp"
#include "freesig/combinatorics/expansion.hpp"
#include "freesig/core/error.hpp"

namespace freesig::cli {
namespace {

Json integral_json(const ExpansionTerm& term) {
  return Json::object({{"word", term.word.text()},
                       {"generation", term.generation},
                       {"remainder", term.is_remainder},
                       {"sign", term.sign()},
                       {"pairs", pairs_json(term.pairs())},
                       {"kernels", pairs_json(term.kernels())}});
}

Json polynomial_json(const std::vector<symbolic::ProductTerm>& terms) {
  const auto factor_json = [](const symbolic::ProductPower& factor) {
    return Json::array(std::vector<Json>{factor.first, factor.second, factor.power});
  };
  return Json::array(terms, [&](const symbolic::ProductTerm& term) {
    return Json::object({{"coefficient", term.coefficient.to_string()},
                         {"factors", Json::array(term.factors, factor_json)}});
  });
}

std::size_t step_count_in(const std::string& text) {
  const std::optional<Rational> count = Rational::try_parse(text);
  if (!count || count->denominator() != 1 || *count < 0) {
    throw InputError(fmt::format("--steps: '{}' is no number of steps", quoted_line(text)));
  }
  return static_cast<std::size_t>(count->numerator().to_long());
}

class ExpandCommand : public Command {
 public:
  void declare(Options& options) override {
    const Option generation =
        options.add("--generation", generation_, "Lemma 3.11's expansion to this generation");
    const Option steps =
        options
            .add("--steps", steps_,
                 "A polynomial in the inner products of this many steps; for sig, M,N")
            .comma_separated()
            .excludes(generation);
    options.add("--level", level_, "Leave out the terms above this level");
    options.add("--kind", kind_, "The kernel").choices({"sd", "sig"}).needs(steps);
    options.add("--scheme", scheme_, "The paper's scheme in place of the kernel")
        .choices({"explicit", "implicit", "trapezoid"})
        .needs(steps);
    notation_.declare(options);
    notation_.declare_svg(options).needs(generation);
  }

  Outcome run(Console& console) override {
    if (generation_) {
      print_expansion(expand_kernel(*generation_, level_), console);
    } else if (!steps_.empty()) {
      print_formula(console);
    } else {
      throw InputError(
          "give --generation N for Lemma 3.11's expansion, or --steps N for a polynomial in inner "
          "products");
    }
    return Outcome::done;
  }

 private:
  void print_expansion(const Expansion& expansion, Console& console) const {
    notation_.draw([&] { return to_svg(expansion); });
    notation_.print(
        console,
        [&] {
          return Json::Fields{{"generation", expansion.generation},
                              {"terms", Json::array(expansion.terms, integral_json)}};
        },
        [&](Notation notation) { return write(expansion, notation); });
  }

  void print_formula(Console& console) const {
    std::vector<std::size_t> steps(steps_.size());
    std::ranges::transform(steps_, steps.begin(), step_count_in);
    const symbolic::Formula formula = symbolic::formula(
        parse_kind(kind_), steps,
        scheme_ ? std::optional(symbolic::parse_scheme(*scheme_)) : std::nullopt, level_);
    notation_.print(
        console,
        [&] {
          return Json::Fields{{"terms", Json::array(formula, polynomial_json)}};
        },
        [&](Notation notation) { return symbolic::write(formula, notation); });
  }

  std::optional<std::size_t> generation_;
  std::vector<std::string> steps_;
  std::optional<int> level_;
  std::string kind_ = "sd";
  std::optional<std::string> scheme_;
  NotationOptions notation_;
};

}  // namespace

std::unique_ptr<Command> make_expand() { return std::make_unique<ExpandCommand>(); }

}  // namespace freesig::cli
