#include "freesig/proofs_check/support/kit.hpp"

namespace freesig::proofs::claims {
namespace {

void check_operation_count(Check& check) {
  const std::size_t largest = check.size(70, 300);
  check.covers(
      "the library's tiles for both schemes, run on numbers that count, for n = 2..{}. Products "
      "with entries that are always zero are not counted",
      largest);
  for (const Scheme scheme : {Scheme::explicit_left, Scheme::implicit_right}) {
    const char* name = scheme == Scheme::explicit_left ? "explicit" : "implicit";
    SchemeWork work;
    for (std::size_t n = 2; n <= largest; ++n) {
      work = check.with().scheme_work(scheme, n);
      check.expect(work.terms == binomial(n + 1, 3) && work.others <= 3 * binomial(n + 1, 2) &&
                       work.chain <= 3 * n,
                   "the {} scheme at n = {}", name, n);
    }
    check.note(fmt::format("{} at n = {}: {} terms, {} other products, and a longest chain of {}",
                           name, largest, work.terms, work.others, work.chain));
  }
}

}  // namespace

Claim operation_count() {
  return {.id = "operation-count",
          .source = "Sections 4.1 and 4.4, the cost O(d n^2)",
          .statement =
              "The explicit and implicit schemes have binom(n+1,3) product terms, and at most "
              "three more products for each cell. No chain of products is longer than 3n, so n "
              "threads take O(n^2) steps after the inner products.",
          .method = Method::exact,
          .run = check_operation_count};
}

}  // namespace freesig::proofs::claims
