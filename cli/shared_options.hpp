#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "freesig/cli/console.hpp"
#include "freesig/cli/options.hpp"
#include "freesig/core/path.hpp"
#include "freesig/io/read.hpp"
#include "freesig/numerics/fitting.hpp"

namespace freesig::cli {

/// --kind, the transforms, the lift, --level and --method.
class SpecOptions {
 public:
  void declare(Options& options);
  /// It refuses what would need the data: --scale auto and a median width.
  [[nodiscard]] KernelSpec spec(Accelerator* accelerator = nullptr) const;
  /// Fits those to the paths, and says what it found.
  [[nodiscard]] KernelSpec spec(Paths xs, Paths ys, bool own_times, Console& console);
  /// A result's fields, and then what was fitted.
  [[nodiscard]] Json report(Json::Fields fields) const;

 private:
  [[nodiscard]] std::pair<KernelSpec, Fit> parse() const;

  KernelSpec spec_;
  std::string kind_ = "sd";
  std::string method_ = "automatic";
  std::string scale_ = "1";
  std::optional<std::string> rbf_;
  std::optional<std::string> lift_;
  Json::Fields fitted_;
};

/// --columns and the other options that say how to read a file.
class InputOptions {
 public:
  void declare(Options& options);
  /// --times, for a command that passes has_times() on to its spec.
  void declare_times(Options& options);
  [[nodiscard]] bool has_times() const { return options_.times.has_value(); }
  [[nodiscard]] Path read_path(const std::string& source, Console& console) const;
  [[nodiscard]] io::Collection read_collection(const std::string& source, Console& console) const;

 private:
  [[nodiscard]] io::ReadOptions read_options(Console& console) const;

  io::ReadOptions options_;
  std::string missing_ = "refuse";
  std::string layout_ = "auto";
  mutable std::vector<std::string> channel_names_;
};

/// Throws InputError, naming both sources, unless the paths have the same number of channels.
void require_same_channels(const Path& x, const std::string& x_source, const Path& y,
                           const std::string& y_source);

/// The arguments X [Y], with InputOptions.
class PathArguments {
 public:
  void declare(Options& options);
  [[nodiscard]] std::pair<Path, std::optional<Path>> read(Console& console) const;
  [[nodiscard]] InputOptions& input() { return input_; }

 private:
  std::string x_;
  std::optional<std::string> y_;
  InputOptions input_;
};

}  // namespace freesig::cli
