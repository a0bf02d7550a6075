#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "freesig/core/path.hpp"

namespace freesig::io {

/// What a row of delimited text is: a point of the one path, or a class label and a whole series.
enum class Layout { automatic, path, ucr };
/// What becomes of a point with a hole.
enum class Missing { refuse, skip };

/// From "auto", "path" or "ucr".
Layout parse_layout(std::string_view name);
/// From "refuse" or "skip".
Missing parse_missing(std::string_view name);

struct ReadOptions {
  /// The channels to keep, in this order: names in any letter case, or numbers from 0, or ranges
  /// of numbers such as "2-5". None means every column.
  std::vector<std::string> columns = {};
  /// Whether the first row of a text file holds names. By default it does if it holds no number.
  std::optional<bool> header = std::nullopt;
  /// Whether "1,5" is the number 1.5, for the files in which it could be two numbers.
  std::optional<bool> decimal_comma = std::nullopt;
  /// Takes the rows as they stand even if a date column runs backwards.
  bool keep_order = false;
  /// Reverses the rows if a date column runs backwards throughout.
  bool oldest_first = false;
  /// Lines to pass over at the top of a text file.
  std::size_t skip_lines = 0;
  /// Whether each column is a point and each row a channel. By default it is not, and an array
  /// that looks as if it were is refused.
  std::optional<bool> transpose = std::nullopt;
  Missing missing = Missing::refuse;
  Layout layout = Layout::automatic;
  /// The columns that tell the series of a long table apart, if their names are not usual ones.
  std::vector<std::string> series = {};
  /// The column of a long table, or the ARFF attribute, that holds the labels.
  std::optional<std::string> label = std::nullopt;
  /// If set, the first file with named channels leaves their names here, and a later file with the
  /// same names in another order is refused. The files of one folder are always compared.
  std::vector<std::string>* channel_names = nullptr;
  /// Told of anything that was read but looks like a mistake.
  std::function<void(const std::string& message)> warn = [](const std::string&) {};
  /// The column that holds the times, which becomes the last channel, for KernelSpec::own_times.
  /// Dates are seconds from a path's first. "stamps" stands for the time stamps of a .ts file.
  std::optional<std::string> times = std::nullopt;
};

struct Collection {
  /// At least one, all with the same number of channels.
  std::vector<Path> paths;
  /// One for each path if the file has labels or names its series, otherwise none.
  std::vector<std::string> labels = {};
};

/// Reads a text file, a 1-D or 2-D .npy file, "-" for standard input, or "FILE:K" for position K
/// of a collection. Every error names the file, and the line where there is one.
Path read_path(const std::string& source, const ReadOptions& options = {});

/// Reads a 3-D .npy file, a .ts, ARFF or UCR file, a long table or a folder of path files. One path
/// is a collection of one.
Collection read_collection(const std::string& source, const ReadOptions& options = {});

}  // namespace freesig::io
