#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "freesig/core/path.hpp"
#include "freesig/io/read.hpp"
#include "freesig/io/text.hpp"

namespace freesig::io {

/// The .ts format of aeon and sktime: @ tags, then one series a line, with colons between channels.
/// A series is parsed when it is asked for. The bytes must outlive this object.
class TsFile {
 public:
  explicit TsFile(std::string_view bytes);

  [[nodiscard]] std::size_t size() const { return series_.size(); }
  [[nodiscard]] Path path(std::size_t position, const ReadOptions& options) const;
  /// One for each series, or none.
  [[nodiscard]] std::vector<std::string> labels() const;

 private:
  void read_tag(const Line& line);

  std::vector<Line> series_;
  bool stamped_ = false;
  bool labelled_ = false;
  std::vector<std::string> classes_;
  std::size_t channels_ = 0;
  bool equal_length_ = false;
  std::size_t length_ = 0;
};

}  // namespace freesig::io
