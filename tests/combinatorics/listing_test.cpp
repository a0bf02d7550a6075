#include "freesig/combinatorics/listing.hpp"

#include <gmock/gmock.h>

#include <set>

#include "freesig/combinatorics/expansion.hpp"
#include "freesig/combinatorics/generations.hpp"
#include "freesig/combinatorics/lyndon.hpp"
#include "freesig/combinatorics/moments.hpp"
#include "freesig/core/error.hpp"

namespace freesig {
namespace {

std::size_t occurrences(const std::string& text, const std::string& part) {
  std::size_t count = 0;
  for (std::size_t at = 0; (at = text.find(part, at)) != std::string::npos; ++at) {
    ++count;
  }
  return count;
}

TEST(Listing, HoldsEachObjectOnceAndAsManyAsItCounts) {
  for (const Objects objects : {Objects::trees, Objects::generation}) {
    for (std::size_t size = 0; size <= 4; ++size) {
      const Listing listing = list_objects(objects, size);
      std::vector<Integer> counts(listing.counts.size());
      for (const DyckWord& word : std::set(listing.words.begin(), listing.words.end())) {
        const bool by_pairs = objects == Objects::generation;
        EXPECT_EQ(by_pairs ? generation(word) : word.size() / 2, size);
        counts.at(by_pairs ? word.size() / 2 : generation(word)) += 1;
      }
      EXPECT_EQ(counts, listing.counts);
      EXPECT_EQ(listing.count, listing.words.size());
    }
  }
}

TEST(Listing, CountsWhatItCannotList) {
  EXPECT_EQ(count_objects(Objects::generation, 6).count, 210'065'930'571);
  EXPECT_EQ(count_objects(Objects::pairings, 60).count, catalan(60));
  EXPECT_THROW(list_objects(Objects::generation, 6), LimitError);
  EXPECT_THROW(list_objects(Objects::pairings, 13), LimitError);
  EXPECT_THROW(count_objects(Objects::generation, 64), LimitError);
  EXPECT_THROW(expand_kernel(6), LimitError);
  EXPECT_THROW(expand_kernel(1'000'000'000, 1'000'000'000), LimitError);
  EXPECT_THROW(expand_kernel(0), InputError);
}

TEST(Listing, DrawsEveryArcAndEdge) {
  for (const Objects objects : {Objects::pairings, Objects::trees}) {
    const std::string svg = to_svg(list_objects(objects, 4));
    EXPECT_THAT(svg, testing::StartsWith("<svg xmlns="));
    EXPECT_EQ(occurrences(svg, "<path "), 14 * 4);
    EXPECT_EQ(occurrences(svg, "<g "), occurrences(svg, "</g>"));
  }
  EXPECT_THROW(to_svg(list_objects(Objects::trees, 10)), LimitError);
}

// Each word is counted by the one Lyndon word that it is a rotated power of.
TEST(Lyndon, WordsMeetWittsCountAndLeadTheirBrackets) {
  std::size_t words = 0;
  for (const std::size_t length : {1, 2, 3, 6}) {
    for (const Word& word : lyndon_words(3, length)) {
      words += length;
      EXPECT_EQ(*lyndon_bracket(word).begin(), (WordSum::value_type{word, 1}));
    }
  }
  EXPECT_EQ(words, 729);
  EXPECT_EQ(describe_bracket({0, 0, 1, 0, 1}), "[[1,[1,2]],[1,2]]");
}

}  // namespace
}  // namespace freesig
