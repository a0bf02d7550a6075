#include "freesig/io/read.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <filesystem>

#include "freesig/core/cancellation.hpp"
#include "freesig/core/error.hpp"
#include "freesig/io/arff.hpp"
#include "freesig/io/files.hpp"
#include "freesig/io/npy.hpp"
#include "freesig/io/table_file.hpp"
#include "freesig/io/tagged.hpp"
#include "freesig/io/text.hpp"
#include "freesig/io/ts.hpp"
#include "freesig/io/ucr.hpp"

namespace freesig::io {
namespace {

// Which paths of a source to read.
struct Selection {
  std::optional<std::size_t> position;
  bool must_be_single = false;

  // The half-open range of positions among `size` paths.
  [[nodiscard]] std::pair<std::size_t, std::size_t> among(std::size_t size,
                                                          std::string_view advice = "") const {
    if (position && *position >= size) {
      throw InputError(
          fmt::format("there is no position {}; the positions are 0 to {}", *position, size - 1));
    }
    if (!position && must_be_single && size > 1) {
      throw InputError(fmt::format(
          "this is a collection of {} paths; add :K to its name for position K, from 0{}", size,
          advice));
    }
    return {position.value_or(0), position ? *position + 1 : size};
  }
};

template <class File>
Collection paths_in(const File& file, const Selection& selection, const ReadOptions& options,
                    std::string_view advice = "") {
  const auto [first, last] = selection.among(file.size(), advice);
  const std::vector<std::string> labels = file.labels();
  Collection collection;
  for (std::size_t k = first; k < last; ++k) {
    cancellation_point();
    collection.paths.push_back(file.path(k, options));
    require_same_channels(collection.paths.front(), collection.paths.back());
    if (!labels.empty()) {
      collection.labels.push_back(labels[k]);
    }
  }
  return collection;
}

std::string extension_of(const std::filesystem::path& file) {
  return folded(file.extension().string());
}

Collection read_one_file(const std::string& file, const Selection& selection, ReadOptions options) {
  const std::string name = file == "-" ? "standard input" : file;
  options.warn = [&name, warn = options.warn](const std::string& message) {
    warn(name + ": " + message);
  };
  const std::string bytes = read_file(file);
  return naming(name, [&] {
    if (NpyFile::recognises(bytes) || extension_of(file) == ".npy") {
      return paths_in(NpyFile(bytes), selection, options);
    }
    if (ArffFile::recognises(bytes) || extension_of(file) == ".arff") {
      return paths_in(ArffFile(bytes, options), selection, options);
    }
    if (starts_with_tag(bytes) || extension_of(file) == ".ts") {
      return paths_in(TsFile(bytes), selection, options);
    }
    constexpr std::string_view advice = ", or give --layout path if its rows are one path";
    Records records = read_records(bytes, options);
    if (UcrFile::recognises(records, file, selection.must_be_single && !selection.position,
                            options)) {
      return paths_in(UcrFile(std::move(records), options), selection, options, advice);
    }
    return paths_in(TableFile(std::move(records), options), selection, options, advice);
  });
}

// In version order, so that path2 comes before path10.
std::vector<std::string> path_files_in(const std::string& folder, const ReadOptions& options) {
  constexpr auto extensions =
      std::to_array<std::string_view>({".csv", ".tsv", ".txt", ".dat", ".npy"});
  std::vector<std::string> files;
  for (const std::filesystem::directory_entry& entry :
       std::filesystem::directory_iterator(folder)) {
    if (entry.path().filename().string().starts_with('.')) {
      continue;
    }
    if (!entry.is_directory() && std::ranges::count(extensions, extension_of(entry.path())) > 0) {
      files.push_back(entry.path());
    } else {
      options.warn(entry.path().string() + " is left out: it is not a path file by its name");
    }
  }
  if (files.empty()) {
    throw InputError(folder + ": the folder holds no .csv, .tsv, .txt, .dat or .npy file");
  }
  std::ranges::sort(files, [](const std::string& a, const std::string& b) {
    return strverscmp(a.c_str(), b.c_str()) < 0;
  });
  return files;
}

Collection read_folder(const std::string& folder, const Selection& selection, ReadOptions options) {
  std::vector<std::string> names;
  options.channel_names = options.channel_names != nullptr ? options.channel_names : &names;
  const std::vector<std::string> files = path_files_in(folder, options);
  const auto [first, last] = naming(folder, [&] { return selection.among(files.size()); });
  Collection collection;
  std::vector<Path>& paths = collection.paths;
  for (std::size_t k = first; k < last; ++k) {
    paths.push_back(std::move(read_one_file(files[k], {std::nullopt, true}, options).paths[0]));
    naming(files[first] + " and " + files[k],
           [&] { require_same_channels(paths.front(), paths.back()); });
  }
  return collection;
}

Collection read_source(std::string source, bool must_be_single, const ReadOptions& options) {
  Selection selection{std::nullopt, must_be_single};
  std::error_code unreadable;  // Left for read_file to report.
  const std::size_t colon = source.rfind(':');
  if (colon != std::string::npos && !std::filesystem::exists(source, unreadable)) {
    selection.position = whole_number(std::string_view(source).substr(colon + 1));
    source.resize(selection.position ? colon : source.size());
  }
  return source != "-" && std::filesystem::is_directory(source, unreadable)
             ? read_folder(source, selection, options)
             : read_one_file(source, selection, options);
}

}  // namespace

Layout parse_layout(std::string_view name) {
  if (!is_one_of(name, {"auto", "path", "ucr"})) {
    throw InputError("the layout must be auto, path or ucr, not " + excerpt(name));
  }
  return name == "auto" ? Layout::automatic : name == "path" ? Layout::path : Layout::ucr;
}

Missing parse_missing(std::string_view name) {
  if (!is_one_of(name, {"refuse", "skip"})) {
    throw InputError("missing must be refuse or skip, not " + excerpt(name));
  }
  return name == "skip" ? Missing::skip : Missing::refuse;
}

Path read_path(const std::string& source, const ReadOptions& options) {
  return std::move(read_source(source, true, options).paths.front());
}

Collection read_collection(const std::string& source, const ReadOptions& options) {
  return read_source(source, false, options);
}

}  // namespace freesig::io
