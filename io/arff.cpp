#include "freesig/io/arff.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "freesig/core/error.hpp"
#include "freesig/io/channels.hpp"
#include "freesig/io/columns.hpp"
#include "freesig/io/holes.hpp"
#include "freesig/io/tagged.hpp"

namespace freesig::io {
namespace {

// Commas and blanks separate, either kind of quotation mark groups, and % starts a comment.
std::vector<std::string_view> arff_tokens(const Line& line) {
  std::vector<std::string_view> tokens;
  const std::string_view text = line.text;
  for (std::size_t start = 0, end = 0;
       (start = text.find_first_not_of(", \t", end)) != std::string_view::npos &&
       text[start] != '%';) {
    if (text[start] != '\'' && text[start] != '"') {
      end = std::min(text.find_first_of(", \t%{", start + 1), text.size());
      tokens.push_back(text.substr(start, end - start));
      continue;
    }
    for (end = start + 1; end < text.size() && text[end] != text[start];) {
      end += text[end] == '\\' ? 2 : 1;
    }
    if (end >= text.size()) {
      fail_at(line.number, "a quotation mark is never closed");
    }
    tokens.push_back(text.substr(start + 1, end++ - start - 1));
  }
  return tokens;
}

}  // namespace

bool ArffFile::recognises(std::string_view bytes) {
  return starts_with_tag(bytes) && std::ranges::any_of(split_lines(bytes), [](const Line& line) {
           constexpr std::string_view tag = "@attribute";
           return folded(trimmed(line.text).substr(0, tag.size())) == tag;
         });
}

ArffFile::ArffFile(std::string_view bytes, const ReadOptions& options) {
  TaggedText text = split_at_data(bytes, "an ARFF file");
  series_ = std::move(text.series);
  read_attributes(text.tags);
  find_label(options);
  find_values();
}

void ArffFile::read_attributes(const std::vector<Line>& tags) {
  bool in_relation = false;
  for (const Line& line : tags) {
    const std::vector<std::string_view> words = arff_tokens(line);
    const std::string tag = folded(words[0]);
    in_relation = in_relation && tag != "@end";
    if (tag != "@attribute") {
      continue;
    }
    if (words.size() < 3) {
      fail_at(line.number, "@attribute must be followed by a name and a type");
    }
    const std::string type = folded(words[2]);
    const bool numeric = is_one_of(type, {"numeric", "real", "integer"});
    if (in_relation && numeric) {
      continue;
    }
    if (in_relation ||
        !(numeric || type.starts_with('{') || is_one_of(type, {"string", "relational"}))) {
      fail_at(line.number,
              fmt::format("the ARFF attribute {} is of type {}, so a row is not a series of "
                          "numbers; save the table as CSV",
                          excerpt(words[1]), excerpt(words[2])));
    }
    in_relation = type == "relational";
    names_.emplace_back(words[1]);
    types_.push_back(numeric ? Type::number : in_relation ? Type::relation : Type::text);
  }
}

void ArffFile::find_label(const ReadOptions& options) {
  if (options.label && !names_.empty()) {
    label_ = find_columns({*options.label}, "--label", names_.size(), {names_}).front();
    return;
  }
  std::vector<std::size_t> named;
  std::vector<std::size_t> textual;
  for (std::size_t k = 0; k < names_.size(); ++k) {
    if (is_label_name(names_[k])) {
      named.push_back(k);
    } else if (types_[k] == Type::text && !is_index_name(names_[k])) {
      textual.push_back(k);
    }
  }
  const std::vector<std::size_t>& found = named.empty() ? textual : named;
  if (found.size() > 1) {
    throw InputError(fmt::format(
        "the ARFF attributes {} and {} could each be the label; give --label {} or --label {}",
        excerpt(names_[found[0]]), excerpt(names_[found[1]]), found[0], found[1]));
  }
  label_ = found.empty() ? std::nullopt : std::optional(found[0]);
}

void ArffFile::find_values() {
  const auto relations = std::ranges::count(types_, Type::relation);
  std::map<std::string, std::size_t> stems;
  for (std::size_t k = 0; k < names_.size(); ++k) {
    if (k != label_ && types_[k] != Type::text && !is_index_name(names_[k])) {
      values_.push_back(k);
      ++stems[without_digits(names_[k])];
    }
  }
  if (values_.empty()) {
    throw InputError("no ARFF attribute is numeric or relational, so there are no series");
  }
  // One attribute that is not named like the rest, as in t0, t1, t2, price, is no point.
  const auto odd = std::ranges::find_if(values_, [&](std::size_t k) {
    return relations > 0
               ? types_[k] == Type::number
               : stems.size() == 2 && values_.size() > 2 && stems[without_digits(names_[k])] == 1;
  });
  if (odd != values_.end()) {
    throw InputError(fmt::format(
        "the ARFF attribute {} does not look like part of the series; give --label {} if it is "
        "the label, or rename or remove it",
        excerpt(names_[*odd]), *odd));
  }
  if (relations > 1) {
    throw InputError("there are several relational ARFF attributes, and only one is read");
  }
}

std::vector<std::string_view> ArffFile::cells_of(const Line& line) const {
  if (line.text.starts_with('{')) {
    fail_at(line.number, "sparse ARFF rows are not read; save the file in the dense form");
  }
  std::vector<std::string_view> cells = arff_tokens(line);
  if (cells.size() != names_.size()) {
    fail_at(line.number, fmt::format("this row has {} values for {} ARFF attributes", cells.size(),
                                     names_.size()));
  }
  return cells;
}

Path ArffFile::path(std::size_t position, const ReadOptions& options) const {
  const std::vector<std::string_view> cells = cells_of(series_[position]);
  SeriesLine series{series_[position].number, {{}}, size() > 1};
  if (types_[values_[0]] == Type::number) {
    for (const std::size_t k : values_) {
      series.channels[0].push_back(cells[k]);
    }
    return series.path(options);
  }
  constexpr std::string_view escaped_newline = "\\n";
  series.channels.clear();
  for (std::string_view rest = cells[values_[0]]; series.channels.empty() || !rest.empty();) {
    const std::size_t end = std::min(rest.find(escaped_newline), rest.size());
    series.channels.push_back(split(rest.substr(0, end), ','));
    rest.remove_prefix(std::min(end + escaped_newline.size(), rest.size()));
  }
  return series.path(options);
}

std::vector<std::string> ArffFile::labels() const {
  std::vector<std::string> labels(label_ ? size() : 0);
  for (std::size_t k = 0; k < labels.size(); ++k) {
    labels[k] = cells_of(series_[k])[*label_];
  }
  return labels;
}

}  // namespace freesig::io
