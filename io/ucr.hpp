#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "freesig/core/path.hpp"
#include "freesig/io/cells.hpp"
#include "freesig/io/read.hpp"
#include "freesig/io/records.hpp"
#include "freesig/io/table.hpp"

namespace freesig::io {

/// The layout of the UCR archive: delimited text, each row a class label and then a series in one
/// channel.
class UcrFile {
 public:
  UcrFile(Records records, const ReadOptions& options);

  /// Whether the options, the file's name or its cells say that it has this layout. A file that
  /// leaves it in doubt is a path if `one_path_wanted`, and is otherwise refused.
  static bool recognises(const Records& records, const std::string& file, bool one_path_wanted,
                         const ReadOptions& options);

  [[nodiscard]] std::size_t size() const { return table_.rows.size(); }
  [[nodiscard]] Path path(std::size_t position, const ReadOptions& options) const;
  [[nodiscard]] std::vector<std::string> labels() const;

 private:
  Table table_;
  NumberStyle style_;
};

}  // namespace freesig::io
