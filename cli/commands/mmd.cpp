#include <fmt/core.h>

#include "freesig/cli/command.hpp"
#include "freesig/cli/shared_options.hpp"
#include "freesig/numerics/statistics.hpp"

namespace freesig::cli {
namespace {

class MmdCommand final : public Command {
 public:
  void declare(Options& options) override {
    options.add("XS", xs_, "A sample: 3-D .npy, .ts, ARFF, UCR, a long table or a folder")
        .required();
    options.add("YS", ys_, "The other sample").required();
    options.add("--tol", statistic_.tolerance, "The limit on each kernel's truncation");
    options.flag("--biased", biased_, "Use the biased estimator, which includes each K(x,x)");
    options.flag("--normalize", statistic_.normalize, "Divide each kernel by sqrt(K(x,x) K(y,y))");
    const Option count = options.add("--permutations", permutations_.count,
                                     "Random relabellings for the test; 0 leaves the test out");
    const Option seed = options.add("--seed", permutations_.seed, "Picks the relabellings");
    options.flag("--scores", scores_, "Instead, score XS as a forecast of each path of YS")
        .excludes(count)
        .excludes(seed);
    spec_.declare(options);
    input_.declare(options);
  }

  [[nodiscard]] bool uses_accelerator() const override { return true; }

  Outcome run(Console& console) override {
    statistic_.estimator = biased_ ? Estimator::biased : Estimator::unbiased;
    const std::vector<Path> xs = input_.read_collection(xs_, console).paths;
    const std::vector<Path> ys = input_.read_collection(ys_, console).paths;
    require_same_channels(xs.front(), xs_, ys.front(), ys_);
    if (scores_) {
      print_scores(
          kernel_scores(xs, ys, spec_.spec(console.accelerator()), statistic_, console.control()),
          console);
    } else if (permutations_.count == 0) {
      print_mmd(mmd2(xs, ys, spec_.spec(console.accelerator()), statistic_, console.control()), {},
                console);
    } else {
      const TwoSampleResult result = two_sample_test(xs, ys, spec_.spec(console.accelerator()),
                                                     statistic_, permutations_, console.control());
      print_mmd(result.mmd2, result.p_value, console);
    }
    return Outcome::done;
  }

 private:
  void print_mmd(const Estimate& statistic, std::optional<double> p_value, Console& console) const {
    const char* estimator = biased_ ? "biased" : "unbiased";
    std::string text = fmt::format("MMD^2 = {} +/- {:.1e} ({}; the error is numerical only)\n",
                                   statistic.value, 1.05 * statistic.error(), estimator);
    if (p_value) {
      text += fmt::format("p = {:.4g} ({} permutations, seed {})", *p_value, permutations_.count,
                          permutations_.seed);
    }
    console.result(Json::object({{"mmd2", statistic.value},
                                 {"error", statistic.error()},
                                 {"route", statistic.route},
                                 {"estimator", estimator},
                                 {"p_value", p_value ? Json(*p_value) : Json(nullptr)},
                                 {"permutations", permutations_.count},
                                 {"seed", permutations_.seed}}),
                   text);
  }

  static void print_scores(const std::vector<Estimate>& scores, Console& console) {
    std::string text;
    for (const Estimate& score : scores) {
      text += fmt::format("{} +/- {:.1e}\n", score.value, 1.05 * score.error());
    }
    console.result(
        Json::object(
            {{"scores", Json::array(scores, [](const Estimate& s) { return s.value; })},
             {"errors", Json::array(scores, [](const Estimate& s) { return s.error(); })}}),
        text);
  }

  std::string xs_;
  std::string ys_;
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
