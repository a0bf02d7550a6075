#include "freesig/io/npy.hpp"

#include "freesig/tests/fuzz/reader.hpp"

void fuzz(std::string_view bytes) {
  read_every_path(freesig::io::NpyFile(bytes), bytes, {.missing = missing_for(bytes)});
}
