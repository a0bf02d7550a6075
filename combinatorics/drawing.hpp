#pragma once

#include <cstddef>
#include <span>
#include <string>

#include "freesig/combinatorics/dyck.hpp"

/// Pictures of Dyck words in SVG. The classes c0 to c7 give the generations from 1 their colours,
/// which a page may override.
namespace freesig {

struct Figure {
  std::size_t width = 0;
  std::size_t height = 0;
  std::string label{};
  std::string elements{};

  /// An element for an HTML page, or with `standalone` a file.
  [[nodiscard]] std::string svg(bool standalone = false) const;
};

/// The word's pairing as arcs over its parentheses.
Figure arc_diagram(const DyckWord& word);
/// Its plane tree, growing upwards.
Figure tree_diagram(const DyckWord& word);

/// The words' figures in rows. Throws LimitError past 5,000 of them.
Figure sheet(std::span<const DyckWord> words, Figure (*draw)(const DyckWord&));

}  // namespace freesig
