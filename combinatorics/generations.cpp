#include "freesig/combinatorics/generations.hpp"

#include <algorithm>
#include <cstdint>
#include <limits>
#include <string>
#include <utility>

#include "freesig/core/cancellation.hpp"
#include "freesig/core/error.hpp"
#include "freesig/core/series.hpp"

namespace freesig {

std::vector<std::size_t> generations(const DyckWord& word) {
  const Pairing partner = to_pairing(word);
  std::vector<std::size_t> result(word.size());
  std::size_t following = 0;
  for (std::size_t i = word.size(); i-- > 0;) {
    result[i] = word.opens(i) ? result[partner[i]] : following + 1;
    following = result[i];
  }
  return result;
}

std::vector<std::size_t> edge_generations(const PlaneTree& tree) {
  const std::size_t vertices = tree.parent.size();
  // From right to left, each child is one generation after the last; the first follows the parent.
  std::vector<std::size_t> rank(vertices);
  std::vector<std::size_t> children_seen(vertices);
  for (std::size_t vertex = vertices; vertex-- > 1;) {
    rank[vertex] = ++children_seen.at(tree.parent[vertex]);
  }
  for (std::size_t vertex = 1; vertex < vertices; ++vertex) {
    rank[vertex] += rank[tree.parent[vertex]];
  }
  return rank;
}

std::size_t generation(const DyckWord& word) {
  const std::vector<std::size_t> all = generations(word);
  return all.empty() ? 0 : *std::max_element(all.begin(), all.end());
}

std::vector<std::size_t> newest_positions(const DyckWord& word) {
  const std::vector<std::size_t> all = generations(word);
  const auto newest = std::max_element(all.begin(), all.end());
  std::vector<std::size_t> positions;
  for (std::size_t i = 0; i < all.size(); ++i) {
    if (all[i] == *newest) {
      positions.push_back(i);
    }
  }
  return positions;
}

void for_each_insertion(const DyckWord& word, const std::function<void(const DyckWord&)>& visit) {
  const std::vector<std::size_t> sites = newest_positions(word);
  if (sites.size() >= std::numeric_limits<std::uint64_t>::digits) {
    throw LimitError("this Dyck word has too many insertions to list");
  }
  for (std::uint64_t chosen = 1; chosen >> sites.size() == 0; ++chosen) {
    std::string text = word.text();
    for (std::size_t site = sites.size(); site-- > 0;) {
      if ((chosen >> site & 1U) != 0) {
        text.insert(sites[site], "()");
      }
    }
    visit(DyckWord::parse(std::move(text)));
  }
}

std::vector<std::vector<DyckWord>> words_by_generation(std::size_t last, std::size_t max_pairs) {
  // A word of generation g has at least g pairs. The counts up to these sizes pass the limit.
  last = std::min(last, max_pairs);
  const Matrix<Integer> counts =
      generation_counts(std::min<std::size_t>(max_pairs, 63), std::min<std::size_t>(last, 63));
  Integer total;
  for (const Integer& count : counts.entries()) {
    total += count;
  }
  if (total > most_listed_words) {
    throw LimitError("these generations hold over " + std::to_string(most_listed_words) +
                     " words; ask for an earlier one, or cut them at a level");
  }
  std::vector<std::vector<DyckWord>> words{{DyckWord()}};
  if (last > 0) {
    words.push_back({DyckWord::parse("()")});
  }
  while (words.size() <= last) {
    std::vector<DyckWord> next;
    for (const DyckWord& parent : words.back()) {
      cancellation_point();
      for_each_insertion(parent, [&](const DyckWord& child) {
        if (child.size() / 2 <= max_pairs) {
          next.push_back(child);
        }
      });
    }
    std::sort(next.begin(), next.end());
    words.push_back(std::move(next));
  }
  return words;
}

Matrix<Integer> generation_counts(std::size_t max_pairs, std::size_t max_generation) {
  // The word A(B) is one generation after the later of A and B.
  Matrix<Integer> counts(max_pairs + 1, max_generation + 1);
  const Series pair = Series::variable(max_pairs);
  Series earlier = 0;
  for (std::size_t g = 0; g <= max_generation; ++g) {
    const Series so_far = 1 + pair * earlier * earlier;
    const Series exactly = so_far - earlier;
    for (std::size_t k = 0; k <= max_pairs; ++k) {
      counts(k, g) = exactly.coefficient(k).numerator();
    }
    earlier = so_far;
  }
  return counts;
}

}  // namespace freesig
