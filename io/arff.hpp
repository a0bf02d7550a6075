#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "freesig/core/path.hpp"
#include "freesig/io/read.hpp"
#include "freesig/io/text.hpp"

namespace freesig::io {

/// Weka's format, as the UCR and UEA archives use it: one series a line, either in numeric
/// attributes or, a channel at a time, in a relational one. The bytes must outlive this object.
class ArffFile {
 public:
  ArffFile(std::string_view bytes, const ReadOptions& options);

  /// Whether the text starts with tags, and one of them declares an attribute.
  static bool recognises(std::string_view bytes);

  [[nodiscard]] std::size_t size() const { return series_.size(); }
  [[nodiscard]] Path path(std::size_t position, const ReadOptions& options) const;
  /// One for each series, or none.
  [[nodiscard]] std::vector<std::string> labels() const;

 private:
  enum class Type { number, text, relation };

  void read_attributes(const std::vector<Line>& tags);
  void find_label(const ReadOptions& options);
  void find_values();
  [[nodiscard]] std::vector<std::string_view> cells_of(const Line& line) const;

  std::vector<Line> series_;
  std::vector<std::string> names_;
  std::vector<Type> types_;
  std::optional<std::size_t> label_;
  /// The numeric attributes that make the series, or the one relational attribute.
  std::vector<std::size_t> values_;
};

}  // namespace freesig::io
