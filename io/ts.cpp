#include "freesig/io/ts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "freesig/core/error.hpp"
#include "freesig/io/channels.hpp"
#include "freesig/io/holes.hpp"
#include "freesig/io/order.hpp"
#include "freesig/io/stamps.hpp"
#include "freesig/io/tagged.hpp"

namespace freesig::io {
namespace {

// Splits at the separators outside brackets, since a time stamp has colons of its own.
std::vector<std::string_view> split_outside_brackets(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  std::size_t start = 0;
  bool in_brackets = false;
  for (std::size_t k = 0; k < text.size(); ++k) {
    in_brackets = text[k] == '(' || (in_brackets && text[k] != ')');
    if (text[k] == separator && !in_brackets) {
      parts.push_back(text.substr(start, k - start));
      start = k + 1;
    }
  }
  parts.push_back(text.substr(start));
  return parts;
}

// Turns "(stamp,value)" into the value, and gives the stamps.
Stamps take_stamps(std::vector<std::string_view>& cells, std::size_t channel, std::size_t line) {
  Stamps stamps{fmt::format("a time stamp of channel {}", channel)};
  for (std::string_view& cell : cells) {
    cell = trimmed(cell);
    const std::size_t comma = cell.rfind(',');
    if (!cell.starts_with('(') || !cell.ends_with(')') || comma == std::string_view::npos) {
      fail_at(line, excerpt(cell) + " is not (time stamp,value), as @timeStamps true promises");
    }
    stamps.list.push_back({line, std::string(trimmed(cell.substr(1, comma - 1)))});
    cell = cell.substr(comma + 1, cell.size() - comma - 2);
  }
  return stamps;
}

std::vector<std::string> times_as_text(const Stamps& stamps) {
  std::vector<std::string> times(stamps.list.size());
  if (!stamps.list.empty() && is_date(stamps.list[0].text)) {
    std::ranges::transform(seconds_of(stamps), times.begin(), &Rational::to_string);
  } else {
    std::ranges::transform(stamps.list, times.begin(), &Stamp::text);
  }
  return times;
}

// Leaves the picked channels with bare values, oldest first, at the stamps of the first of them.
// Returns those stamps.
Stamps align_by_stamps(SeriesLine& series, const ReadOptions& options) {
  const std::vector<std::size_t> picked = pick_channels(series.channels.size(), options);
  std::vector<Stamp> first;
  for (const std::size_t channel : std::set(picked.begin(), picked.end())) {
    std::vector<std::string_view>& cells = series.channels[channel];
    Stamps stamps = take_stamps(cells, channel, series.line);
    if (must_reverse(stamps, options)) {
      std::ranges::reverse(cells);
      std::ranges::reverse(stamps.list);
    }
    first = first.empty() ? stamps.list : first;
    if (std::ranges::equal(first, stamps.list, {}, &Stamp::text, &Stamp::text)) {
      continue;
    }
    if (options.missing == Missing::refuse) {
      fail_at(series.line,
              fmt::format("channel {} has other time stamps than the channels before it; give "
                          "--missing skip to keep the times that all of them have",
                          channel));
    }
    std::map<std::string_view, std::string_view> values;
    for (std::size_t i = 0; i < cells.size(); ++i) {
      values[stamps.list[i].text] = cells[i];
    }
    cells.clear();
    for (const Stamp& stamp : first) {
      cells.push_back(values[stamp.text]);  // Empty, and so a hole, if there is none.
    }
  }
  return {"the list of time stamps", true, first};
}

std::string_view last_field(std::string_view text) {
  return trimmed(text.substr(text.rfind(':') + 1));
}

}  // namespace

TsFile::TsFile(std::string_view bytes) {
  TaggedText text = split_at_data(bytes, "a .ts file");
  series_ = std::move(text.series);
  for (const Line& line : text.tags) {
    read_tag(line);
  }
  for (const Line& line : series_) {
    const std::size_t channels =
        split_outside_brackets(line.text, ':').size() - (labelled_ ? 1 : 0);
    channels_ = channels_ == 0 ? std::max<std::size_t>(channels, 1) : channels_;
    if (channels != channels_) {
      fail_at(line.number, fmt::format("this series has {} channels{}, not {}", channels,
                                       labelled_ ? " before its label" : "", channels_));
    }
    if (!classes_.empty() && std::ranges::count(classes_, folded(last_field(line.text))) == 0) {
      fail_at(line.number, fmt::format("the label {} is not listed by @classLabel",
                                       excerpt(last_field(line.text))));
    }
  }
}

void TsFile::read_tag(const Line& line) {
  std::string text = folded(line.text);
  std::ranges::replace(text, '\t', ' ');
  std::vector<std::string_view> words = split(text, ' ');
  std::erase(words, "");
  const std::string_view tag = words[0];
  const std::string_view value = words.size() > 1 ? words[1] : "";
  const auto truth = [&] {
    if (value != "true" && value != "false") {
      fail_at(line.number, fmt::format("{} must be followed by true or false", tag));
    }
    return value == "true";
  };
  const auto count = [&] {
    const std::optional<std::size_t> number = whole_number(value);
    if (!number) {
      fail_at(line.number, fmt::format("{} must be followed by a whole number", tag));
    }
    return *number;
  };

  if (tag == "@timestamps") {
    stamped_ = truth();
  } else if (tag == "@classlabel" && truth()) {
    labelled_ = true;
    classes_.assign(words.begin() + 2, words.end());
  } else if (tag == "@targetlabel" && truth()) {
    labelled_ = true;
  } else if (tag == "@univariate" && truth()) {
    channels_ = 1;
  } else if (tag == "@dimensions" || tag == "@dimension") {
    channels_ = count();
  } else if (tag == "@equallength") {
    equal_length_ = truth();
  } else if (tag == "@serieslength") {
    length_ = count();
  }
}

Path TsFile::path(std::size_t position, const ReadOptions& given) const {
  ReadOptions options = given;
  const bool wants_stamps = given.times == "stamps";
  if (wants_stamps && !stamped_) {
    throw InputError("--times stamps needs a file with @timeStamps true");
  }
  options.times = wants_stamps ? std::nullopt : given.times;
  const Line& line = series_[position];
  const std::vector<std::string_view> fields = split_outside_brackets(line.text, ':');
  SeriesLine series{line.number, {}, size() > 1};
  for (std::size_t channel = 0; channel < channels_; ++channel) {
    series.channels.push_back(split_outside_brackets(fields[channel], ','));
  }
  for (const std::size_t channel : pick_channels(channels_, options)) {
    const std::size_t found = series.channels[channel].size();
    if (equal_length_ && length_ > 0 && found != length_) {
      fail_at(line.number,
              fmt::format("channel {} has {} values, not {}", channel, found, length_));
    }
  }
  const Stamps stamps = stamped_ ? align_by_stamps(series, options) : Stamps();
  std::vector<std::string> times;
  if (wants_stamps) {
    times = times_as_text(stamps);
    series.channels.emplace_back(times.begin(), times.end());
    options.times = std::to_string(channels_);
  }
  return series.path(options);
}

std::vector<std::string> TsFile::labels() const {
  std::vector<std::string> labels(labelled_ ? size() : 0);
  for (std::size_t k = 0; k < labels.size(); ++k) {
    labels[k] = last_field(series_[k].text);
  }
  return labels;
}

}  // namespace freesig::io
