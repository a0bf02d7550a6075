#include "freesig/cli/symbolic_options.hpp"

#include <filesystem>

#include "freesig/io/write.hpp"

namespace freesig::cli {

symbolic::AnyPath read_any_path(const std::string& source, const InputOptions& input,
                                Console& console) {
  std::error_code unreadable;
  if (source.starts_with('(') &&
      !std::filesystem::exists(source.substr(0, source.rfind(':')), unreadable) &&
      !std::filesystem::exists(source, unreadable)) {
    return parse_spline(source);
  }
  return input.read_path(source, console);
}

void NotationOptions::declare(Options& options) {
  options.flag("--latex", latex_, "Write LaTeX, for math mode");
}

Option NotationOptions::declare_svg(Options& options) {
  return options.add("--svg", svg_, "Also draw the diagrams").value_name("FILE");
}

void NotationOptions::print(Console& console, const std::function<Json::Fields()>& fields,
                            const std::function<std::string(Notation)>& write) const {
  if (!console.json()) {
    console.result(nullptr, write(latex_ ? Notation::latex : Notation::text));
    return;
  }
  Json::Fields all = fields();
  if (latex_) {
    all.emplace_back("latex", write(Notation::latex));
  }
  console.result(Json::object(all), "");
}

void NotationOptions::draw(const std::function<std::string()>& to_svg) const {
  if (svg_) {
    io::write_file(*svg_, to_svg() + '\n');
  }
}

}  // namespace freesig::cli
