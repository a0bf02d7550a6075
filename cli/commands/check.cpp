#include "freesig/oracle/check.hpp"

#include <fmt/core.h>

#include <filesystem>
#include <random>

#include "freesig/cli/command.hpp"
#include "freesig/cli/shared_options.hpp"
#include "freesig/core/error.hpp"
#include "freesig/io/files.hpp"
#include "freesig/io/write.hpp"
#include "freesig/oracle/cases/shapes.hpp"
#include "freesig/oracle/transport/command.hpp"

namespace freesig::cli {
namespace {

class CheckCommand final : public Command {
 public:
  void declare(Options& options) override {
    const Option command =
        options.add("command", words_, "After --, the program to judge and its arguments");
    options.add("--kind", kind_, "The kernel that it computes").choices({"sd", "sig"});
    options.add("--tol", settings_.tolerance, "The error allowed, relative to max(1, |K|)");
    options.add("--order", settings_.order, "Accept errors that vanish at this order");
    options.add("--precision", precision_, "What it computes in").choices({"float64", "float32"});
    options
        .add(
            "--with", extras_,
            "Also send gram, mmd, rbf, rbf-denominator, lead-lag, add-time, scale, gradient or all "
            "of those; level, prefixes, lifts, signature, log-signature, lyndon, lyndon-words, "
            "schemes; or everything")
        .comma_separated();
    options.add("--only", settings_.only, "Ask only these classes of cases").comma_separated();
    options.add("--without", settings_.without, "Leave out these classes").comma_separated();
    const Option data = options.add("--data", data_, "Make the cases from this collection of paths")
                            .value_name("XS");
    options.add("--scale", scale_, "Multiply the data by this before it is sent").needs(data);
    options.add("--seed", seed_, "The seed of the random cases; by default a new one");
    options.add("--max-points", settings_.max_points, "Leave out longer paths");
    options.flag("--require-all", settings_.require_all, "Fail if a case is declined");
    options.add("--timeout", timeout_, "Seconds for one answer; three times that for a long path");
    options.add("--shrink", settings_.shrink_seconds, "Seconds for shrinking a failure");
    options.add("--save", save_, "Where to save a failing case; by default a temporary file")
        .value_name("FILE");
    options.add("--junit", junit_, "Also write a JUnit XML report").value_name("FILE");
    const Option replay = options.add("--replay", replay_, "Ask only the cases in this file")
                              .value_name("FILE")
                              .excludes(data);
    options.add("--results", results_, "Judge saved replies to `freesig vectors`, with no command")
        .value_name("FILE")
        .excludes(command)
        .excludes(replay)
        .excludes(data);
    input_.declare(options);
  }

  Outcome run(Console& console) override {
    settings_.kind = parse_kind(kind_);
    settings_.extras = oracle::parse_extras(extras_, settings_.kind);
    settings_.precision = oracle::parse_arithmetic(precision_);
    if (data_) {
      for (const Path& path : input_.read_collection(*data_, console).paths) {
        settings_.data.push_back(transformed(path, {.scale = scale_}).rounded_points());
      }
    }
    settings_.seed = seed_.value_or(std::random_device()() % 1'000'000);
    settings_.control = console.control();
    for (const std::optional<std::string>& file : {save_, junit_}) {
      if (file) {
        io::require_writable(*file);
      }
    }
    oracle::Report report =
        results_ ? oracle::judge_results(io::read_file(*results_), settings_) : judge_command();
    save_reproducer(report);
    if (junit_) {
      io::write_file(*junit_, oracle::to_junit(report));
    }
    console.result(Json::parse(oracle::to_json(report)), oracle::to_text(report));
    return report.passed() ? Outcome::done : Outcome::check_failed;
  }

 private:
  [[nodiscard]] oracle::Report judge_command() const {
    if (words_.empty()) {
      throw InputError("name a command after --, as in `freesig check -- python3 adapter.py`");
    }
    oracle::Command command(words_, timeout_);
    const auto ask = [&](const oracle::Request& request) { return command.ask(request); };
    oracle::Report report = replay_
                                ? oracle::replay(ask, io::read_file(*replay_), *replay_, settings_)
                                : oracle::check(ask, settings_);
    command.finish(report);
    return report;
  }

  void save_reproducer(oracle::Report& report) const {
    if (report.reproducer.empty() || (replay_ && !save_)) {
      return;
    }
    try {
      const std::string name = fmt::format("freesig-failure-{:08x}.jsonl",
                                           oracle::stable_hash(report.reproducer) >> 32U);
      const std::string file =
          save_ ? *save_ : (std::filesystem::temp_directory_path() / name).string();
      io::write_file(file, report.reproducer + '\n');
      report.notes.push_back(fmt::format("repeat the failing case with --replay {}", file));
    } catch (const std::runtime_error& error) {  // The report matters more than the file.
      report.notes.push_back(fmt::format("the failing case was not saved: {}", error.what()));
    }
  }

  std::vector<std::string> words_;
  oracle::Settings settings_;
  std::string kind_ = "sd";
  std::string precision_ = "float64";
  std::optional<std::string> data_;
  Rational scale_ = 1;
  InputOptions input_;
  std::vector<std::string> extras_;
  std::optional<std::size_t> seed_;
  double timeout_ = oracle::default_timeout_seconds;
  std::optional<std::string> save_;
  std::optional<std::string> junit_;
  std::optional<std::string> replay_;
  std::optional<std::string> results_;
};

}  // namespace

std::unique_ptr<Command> make_check() { return std::make_unique<CheckCommand>(); }

}  // namespace freesig::cli
