#include <fmt/core.h>

#include "freesig/cli/command.hpp"
#include "freesig/cli/sampling_options.hpp"
#include "freesig/numerics/api/sample.hpp"

namespace freesig::cli {
namespace {

class PcfdCommand : public Command {
 public:
  void declare(Options& options) override {
    options.add("XS", xs_, "A collection: 3-D .npy, .ts, ARFF, UCR, a long table or a folder")
        .required();
    options.add("YS", ys_, "A second collection").required();
    input_.declare(options);
    options_.declare(options);
  }

  Outcome run(Console& console) override {
    const Sampling sampling = options_.sampling();
    const std::vector<Path> xs = input_.read_collection(xs_, console).paths;
    const std::vector<Path> ys = input_.read_collection(ys_, console).paths;
    require_same_channels(xs.front(), xs_, ys.front(), ys_);
    const SampleMean squared =
        squared_pcf_distance(Sample(xs, xs_, options_.spec()).steps,
                             Sample(ys, ys_, options_.spec()).steps, sampling, console.control());
    const auto n = static_cast<double>(sampling.ensemble.dimension);
    console.result(
        with_settings({{"pcfd2", squared.mean},
                       {"standard_error", squared.standard_error},
                       {"pcfd2_over_n", squared.mean / n}},
                      sampling),
        fmt::format("squared distance {:.8g}, standard error {:.2g}\n"
                    "divided by N, which tends to the biased squared MMD: {:.8g}\n{}",
                    squared.mean, squared.standard_error, squared.mean / n, describe(sampling)));
    return Outcome::done;
  }

 private:
  std::string xs_;
  std::string ys_;
  InputOptions input_;
  SamplingOptions options_;
};

}  // namespace

std::unique_ptr<Command> make_pcfd() { return std::make_unique<PcfdCommand>(); }

}  // namespace freesig::cli
