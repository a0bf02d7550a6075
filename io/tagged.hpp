#pragma once

#include <string_view>
#include <vector>

#include "freesig/io/text.hpp"

// What .ts and ARFF share: @ tags, a line @data, and then one series a line.
namespace freesig::io {

/// Whether the first line that is not a comment is a tag.
bool starts_with_tag(std::string_view bytes);

/// Trimmed lines, without comments and empty ones.
struct TaggedText {
  std::vector<Line> tags;
  /// At least one.
  std::vector<Line> series;
};

/// `format` is for messages: "a .ts file".
TaggedText split_at_data(std::string_view bytes, std::string_view format);

}  // namespace freesig::io
