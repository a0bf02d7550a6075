#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "freesig/cli/console.hpp"
#include "freesig/cli/options.hpp"
#include "freesig/core/path.hpp"
#include "freesig/io/read.hpp"
#include "freesig/numerics/spec.hpp"

namespace freesig::cli {

/// --kind, --scale, --add-time, --lead-lag, --rbf, --level and --method.
class SpecOptions {
 public:
  void declare(Options& options);
  [[nodiscard]] KernelSpec spec(Accelerator* accelerator = nullptr) const;

 private:
  KernelSpec spec_;
  std::string kind_ = "sd";
  std::string method_ = "automatic";
};

/// --columns and the other options that say how to read a file.
class InputOptions {
 public:
  void declare(Options& options);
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

 private:
  std::string x_;
  std::optional<std::string> y_;
  InputOptions input_;
};

}  // namespace freesig::cli
