#include "freesig/io/files.hpp"

#include <fmt/core.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <system_error>

#include "freesig/core/cancellation.hpp"
#include "freesig/core/error.hpp"
#include "freesig/core/limits.hpp"

namespace freesig::io {

std::string read_file(const std::string& file) {
  const auto failure = [&file] {
    return InputError(fmt::format("{}: {}", file, std::generic_category().message(errno)));
  };
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> opened(
      file == "-" ? nullptr : std::fopen(file.c_str(), "rb"), std::fclose);
  std::FILE* const stream = file == "-" ? stdin : opened.get();
  if (stream == nullptr) {
    throw failure();
  }

  std::string bytes;
  const auto make_room = [&](std::size_t size) {
    // The values are held beside the bytes while they are converted.
    require_memory(2 * static_cast<double>(size), "reading " + file, "split it into smaller files");
    bytes.reserve(size);
  };
  if (opened && std::filesystem::is_regular_file(file)) {
    make_room(std::filesystem::file_size(file));
  }
  std::array<char, std::size_t{1} << 16> block{};
  while (const std::size_t count = std::fread(block.data(), 1, block.size(), stream)) {
    cancellation_point();
    if (bytes.size() + count > bytes.capacity()) {
      make_room(2 * (bytes.size() + count));
    }
    bytes.append(block.data(), count);
  }
  if (std::ferror(stream) != 0) {
    throw failure();
  }
  return bytes;
}

}  // namespace freesig::io
