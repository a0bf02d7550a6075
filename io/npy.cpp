#include "freesig/io/npy.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "freesig/core/cancellation.hpp"
#include "freesig/core/error.hpp"
#include "freesig/core/limits.hpp"
#include "freesig/io/channels.hpp"
#include "freesig/io/holes.hpp"
#include "freesig/io/text.hpp"

namespace freesig::io {
namespace {

constexpr std::string_view npy_magic = "\x93NUMPY";

std::uint64_t unsigned_from(std::string_view bytes, bool big_endian) {
  std::uint64_t value = 0;
  for (std::size_t k = 0; k < bytes.size(); ++k) {
    value = value << 8 | static_cast<unsigned char>(bytes[big_endian ? k : bytes.size() - 1 - k]);
  }
  return value;
}

std::string_view take_bytes(std::string_view& bytes, std::size_t count) {
  if (bytes.size() < count) {
    throw InputError("the .npy file is truncated inside its header");
  }
  const std::string_view taken = bytes.substr(0, count);
  bytes.remove_prefix(count);
  return taken;
}

[[noreturn]] void damaged_header(std::string_view key) {
  throw InputError(fmt::format("the .npy header has no valid '{}'", key));
}

// The header is a Python dictionary. This gives the text from a key's value to the end.
std::string_view value_onwards(std::string_view header, std::string_view key) {
  const std::size_t colon = header.find(':', header.find(key));
  if (colon == std::string_view::npos) {
    damaged_header(key);
  }
  return trimmed(header.substr(colon + 1));
}

std::vector<std::size_t> read_shape(std::string_view text) {
  const std::size_t end = text.find(')');
  if (!text.starts_with('(') || end == std::string_view::npos) {
    damaged_header("shape");
  }
  std::vector<std::string_view> parts = split(text.substr(1, end - 1), ',');
  if (trimmed(parts.back()).empty()) {
    parts.pop_back();
  }
  std::vector<std::size_t> shape;
  for (const std::string_view part : parts) {
    // Python 2 wrote 3L for a long.
    const std::optional<std::size_t> extent = whole_number(trimmed(part.substr(0, part.find('L'))));
    if (!extent) {
      damaged_header("shape");
    }
    shape.push_back(*extent);
  }
  return shape;
}

double half_float(std::uint64_t bits) {
  const auto exponent = static_cast<int>(bits >> 10 & 31);
  const auto fraction = static_cast<double>(bits & 1023);
  double size =
      exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(1024 + fraction, exponent - 25);
  if (exponent == 31) {
    size = fraction == 0 ? HUGE_VAL : NAN;
  }
  return bits >> 15 != 0 ? -size : size;
}

}  // namespace

bool NpyFile::recognises(std::string_view bytes) { return bytes.starts_with(npy_magic); }

NpyFile::NpyFile(std::string_view bytes) {
  if (take_bytes(bytes, npy_magic.size()) != npy_magic) {
    throw InputError("this is not a .npy file: it does not start with \\x93NUMPY");
  }
  const int version = static_cast<unsigned char>(take_bytes(bytes, 2)[0]);
  if (version < 1 || version > 3) {
    throw InputError(fmt::format("version {} of the .npy format is not known", version));
  }
  const std::size_t header_size = unsigned_from(take_bytes(bytes, version == 1 ? 2 : 4), false);
  const std::string_view header = take_bytes(bytes, header_size);
  data_ = bytes;

  read_type(value_onwards(header, "descr"));
  const std::vector<std::size_t> shape = read_shape(value_onwards(header, "shape"));
  if (shape.empty() || shape.size() > 3) {
    throw InputError(
        fmt::format("the array has {} axes; a path has 2 (points, channels) and a "
                    "collection 3 (paths, points, channels)",
                    shape.size()));
  }
  std::ranges::copy(shape, extents_.begin() + (shape.size() == 3 ? 0 : 1));
  const auto [paths, rows, columns] = extents_;
  // In doubles, since a damaged shape could overflow an integer.
  const double expected = static_cast<double>(item_size_) * static_cast<double>(paths) *
                          static_cast<double>(rows) * static_cast<double>(columns);
  if (expected == 0) {
    throw InputError("the array is empty");
  }
  if (const auto found = static_cast<double>(data_.size()); found != expected) {
    throw InputError(fmt::format(
        "the .npy file {}: its shape needs {:.0f} bytes of data, and it has {:.0f}",
        found < expected ? "is truncated" : "holds more than one array", expected, found));
  }

  const std::string_view order = value_onwards(header, "fortran_order");
  if (order.starts_with("True")) {
    strides_ = {1, paths, paths * rows};
  } else if (order.starts_with("False")) {
    strides_ = {rows * columns, columns, 1};
  } else {
    damaged_header("fortran_order");
  }
  starts_at_origin_ = starts_at_origin();
}

void NpyFile::read_type(std::string_view descriptor) {
  const bool in_quotes = descriptor.starts_with('\'') || descriptor.starts_with('"');
  const std::string_view type =
      in_quotes ? descriptor.substr(1, descriptor.find(descriptor[0], 1) - 1) : "structured";
  if (type.starts_with("|O")) {
    throw InputError(
        "this is an object array, which only Python can read; save paths of unequal "
        "lengths as a folder of files or as .ts");
  }
  constexpr auto known = std::to_array<std::string_view>(
      {"f2", "f4", "f8", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "b1"});
  if (type.find_first_of("<>|") != 0 || std::ranges::count(known, type.substr(1)) == 0) {
    throw InputError(
        fmt::format("an array of type {} is not read; save integers, or floats of up "
                    "to 64 bits",
                    excerpt(type)));
  }
  big_endian_ = type[0] == '>';
  kind_ = type[1];
  item_size_ = type[2] - '0';
}

std::uint64_t NpyFile::bits_at(std::size_t index) const {
  return unsigned_from(data_.substr(index * item_size_, item_size_), big_endian_);
}

double NpyFile::float_at(std::size_t index) const {
  const std::uint64_t bits = bits_at(index);
  if (item_size_ == 2) {
    return half_float(bits);
  }
  return item_size_ == 4 ? std::bit_cast<float>(static_cast<std::uint32_t>(bits))
                         : std::bit_cast<double>(bits);
}

Rational NpyFile::integer_at(std::size_t index) const {
  const std::size_t spare_bits = 64 - 8 * item_size_;
  return kind_ == 'i'
             ? Rational(static_cast<std::int64_t>(bits_at(index) << spare_bits) >> spare_bits)
             : Rational(bits_at(index));
}

bool NpyFile::starts_at_origin() const {
  for (std::size_t k = 0; k < size(); ++k) {
    for (std::size_t j = 0; j < extents_[2]; ++j) {
      const std::size_t index = k * strides_[0] + j * strides_[2];
      if (kind_ == 'f' ? float_at(index) != 0 : bits_at(index) != 0) {
        return false;
      }
    }
  }
  return true;
}

Path NpyFile::path(std::size_t position, const ReadOptions& options) const {
  const std::size_t point_axis = options.transpose == true ? 2 : 1;
  const std::size_t channel_axis = 3 - point_axis;
  refuse_if_transposed(extents_[1], extents_[2], starts_at_origin_, options);
  require_at_most(static_cast<double>(extents_[point_axis]), limits::points,
                  "the number of points");
  const std::vector<std::size_t> channels = pick_channels(extents_[channel_axis], options);
  const double bytes_per_value = kind_ == 'f' ? 8 : 100;
  require_memory(
      bytes_per_value * static_cast<double>(size() * extents_[point_axis] * channels.size()),
      "holding the array", "split it, and save it as float64");

  const auto index = [&](std::size_t i, std::size_t j) {
    return position * strides_[0] + i * strides_[point_axis] + channels[j] * strides_[channel_axis];
  };
  const auto is_nan = [&](std::size_t i, std::size_t j) {
    return kind_ == 'f' && std::isnan(float_at(index(i, j)));
  };
  const auto gather = [&](auto value_at) {
    const std::vector<std::size_t> kept =
        points_to_read(extents_[point_axis], channels.size(), is_nan, options.missing, true);
    Matrix<decltype(value_at(0, 0))> points(kept.size(), channels.size());
    for (std::size_t i = 0; i < points.rows(); ++i) {
      cancellation_point();
      for (std::size_t j = 0; j < points.columns(); ++j) {
        points(i, j) = value_at(kept[i], j);
      }
    }
    return Path(std::move(points));
  };
  const auto finite_at = [&](std::size_t i, std::size_t j) {
    const double value = float_at(index(i, j));
    if (!std::isfinite(value)) {
      throw InputError(fmt::format(
          "point {}, channel {} is {}, not a finite number{}", i, channels[j], value,
          std::isnan(value) ? "; fill the hole, or leave such points out with --missing skip"
                            : ""));
    }
    return value;
  };
  const auto read = [&] {
    return kind_ == 'f'
               ? gather(finite_at)
               : gather([&](std::size_t i, std::size_t j) { return integer_at(index(i, j)); });
  };
  return size() == 1 ? read() : naming(fmt::format("path {}", position), read);
}

std::string npy_header(const std::vector<std::size_t>& shape) {
  std::string extents;
  for (const std::size_t extent : shape) {
    extents += fmt::format("{},", extent);
  }
  std::string header = fmt::format("{{'descr': '{}f8', 'fortran_order': False, 'shape': ({}), }}",
                                   std::endian::native == std::endian::little ? '<' : '>', extents);
  // The data starts at a multiple of 64 bytes, after the magic, the version and this length.
  constexpr std::size_t prefix = 10;
  header.resize((prefix + header.size() + 64) / 64 * 64 - prefix - 1, ' ');
  header += '\n';
  return std::string(npy_magic) + '\1' + '\0' + static_cast<char>(header.size() % 256) +
         static_cast<char>(header.size() / 256) + header;
}

}  // namespace freesig::io
