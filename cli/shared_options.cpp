#include "freesig/cli/shared_options.hpp"

#include <fmt/core.h>

#include "freesig/core/error.hpp"
#include "freesig/io/text.hpp"
#include "freesig/numerics/lifts.hpp"

namespace freesig::cli {

void SpecOptions::declare(Options& options) {
  options.add("--kind", kind_, "Schwinger-Dyson or signature kernel").choices({"sd", "sig"});
  options.add("--scale", scale_, "Multiply the data by this, or each channel by its own; or auto")
      .value_name("S[,S...]|auto");
  options.flag("--base-point", spec_.base_point, "Start each path from the origin");
  options.flag("--add-time", spec_.add_time, "Append a channel that runs from 0 to 1");
  options.add("--time-weight", spec_.time_weight, "Multiply the time channel by this");
  options.add("--time-unit", spec_.time_unit, "Time reaches 1 after this long, not at the end");
  options.flag("--lead-lag", spec_.lead_lag, "Apply the lead-lag transform");
  const Option rbf =
      options.add("--rbf", rbf_, "Lift the points by a Gaussian kernel of this width")
          .value_name("SIGMA|median");
  options.add("--lift", lift_, "Or by matern12, matern32, matern52, or rq and its alpha")
      .value_name("NAME:SIGMA")
      .excludes(rbf);
  options.add("--level", spec_.level, "Cut the kernel's series after this level");
  options.add("--method", method_, "Insist on one method, or on Arb alone")
      .choices({"automatic", "diagrams", "fock", "automata", "sweep", "features", "balls"});
}

std::pair<KernelSpec, Fit> SpecOptions::parse() const {
  KernelSpec spec = spec_;
  Fit fit;
  spec.kind = parse_kind(kind_);
  spec.method = parse_method(method_);
  io::naming("--scale", [&] {
    fit.scale = scale_ == "auto";
    for (const std::string_view item : io::split(fit.scale ? "1" : std::string_view(scale_), ',')) {
      spec.channel_scales.push_back(Rational::parse(item));
    }
  });
  if (spec.channel_scales.size() == 1) {
    spec.scale = std::exchange(spec.channel_scales, {}).front();
  }
  if (rbf_ || lift_) {
    io::naming(rbf_ ? "--rbf" : "--lift", [&] {
      const std::string text = rbf_ ? "rbf:" + *rbf_ : *lift_;
      const std::size_t colon = text.find(':');
      if (colon == std::string::npos) {
        throw InputError("give a name and a width, as in matern32:0.5 or matern32:median");
      }
      spec.lift = parse_lift(text.substr(0, colon));
      fit.width = text.substr(colon + 1) == "median";
      spec.rbf_sigma = fit.width ? 1 : Rational::parse(text.substr(colon + 1));
    });
  }
  return {spec, fit};
}

KernelSpec SpecOptions::spec(Accelerator* accelerator) const {
  auto [spec, fit] = parse();
  if (fit.scale || fit.width) {
    throw InputError("only kernel, gram and mmd fit --scale auto and a median width; give numbers");
  }
  require_consistent(spec);
  spec.accelerator = accelerator;
  return spec;
}

KernelSpec SpecOptions::spec(Paths xs, Paths ys, bool own_times, Console& console) {
  auto [spec, fit] = parse();
  spec.accelerator = console.accelerator();
  spec.own_times = own_times;
  require_consistent(spec);
  if (!fit.scale && !fit.width) {
    return spec;
  }
  spec = fitted(spec, fit, xs, ys);
  std::string text;
  if (fit.scale) {
    fitted_.emplace_back("scale", spec.scale.to_double());
    text += fmt::format(" --scale {}", spec.scale.to_double());
  }
  if (fit.width) {
    fitted_.emplace_back("rbf", spec.rbf_sigma->to_double());
    text +=
        fmt::format(" {}{}", rbf_ ? "--rbf " : "--lift " + lift_->substr(0, lift_->find(':') + 1),
                    spec.rbf_sigma->to_double());
  }
  console.warn(fmt::format("fitted to {}:{}", xs.empty() ? "YS" : "the data", text));
  return spec;
}

Json SpecOptions::report(Json::Fields fields) const {
  fields.insert(fields.end(), fitted_.begin(), fitted_.end());
  return Json::object(fields);
}

void InputOptions::declare_times(Options& options) {
  options
      .add("--times", options_.times, "Add time, spaced as in this column, or a .ts file's stamps")
      .value_name("COLUMN|stamps");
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
