#include <array>

#include "freesig/io/table_file.hpp"
#include "freesig/io/ucr.hpp"
#include "freesig/tests/fuzz/reader.hpp"

// The length of the input chooses the options.
void fuzz(std::string_view bytes) {
  constexpr std::array<std::optional<bool>, 3> choices{std::nullopt, true, false};
  const std::size_t dial = bytes.size();
  freesig::io::ReadOptions options{.header = choices[dial % 3],
                                   .decimal_comma = choices[dial / 3 % 3],
                                   .oldest_first = dial % 5 == 0,
                                   .transpose = choices[dial % 7 % 3],
                                   .missing = missing_for(bytes)};
  if (dial % 2 == 0) {
    options.columns = {dial % 4 == 0 ? "1" : "x"};
  }
  const freesig::io::Records records = freesig::io::read_records(bytes, options);
  if (freesig::io::UcrFile::recognises(records, dial % 13 == 0 ? "a_TRAIN" : "a", true, options)) {
    read_every_path(freesig::io::UcrFile(records, options), bytes, options);
  } else {
    read_every_path(freesig::io::TableFile(records, options), bytes, options);
  }
}
