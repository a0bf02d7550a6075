#include "freesig/cli/command.hpp"
#include "freesig/cli/symbolic_options.hpp"

namespace freesig::cli {
namespace {

class SignatureCommand : public Command {
 public:
  void declare(Options& options) override {
    options.add("X", x_, "A path as for kernel, or polynomials on 0 <= t <= 1: '(t, t^2)'")
        .required();
    options.add("--level", level_, "The last level").required();
    options.flag("--log", logarithm_, "The tensor logarithm");
    options.flag("--lyndon", lyndon_, "The logarithm, in the basis of Lyndon brackets");
    options.add("--scale", spec_.scale, "Multiply every coordinate by this");
    options.flag("--add-time", spec_.add_time, "Append a channel that runs from 0 to 1");
    options.flag("--lead-lag", spec_.lead_lag, "Apply the lead-lag transform");
    input_.declare(options);
    notation_.declare(options);
  }

  Outcome run(Console& console) override {
    using Form = symbolic::SignatureForm;
    const symbolic::Signature signature = symbolic::exact_signature(
        read_any_path(x_, input_, console), spec_, level_.value(),
        lyndon_ ? Form::lyndon : (logarithm_ ? Form::logarithm : Form::tensor));
    notation_.print(
        console, [&] { return fields_of(signature); },
        [&](Notation notation) { return write(signature, notation); });
    return Outcome::done;
  }

 private:
  [[nodiscard]] Json::Fields fields_of(const symbolic::Signature& signature) const {
    Json::Fields fields{{"terms", Json::array(signature.levels, exact_json<std::vector<Rational>>)},
                        {"channels", signature.channels}};
    if (lyndon_) {
      std::vector<Json> brackets;
      for (int m = 0; m <= level_; ++m) {
        brackets.push_back(Json::array(signature.basis(m), std::identity()));
      }
      fields.emplace_back("brackets", Json::array(brackets));
    }
    return fields;
  }

  std::string x_;
  std::optional<int> level_;
  bool logarithm_ = false;
  bool lyndon_ = false;
  KernelSpec spec_;
  InputOptions input_;
  NotationOptions notation_;
};

}  // namespace

std::unique_ptr<Command> make_signature() { return std::make_unique<SignatureCommand>(); }

}  // namespace freesig::cli
