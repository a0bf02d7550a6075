#include "freesig/numerics/sd/midpoints.hpp"
#include "freesig/numerics/sd/proved.hpp"
#include "freesig/numerics/sd/wide.hpp"

namespace freesig::sd {
namespace {

template <std::size_t N>
struct WordMidpoints {
  using Value = Wide<N>;
  static constexpr StateKinds kinds = StateKinds::any;

  static Arithmetic arithmetic() {
    return {.unit = Ball(roundoff_in_words(N)), .floor = Ball(0x1p-800)};
  }
  static Value nearest(const Ball& x) { return Value(Words<N>::nearest(x)); }
  static Ball enclosure(const Value& x) { return x.words.exactly(); }
  static void solve(const Column<Value>& column, const AuditedRule<Value>& rule) {
    solve_audited_column(column, rule);
  }
};

template <std::size_t N>
Solution prove_in_so_many_words(const Problem& problem, const Control& control) {
  const Precision planning(64 * N);
  const double effort = tuning::diagram_word_seconds(N) / tuning::diagram_seconds;
  return MidpointSolver<WordMidpoints<N>>(problem.accuracy.bits() + 1, effort)
      .enclose(problem, control);
}

}  // namespace

double roundoff_in_words(std::size_t words) { return words_roundoff(words, terms_gathered); }

Solution prove_in_words(std::size_t words, const Problem& problem, const Control& control) {
  return (words == 2   ? prove_in_so_many_words<2>
          : words == 3 ? prove_in_so_many_words<3>
                       : prove_in_so_many_words<most_words>)(problem, control);
}

}  // namespace freesig::sd
