#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "freesig/core/path.hpp"
#include "freesig/io/read.hpp"

namespace freesig::io {

/// NumPy's format, holding one path (points, or points by channels) or a collection (paths by
/// points by channels). The bytes must outlive this object.
class NpyFile {
 public:
  explicit NpyFile(std::string_view bytes);

  static bool recognises(std::string_view bytes);

  [[nodiscard]] std::size_t size() const { return extents_[0]; }
  [[nodiscard]] Path path(std::size_t position, const ReadOptions& options) const;
  [[nodiscard]] static std::vector<std::string> labels() { return {}; }

 private:
  void read_type(std::string_view descriptor);
  [[nodiscard]] std::uint64_t bits_at(std::size_t index) const;
  [[nodiscard]] double float_at(std::size_t index) const;
  [[nodiscard]] Rational integer_at(std::size_t index) const;
  /// Whether every path does, with the axes as they stand.
  [[nodiscard]] bool starts_at_origin() const;

  std::string_view data_;
  char kind_ = 'f';
  std::size_t item_size_ = 0;
  bool big_endian_ = false;
  std::array<std::size_t, 3> extents_{1, 1, 1};
  std::array<std::size_t, 3> strides_{};
  bool starts_at_origin_ = false;
};

/// What precedes float64 values in C order and this machine's byte order.
std::string npy_header(const std::vector<std::size_t>& shape);

}  // namespace freesig::io
