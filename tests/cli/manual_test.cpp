// Runs the examples of the manual. In a ```console block, a line that starts with "$ " is a command
// and the lines below it are what it prints, with "..." standing for any text.

#include <fnmatch.h>
#include <gtest/gtest.h>

#include <sstream>

#include "freesig/tests/support/files.hpp"
#include "freesig/tests/support/program.hpp"

namespace freesig::test {
namespace {

struct ManualExample {
  std::string command;
  std::string output;
};

std::vector<ManualExample> examples_in(const std::string& page) {
  std::vector<ManualExample> examples;
  std::istringstream lines(contents_of(source_file(page)));
  bool in_block = false;
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("```")) {
      in_block = line == "```console";
    } else if (in_block && line.starts_with("$ ")) {
      examples.push_back({line.substr(2), ""});
    } else if (in_block) {
      examples.at(examples.size() - 1).output += line + '\n';
    }
  }
  return examples;
}

std::string as_glob(std::string_view text) {
  std::string glob;
  while (!text.empty()) {
    const bool gap = text.starts_with("...");
    glob += gap ? std::string("*") : std::string{'\\', text.front()};
    text.remove_prefix(gap ? 3 : 1);
  }
  return glob;
}

class Manual : public testing::TestWithParam<const char*> {};

TEST_P(Manual, PrintsWhatItShows) {
  const ScratchFolder folder;
  std::filesystem::copy(source_file("examples"), folder.path("examples"));
  const std::vector<ManualExample> examples = examples_in(GetParam());
  EXPECT_FALSE(examples.empty());
  for (const auto& [command, output] : examples) {
    const Finished run =
        run_command({"sh", "-c", "cd \"$1\"; PATH=\"$2:$PATH\"; exec 2>&1; " + command, "sh",
                     folder.path(), program().parent_path()});
    EXPECT_EQ(fnmatch(as_glob(output).c_str(), run.out.c_str(), 0), 0)
        << "$ " << command << "\nshows\n"
        << output << "but prints\n"
        << run.out;
  }
}

INSTANTIATE_TEST_SUITE_P(Pages, Manual,
                         testing::Values("README.md", "docs/command-line.md", "docs/formats.md",
                                         "docs/certified.md", "docs/limits.md", "docs/accuracy.md",
                                         "docs/choosing.md", "docs/symbolic.md"));

}  // namespace
}  // namespace freesig::test
