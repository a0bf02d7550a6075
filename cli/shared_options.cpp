#include "freesig/cli/shared_options.hpp"

#include <fmt/core.h>

#include "freesig/core/error.hpp"

namespace freesig::cli {

void SpecOptions::declare(Options& options) {
  options.add("--kind", kind_, "Schwinger-Dyson or signature kernel").choices({"sd", "sig"});
  options.add("--scale", spec_.scale, "Multiply every coordinate by this");
  options.flag("--add-time", spec_.add_time, "Append a channel that runs from 0 to 1");
  options.flag("--lead-lag", spec_.lead_lag, "Apply the lead-lag transform");
  options.add("--rbf", spec_.rbf_sigma, "Lift the points by a Gaussian kernel of this width");
  options.add("--level", spec_.level, "Cut the kernel's series after this level");
  options.add("--method", method_, "Insist on one method, or on Arb alone")
      .choices({"automatic", "diagrams", "fock", "automata", "sweep", "features", "balls"});
}

KernelSpec SpecOptions::spec(Accelerator* accelerator) const {
  KernelSpec spec = spec_;
  spec.accelerator = accelerator;
  spec.kind = parse_kind(kind_);
  spec.method = parse_method(method_);
  return spec;
}

void InputOptions::declare(Options& options) {
  options.add("--columns", options_.columns, "Channels to keep: names, numbers from 0, or ranges")
      .comma_separated();
  options.flag("--header,!--no-header", options_.header, "Whether the first row holds names");
  options.flag("--decimal-comma,!--no-decimal-comma", options_.decimal_comma,
               "Whether 1,5 is one number");
  options.flag("--keep-order", options_.keep_order, "Accept dates that run backwards");
  options.flag("--oldest-first", options_.oldest_first, "Reverse a file whose dates run backwards");
  options.add("--skip-lines", options_.skip_lines, "Lines to pass over at the top of a text file");
  options.flag("--transpose,!--no-transpose", options_.transpose, "Whether each column is a point");
  options.add("--missing", missing_, "What becomes of a point with a hole")
      .choices({"refuse", "skip"});
  options.add("--layout", layout_, "A row of text is a point (path), or a label and a series (ucr)")
      .choices({"auto", "path", "ucr"});
  options.add("--series", options_.series, "Columns that tell the series of a long table apart")
      .comma_separated();
  options.add("--label", options_.label, "The column or ARFF attribute that holds the labels");
}

io::ReadOptions InputOptions::read_options(Console& console) const {
  io::ReadOptions options = options_;
  options.missing = io::parse_missing(missing_);
  options.layout = io::parse_layout(layout_);
  options.warn = [&console](const std::string& message) { console.warn(message); };
  options.channel_names = &channel_names_;
  return options;
}

Path InputOptions::read_path(const std::string& source, Console& console) const {
  return io::read_path(source, read_options(console));
}

io::Collection InputOptions::read_collection(const std::string& source, Console& console) const {
  return io::read_collection(source, read_options(console));
}

void require_same_channels(const Path& x, const std::string& x_source, const Path& y,
                           const std::string& y_source) {
  if (x.channels() != y.channels()) {
    throw InputError(fmt::format("different numbers of channels: {} has {} and {} has {}", x_source,
                                 x.channels(), y_source, y.channels()));
  }
}

void PathArguments::declare(Options& options) {
  options.add("X", x_, "A path: a text or .npy file, FILE:K of a collection, or - for stdin")
      .required();
  options.add("Y", y_, "A second path");
  input_.declare(options);
}

std::pair<Path, std::optional<Path>> PathArguments::read(Console& console) const {
  Path x = input_.read_path(x_, console);
  if (!y_) {
    return {std::move(x), std::nullopt};
  }
  Path y = *y_ == x_ ? x : input_.read_path(*y_, console);
  require_same_channels(x, x_, y, *y_);
  return {std::move(x), std::move(y)};
}

}  // namespace freesig::cli
