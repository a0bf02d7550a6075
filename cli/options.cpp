// The only file that includes CLI11.

#include "freesig/cli/options.hpp"

#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cmath>
#include <limits>

#include "freesig/cli/command.hpp"
#include "freesig/cli/program.hpp"
#include "freesig/core/error.hpp"
#include "freesig/core/limits.hpp"
#include "freesig/gpu/open.hpp"

namespace freesig::cli {
namespace {

// CLI11 takes "[a,b]" for a list and splits it, which would mangle another program's arguments.
// A trailing NUL, which no real argument has, stops that.
std::string shielded(const std::string& text) {
  return text.starts_with('[') && text.ends_with(']') ? text + '\0' : text;
}
std::string unshielded(const std::string& text) { return text.substr(0, text.find('\0')); }

void assign_argument(std::string& target, const std::string& text) { target = text; }
void assign_argument(Rational& target, const std::string& text) { target = Rational::parse(text); }

void assign_argument(double& target, const std::string& text) {
  target = Rational::parse(text).to_double();
  if (!std::isfinite(target)) {
    throw InputError(text + " is too large");
  }
}

template <std::integral T>
void assign_argument(T& target, const std::string& text) {
  const Rational value = Rational::parse(text);
  if (value.denominator() != 1 || value < std::numeric_limits<T>::min() ||
      value > std::numeric_limits<T>::max()) {
    throw InputError(fmt::format("{} is not a whole number from {} to {}", text,
                                 std::numeric_limits<T>::min(), std::numeric_limits<T>::max()));
  }
  target = static_cast<T>(std::stoull(value.to_string()));
}

template <class T>
void assign_argument(std::optional<T>& target, const std::string& text) {
  assign_argument(target.emplace(), text);
}

template <class T>
std::string default_text(const T& value) {
  return fmt::format("{}", value);
}
template <class T>
std::string default_text(const std::optional<T>& /*value*/) {
  return "";
}
std::string default_text(const Rational& value) { return value.to_string(); }

template <class T>
constexpr bool is_text = std::is_constructible_v<T, std::string>;

}  // namespace

Option& Option::required() {
  option_->required();
  return *this;
}

Option& Option::choices(const std::vector<std::string>& allowed) {
  option_->check(CLI::IsMember(allowed));
  return *this;
}

Option& Option::needs(const Option& other) {
  option_->needs(other.option_);
  return *this;
}

Option& Option::excludes(const Option& other) {
  option_->excludes(other.option_);
  return *this;
}

Option& Option::value_name(const std::string& name) {
  option_->type_name(name);
  return *this;
}

Option& Option::comma_separated() {
  option_->delimiter(',')->allow_extra_args(false);
  return *this;
}

template <class T>
Option Options::add(const std::string& name, T& target, const std::string& help) {
  const auto store = [name, &target](const std::string& text) {
    try {
      assign_argument(target, unshielded(text));
    } catch (const Error& error) {
      throw CLI::ValidationError(name, error.what());
    }
  };
  return Option(command_->add_option_function<std::string>(name, store, help)
                    ->type_name(is_text<T> ? "TEXT" : "NUMBER")
                    ->default_str(default_text(target)));
}

template Option Options::add(const std::string&, std::string&, const std::string&);
template Option Options::add(const std::string&, int&, const std::string&);
template Option Options::add(const std::string&, unsigned&, const std::string&);
template Option Options::add(const std::string&, std::size_t&, const std::string&);
template Option Options::add(const std::string&, double&, const std::string&);
template Option Options::add(const std::string&, Rational&, const std::string&);
template Option Options::add(const std::string&, std::optional<std::string>&, const std::string&);
template Option Options::add(const std::string&, std::optional<int>&, const std::string&);
template Option Options::add(const std::string&, std::optional<unsigned>&, const std::string&);
template Option Options::add(const std::string&, std::optional<std::size_t>&, const std::string&);
template Option Options::add(const std::string&, std::optional<double>&, const std::string&);
template Option Options::add(const std::string&, std::optional<Rational>&, const std::string&);

Option Options::add(const std::string& name, std::vector<std::string>& target,
                    const std::string& help) {
  const auto store = [&target](const std::vector<std::string>& texts) {
    target.resize(texts.size());
    std::ranges::transform(texts, target.begin(), unshielded);
  };
  return Option(command_->add_option_function<std::vector<std::string>>(name, store, help));
}

Option Options::flag(const std::string& name, bool& target, const std::string& help) {
  return Option(command_->add_flag(name, target, help));
}

Option Options::flag(const std::string& name, std::optional<bool>& target,
                     const std::string& help) {
  return Option(command_->add_flag_function(
      name, [&target](std::int64_t votes) { target = votes > 0; }, help));
}

int run_program(int argc, char** argv) {
  CLI::App app("Certified Schwinger-Dyson and signature kernels on paths.", "freesig");
  app.set_version_flag("--version", FREESIG_VERSION);
  app.require_subcommand(0, 1);

  bool json = false;
  unsigned threads = 0;
  std::string device = "cpu";
  const std::vector<CommandEntry> entries = all_commands();
  for (const CommandEntry& entry : entries) {
    Options options(*app.add_subcommand(std::string(entry.name), std::string(entry.summary)));
    entry.command->declare(options);
    options.flag("--json", json, "Print one JSON object");
    options.add("--threads", threads, "Threads to use; 0 is all that this process may use");
    options.add("--device", device, "Where to compute").choices({"cpu", "cuda"});
  }

  try {
    std::vector<std::string> last_first;
    for (int i = argc - 1; i > 0; --i) {
      last_first.push_back(shielded(argv[i]));
    }
    app.parse(last_first);
  } catch (const CLI::Success& help) {
    return app.exit(help);
  } catch (const CLI::ParseError& error) {
    const auto chosen = app.get_subcommands();
    throw InputError(fmt::format("{}; see 'freesig {}--help'", error.what(),
                                 chosen.empty() ? "" : chosen.front()->get_name() + " "));
  }
  require_at_most(threads, limits::threads, "--threads");
  for (const CommandEntry& entry : entries) {
    if (app.got_subcommand(std::string(entry.name))) {
      if (device == "cuda" && !entry.command->uses_accelerator()) {
        throw LimitError(fmt::format("'{}' runs only on the CPU; leave out --device", entry.name));
      }
      const auto accelerator = device == "cuda" ? gpu::open_cuda() : nullptr;
      Console console(json, threads, accelerator.get());
      return static_cast<int>(entry.command->run(console));
    }
  }
  throw InputError("name a command\n" + app.help());
}

}  // namespace freesig::cli
