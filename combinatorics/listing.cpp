#include "freesig/combinatorics/listing.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "freesig/combinatorics/drawing.hpp"
#include "freesig/combinatorics/generations.hpp"
#include "freesig/core/error.hpp"
#include "freesig/core/limits.hpp"
#include "freesig/core/text.hpp"

namespace freesig {
namespace {

constexpr std::array<std::string_view, 4> object_names{"pairings", "dyck-words", "trees",
                                                       "generations"};

std::size_t most_pairs_in(std::size_t generation) { return (std::size_t{1} << generation) - 1; }

std::string object_text(Objects objects, const DyckWord& word, Notation notation) {
  if (objects == Objects::trees) {
    const std::string parents = fmt::format("{}", fmt::join(to_tree(word).parent, ","));
    return notation == Notation::latex ? '(' + parents + ')' : parents;
  }
  const std::string text =
      objects == Objects::pairings ? describe_pairing(to_pairing(word)) : word.text();
  if (notation == Notation::text) {
    return text;
  }
  std::string latex;
  for (const char c : text) {
    latex += c == '{' || c == '}' ? std::string{'\\', c} : std::string{c};
  }
  return latex.empty() ? R"(\emptyset)" : latex;
}

}  // namespace

Objects parse_objects(std::string_view name) {
  const auto* found = std::ranges::find(object_names, name);
  if (found == object_names.end()) {
    throw InputError(fmt::format("'{}' cannot be listed: choose from {}", quoted_line(name),
                                 fmt::join(object_names, ", ")));
  }
  return static_cast<Objects>(found - object_names.begin());
}

Listing count_objects(Objects objects, std::size_t size) {
  Listing listing{objects};
  if (objects == Objects::generation) {
    require_at_most(static_cast<double>(size), 12, "the generation to be counted");
    const Matrix<Integer> counts = generation_counts(most_pairs_in(size), size);
    for (std::size_t pairs = 0; pairs < counts.rows(); ++pairs) {
      listing.counts.push_back(counts(pairs, size));
    }
  } else {
    require_at_most(static_cast<double>(size), 200, "the number of pairs");
    const Matrix<Integer> counts = generation_counts(size, size);
    listing.counts.assign(counts.row(size).begin(), counts.row(size).end());
  }
  for (const Integer& count : listing.counts) {
    listing.count += count;
  }
  return listing;
}

Listing list_objects(Objects objects, std::size_t size) {
  Listing listing = count_objects(objects, size);
  if (listing.count > most_listed_words) {
    throw LimitError(fmt::format("there are over {} of these, too many to list; count them instead",
                                 most_listed_words));
  }
  if (objects == Objects::generation) {
    listing.words = std::move(words_by_generation(size, most_pairs_in(size)).back());
  } else {
    for (const DyckWord& word : dyck_words(size)) {
      listing.words.push_back(word);
    }
  }
  return listing;
}

std::string write(const Listing& listing, Notation notation) {
  const bool latex = notation == Notation::latex;
  const bool by_pairs = listing.objects == Objects::generation;
  const auto group = [&](std::size_t index) {
    const std::string name = by_pairs ? fmt::format("{} pair{}", index, index == 1 ? "" : "s")
                                      : fmt::format("generation {}", index);
    return latex ? fmt::format(R"(\text{{{}}})", name) : name;
  };
  std::vector<std::string> lines;
  const auto add = [&](const std::string& left, const std::string& right) {
    lines.push_back(latex ? fmt::format("&{} &&{}", left, right) : left + '\t' + right);
  };
  for (const DyckWord& word : listing.words) {
    add(object_text(listing.objects, word, notation),
        group(by_pairs ? word.size() / 2 : generation(word)));
  }
  for (std::size_t index = 0; listing.words.empty() && index < listing.counts.size(); ++index) {
    if (!listing.counts[index].is_zero()) {
      add(group(index), listing.counts[index].to_string());
    }
  }
  add(latex ? R"(\text{total})" : "total", listing.count.to_string());
  return latex ? write_aligned(lines) : fmt::format("{}", fmt::join(lines, "\n"));
}

std::string to_svg(const Listing& listing) {
  if (listing.words.empty()) {
    throw InputError("objects that were only counted cannot be drawn");
  }
  return sheet(listing.words, listing.objects == Objects::trees ? tree_diagram : arc_diagram)
      .svg(true);
}

}  // namespace freesig
