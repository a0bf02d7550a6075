#pragma once

#include "freesig/io/read.hpp"
#include "freesig/tests/fuzz/target.hpp"

/// No file gives more numbers than it has bytes, or labels for only some of its paths.
template <class File>
void read_every_path(const File& file, std::string_view bytes,
                     const freesig::io::ReadOptions& options) {
  for (std::size_t k = 0; k < file.size(); ++k) {
    const freesig::Path path = file.path(k, options);
    require(path.points() * path.channels() <= bytes.size());
  }
  require(file.labels().empty() || file.labels().size() == file.size());
}

/// The length of the input chooses whether holes are skipped.
inline freesig::io::Missing missing_for(std::string_view bytes) {
  return bytes.size() % 11 < 5 ? freesig::io::Missing::skip : freesig::io::Missing::refuse;
}
