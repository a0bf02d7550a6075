#include "freesig/io/arff.hpp"

#include "freesig/tests/fuzz/reader.hpp"

void fuzz(std::string_view bytes) {
  read_every_path(freesig::io::ArffFile(bytes, {}), bytes, {.missing = missing_for(bytes)});
}
