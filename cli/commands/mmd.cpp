#include <fmt/core.h>

#include "freesig/cli/command.hpp"
#include "freesig/cli/shared_options.hpp"
#include "freesig/numerics/certified.hpp"

namespace freesig::cli {
namespace {

class MmdCommand final : public Command {
 public:
  void declare(Options& options) override {
    options.add("XS", xs_, "A sample: 3-D .npy, .ts, ARFF, UCR, a long table or a folder")
        .required();
    options.add("YS", ys_, "The other sample").required();
    const Option tolerance =
        options.add("--tol", statistic_.tolerance, "The limit on each kernel's truncation");
    options.flag("--biased", biased_, "Use the biased estimator, which includes each K(x,x)");
    options.flag("--normalize", statistic_.normalize, "Divide each kernel by sqrt(K(x,x) K(y,y))");
    const Option count = options.add("--permutations", permutations_.count,
                                     "Random relabellings for the test; 0 leaves the test out");
    const Option seed = options.add("--seed", permutations_.seed, "Picks the relabellings");
    const Option block =
        options.add("--block", permutations_.block,
                    "Relabel this many neighbours together, if they depend on each other");
    const Option digits =
        options.add("--digits", digits_, "Certify this many digits of the statistic")
            .excludes(tolerance);
    options.flag("--scores", scores_, "Instead, score XS as a forecast of each path of YS")
        .excludes(digits)
        .excludes(count)
        .excludes(block)
        .excludes(seed);
    spec_.declare(options);
    input_.declare(options);
    input_.declare_times(options);
  }

  [[nodiscard]] bool uses_accelerator() const override { return true; }

  Outcome run(Console& console) override {
    statistic_.estimator = biased_ ? Estimator::biased : Estimator::unbiased;
    const std::vector<Path> xs = input_.read_collection(xs_, console).paths;
    const std::vector<Path> ys = input_.read_collection(ys_, console).paths;
    require_same_channels(xs.front(), xs_, ys.front(), ys_);
    const KernelSpec spec = spec_.spec(xs, ys, input_.has_times(), console);
    const Control control = console.control();
    if (scores_) {
      print_scores(kernel_scores(xs, ys, spec, statistic_, control), console);
      return Outcome::done;
    }
    std::optional<CertifiedMatrix> certified;
    if (digits_) {
      certified = certified_mmd2(xs, ys, spec, *digits_, statistic_, control);
    }
    std::optional<TwoSampleResult> test;
    if (permutations_.count > 0) {
      test = two_sample_test(xs, ys, spec, statistic_, permutations_,
                             digits_ ? Control{control.threads, control.progress} : control);
    }
    if (certified) {
      const auto [value, error] = certified->to_decimals(*digits_)(0, 0);
      print_mmd(value, error, fmt::format("{} +/- {}", value, error), certified->routes.back(),
                test, console);
    } else {
      const Estimate found = test ? test->mmd2 : mmd2(xs, ys, spec, statistic_, control);
      print_mmd(found.value, found.error(),
                fmt::format("{} +/- {:.1e}", found.value, 1.05 * found.error()), found.route, test,
                console);
    }
    return Outcome::done;
  }

 private:
  void print_mmd(const Json& value, const Json& error, const std::string& both,
                 const std::string& route, const std::optional<TwoSampleResult>& test,
                 Console& console) const {
    const char* estimator = biased_ ? "biased" : "unbiased";
    std::string text = fmt::format("MMD^2 = {} ({}; the {}error is numerical only)\n", both,
                                   estimator, digits_ ? "certified " : "");
    if (test) {
      text += fmt::format(
          "p = {:.4g} ({} permutations{}, seed {})", test->p_value, permutations_.count,
          permutations_.block > 1 ? fmt::format(" of blocks of {}", permutations_.block) : "",
          permutations_.seed);
    }
    console.result(spec_.report({{"mmd2", value},
                                 {"error", error},
                                 {"certified", digits_.has_value()},
                                 {"route", route},
                                 {"estimator", estimator},
                                 {"p_value", test ? Json(test->p_value) : Json(nullptr)},
                                 {"permutations", permutations_.count},
                                 {"seed", permutations_.seed},
                                 {"block", permutations_.block}}),
                   text);
  }

  void print_scores(const std::vector<Estimate>& scores, Console& console) const {
    std::string text;
    for (const Estimate& score : scores) {
      text += fmt::format("{} +/- {:.1e}\n", score.value, 1.05 * score.error());
    }
    console.result(
        spec_.report(
            {{"scores", Json::array(scores, [](const Estimate& s) { return s.value; })},
             {"errors", Json::array(scores, [](const Estimate& s) { return s.error(); })}}),
        text);
  }

  std::string xs_;
  std::string ys_;
  std::optional<int> digits_;
  bool biased_ = false;
  bool scores_ = false;
  StatisticOptions statistic_;
  Permutations permutations_;
  SpecOptions spec_;
  InputOptions input_;
};

}  // namespace

std::unique_ptr<Command> make_mmd() { return std::make_unique<MmdCommand>(); }

}  // namespace freesig::cli
