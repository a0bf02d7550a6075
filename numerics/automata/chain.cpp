#include "freesig/numerics/automata/chain.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "freesig/numerics/runtime/buffer.hpp"

namespace freesig::automata {

// The errors made at different places are orthogonal.
Chain::Chain(const Automaton& automaton, double allowance, Account& account) {
  double spare = allowance * allowance;
  for (Block front = automaton.start; front.rows > 0;) {
    Link& link = links_.emplace_back(Link{Block(1, front.rows), {}});
    for (std::size_t i = 0; i < front.rows; ++i) {
      link.stop.entries[i] = dot_product(automaton.stop.entries, {front.row(i), front.stride()});
    }
    account.charge_product(front.rows * automaton.channels(), front.columns, front.columns);
    // The shares sum to less than 1 however long the chain is.
    const auto place = static_cast<double>(links_.size());
    Factors next = account.factored(automaton.advance(front), std::sqrt(spare / (12 + place / 4)));
    spare -= next.rest * next.rest;
    link.letters = Block(next.basis.columns, next.basis.rows);
    for (std::size_t n = 0; n < link.letters.rows; ++n) {
      for (std::size_t j = 0; j < link.letters.columns; ++j) {
        link.letters.row(n)[j] = next.basis.row(j)[n];
      }
    }
    front = std::move(next.weights);
    most_states_ = std::max(most_states_, front.rows);
    link.tail = std::sqrt(dot_product(front.entries, front.entries));
    if (!(spare > 0)) break;
  }
  account.dropped += std::sqrt(allowance * allowance - spare);
}

double Chain::dot(const Chain& other, double allowance, double& dropped) const {
  // The dot products of this chain's states with the other's, as functions of the prefix.
  Buffer<double> scratch;
  const std::size_t most = most_states_ * padded(other.most_states_);
  double* const overlaps = scratch.reserve((1 + links_[0].letters.rows) * most);
  double* const work = overlaps + most;
  std::fill_n(overlaps, padded(1), 0.0);
  *overlaps = 1;
  double sum = 0;
  for (std::size_t m = 0;; ++m) {
    const Link& x = links_[m];
    const Link& y = other.links_[m];
    const std::size_t rows = x.stop.columns;
    const std::size_t stride = y.stop.stride();
    const std::size_t length = y.letters.stride();
    set_product(1, stride, rows, x.stop.view(), overlaps, work);
    sum += dot_product(y.stop.entries, {work, stride});
    dropped = x.tail * y.tail;
    if (dropped <= allowance || m + 1 == std::min(links_.size(), other.links_.size())) {
      return sum;
    }
    set_product(rows, x.letters.rows / rows * length, y.stop.columns, {overlaps, stride, 1},
                y.letters.row(0), work);
    set_product(x.letters.columns, length, x.letters.rows, x.letters.transposed(), work, overlaps);
  }
}

double Chain::dot_seconds(const Chain& other, double allowance) const {
  Account account;
  for (std::size_t m = 0; m < std::min(links_.size(), other.links_.size()) &&
                          links_[m].tail * other.links_[m].tail > allowance;
       ++m) {
    const Block& x = links_[m].letters;
    account.charge_product(x.rows, other.links_[m].letters.columns,
                           other.links_[m].stop.columns + x.columns);
  }
  return account.seconds;
}

double Chain::bytes() const {
  std::size_t entries = 0;
  for (const Link& link : links_) entries += link.letters.entries.size();
  return static_cast<double>(entries * sizeof(double));
}

}  // namespace freesig::automata
