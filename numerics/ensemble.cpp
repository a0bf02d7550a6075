#include "freesig/numerics/ensemble.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "freesig/core/error.hpp"

namespace freesig {
namespace {

using ThreeNames = std::array<std::string_view, 3>;
constexpr ThreeNames group_names{"unitary", "gl-complex", "gl-real"};
constexpr ThreeNames law_names{"gaussian", "rademacher", "uniform"};

template <class Enum>
Enum parse_one_of(const ThreeNames& names, std::string_view name, std::string_view what) {
  const auto position = std::ranges::find(names, name) - names.begin();
  if (position == std::ssize(names)) {
    throw InputError(fmt::format("unknown {} '{}': choose {}, {} or {}", what, name, names[0],
                                 names[1], names[2]));
  }
  return static_cast<Enum>(position);
}

}  // namespace

std::string_view to_string(Group group) { return group_names.at(static_cast<std::size_t>(group)); }
std::string_view to_string(EntryLaw law) { return law_names.at(static_cast<std::size_t>(law)); }

Group parse_group(std::string_view name) { return parse_one_of<Group>(group_names, name, "group"); }

EntryLaw parse_entry_law(std::string_view name) {
  return parse_one_of<EntryLaw>(law_names, name, "law of entries");
}

}  // namespace freesig
