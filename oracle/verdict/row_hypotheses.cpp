// The usual faults of signatures and log-signatures.
#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <utility>

#include "freesig/combinatorics/lyndon.hpp"
#include "freesig/oracle/cases/shapes.hpp"
#include "freesig/oracle/rows.hpp"
#include "freesig/oracle/verdict/hypotheses.hpp"

namespace freesig::oracle {
namespace {

using ExactRow = std::vector<Rational>;

Prediction rounded_row(const ExactRow& row) {
  Prediction numbers(row.size());
  std::ranges::transform(row, numbers.begin(), &Rational::to_double);
  return numbers;
}

Matrix<Rational> steps_of(const Request& request) {
  return transformed(Path(request.x()), request.spec).exact_increments();
}

TensorSeries signature_of(const Request& request) {
  return signature(steps_of(request), request.spec.level.value());
}

/// Gives each word of the series the coefficient change(word).
TensorSeries reworded(TensorSeries series, const std::function<Rational(const Word&)>& change) {
  for (int m = 0; m <= series.level(); ++m) {
    for_each_word(series.channels(), m, [&](const Word& word) {
      series.at_level(m)[word_rank(word, series.channels())] = change(word);
    });
  }
  return series;
}

/// The Hall set of esig and RoughPy: [u, v] for u before v, where v is a letter or its left half is
/// not after u. Each level is ordered by u and then by v.
std::vector<std::vector<WordSum>> hall_brackets(std::size_t letters, int level) {
  struct Bracket {
    int length;
    std::size_t left;
    WordSum words;
  };
  std::vector<Bracket> all;
  for (int letter = 0; std::cmp_less(letter, letters); ++letter) {
    all.push_back({1, 0, {{{letter}, 1}}});
  }
  for (int m = 2; m <= level; ++m) {
    const std::size_t shorter = all.size();
    for (std::size_t u = 0; u < shorter; ++u) {
      for (std::size_t v = u + 1; v < shorter; ++v) {
        if (all[u].length + all[v].length == m && all[v].left <= u) {
          all.push_back({m, u, commutator(all[u].words, all[v].words)});
        }
      }
    }
  }
  std::vector<std::vector<WordSum>> levels(level + 1);
  for (const Bracket& bracket : all) {
    levels.at(bracket.length).push_back(bracket.words);
  }
  return levels;
}

/// A sum of brackets is fixed by its coefficients at the Lyndon words, which gives a square system.
ExactRow hall_coordinates(const TensorSeries& log) {
  const auto levels = hall_brackets(log.channels(), log.level());
  ExactRow row;
  for (int m = 1; m <= log.level(); ++m) {
    std::vector<ExactRow> system;
    for (const Word& word : lyndon_words(log.channels(), m)) {
      ExactRow& equation = system.emplace_back();
      for (const WordSum& bracket : levels[m]) {
        equation.emplace_back(bracket.contains(word) ? bracket.at(word) : 0);
      }
      equation.push_back(log.coefficient(word));
    }
    for (std::size_t k = 0; k < system.size(); ++k) {
      std::swap(system[k],
                *std::find_if(system.begin() + static_cast<std::ptrdiff_t>(k), system.end(),
                              [&](const ExactRow& e) { return !e[k].is_zero(); }));
      for (std::size_t i = 0; i < system.size(); ++i) {
        const Rational factor = i == k ? 0 : -system[i][k] / system[k][k];
        for (std::size_t j = k; !factor.is_zero() && j <= system.size(); ++j) {
          add_product(system[i][j], factor, system[k][j]);
        }
      }
    }
    for (std::size_t k = 0; k < system.size(); ++k) {
      row.push_back(system[k].back() / system[k][k]);
    }
  }
  return row;
}

class RowSuspects {
 public:
  explicit RowSuspects(const Request& example) : example_(example), form_(example.quantity) {}

  std::vector<Hypothesis> build() && {
    lengths();
    forms();
    tensors();
    channels();
    return std::move(list_);
  }

 private:
  void of_row(std::string cause, const std::function<void(Prediction&)>& change) {
    list_.push_back({std::move(cause), [=](Symptom& symptom) {
                       Prediction row = symptom.expected;
                       change(row);
                       return row;
                     }});
  }

  void of_exact(std::string cause, const std::function<ExactRow(const Request&)>& row) {
    list_.push_back(
        {std::move(cause), [=](Symptom& symptom) { return rounded_row(row(symptom.request)); }});
  }

  /// A fault in the signature, which a logarithm inherits.
  void of_signature(std::string cause, const std::function<TensorSeries(const Request&)>& make) {
    of_exact(std::move(cause), [=](const Request& request) {
      const TensorSeries tensors = make(request);
      return row_of(request.quantity == Quantity::signature ? tensors : logarithm(tensors),
                    request.quantity);
    });
  }

  /// A fault in the last tensors that it forms.
  void of_words(std::string cause,
                const std::function<Rational(const TensorSeries&, const Word&)>& change) {
    of_exact(std::move(cause), [=](const Request& request) {
      const TensorSeries right = request.quantity == Quantity::signature
                                     ? signature_of(request)
                                     : logarithm(signature_of(request));
      return row_of(reworded(right, [&](const Word& word) { return change(right, word); }),
                    request.quantity);
    });
  }

  void lengths() {
    if (form_ == Quantity::signature || form_ == Quantity::log_signature) {
      const int scalar = form_ == Quantity::signature ? 1 : 0;
      of_row(fmt::format("the scalar term is left out: the row starts with {}", scalar),
             [](Prediction& row) { row.erase(row.begin()); });
      of_row(fmt::format("the scalar term is {}, not {}", 1 - scalar, scalar),
             [=](Prediction& row) { row[0] = 1 - scalar; });
    } else {
      of_row("a scalar term is included, but no Lyndon word is empty",
             [](Prediction& row) { row.insert(row.begin(), 0); });
    }
    for (const int shift : {-1, 1}) {
      list_.push_back(of_other_request(
          shift < 0 ? "the row stops one level early" : "the row runs one level too far",
          [=](Request& request) { *request.spec.level += shift; }));
    }
    of_words("the top level is left at zero", [](const TensorSeries& series, const Word& word) {
      return std::ssize(word) == series.level() ? 0 : series.coefficient(word);
    });
  }

  void forms() {
    const auto other = [&](Quantity form, std::string_view name) {
      if (form != form_) {
        list_.push_back(of_other_request(
            fmt::format("it gives {}: judge it with --with {}", name, to_string(form)),
            [=](Request& request) { request.quantity = form; }));
      }
    };
    other(Quantity::lyndon_words, "the logarithm's coefficients at the Lyndon words");
    other(Quantity::lyndon, "the logarithm in the basis of Lyndon brackets");
    other(Quantity::log_signature, "the whole tensor logarithm");
    other(Quantity::signature, "the signature");
    if (form_ == Quantity::signature) {
      return;
    }
    of_exact("another basis: it is the Hall basis of esig and RoughPy", [](const Request& request) {
      return hall_coordinates(logarithm(signature_of(request)));
    });
    if (form_ == Quantity::log_signature) {
      return;
    }
    list_.push_back({"the Lyndon words are in lexicographic order, and not first by length",
                     [](Symptom& symptom) {
                       const std::size_t letters = steps_of(symptom.request).columns();
                       std::map<Word, double> sorted;
                       for (int m = 1; m <= symptom.request.spec.level; ++m) {
                         for (const Word& word : lyndon_words(letters, m)) {
                           sorted.emplace(word, symptom.expected.at(sorted.size()));
                         }
                       }
                       Prediction row;
                       for (const auto& [word, value] : sorted) {
                         row.push_back(value);
                       }
                       return row;
                     }});
  }

  void tensors() {
    of_words(form_ == Quantity::signature
                 ? "the word order is reversed: the first letter varies fastest, or the steps are "
                   "multiplied from the wrong side"
                 : "each bracket has the other sign, vu - uv, as when the word order is reversed",
             [](const TensorSeries& series, const Word& word) {
               return series.coefficient(transposed(word));
             });
    of_signature("the area is lost: only the total increment is used", [](const Request& request) {
      const Path path = transformed(Path(request.x()), request.spec);
      const Matrix<Rational> points = path.exact_points();
      Matrix<Rational> chord(1, points.columns());
      std::ranges::transform(points.row(points.rows() - 1), points.row(0), chord.data(),
                             std::minus<>());
      return signature(chord, request.spec.level.value());
    });
    of_words("the area is lost: level 2 is made symmetric",
             [](const TensorSeries& series, const Word& word) {
               return word.size() == 2
                          ? (series.coefficient(word) + series.coefficient(transposed(word))) / 2
                          : series.coefficient(word);
             });
    for (const SumOrder order : {SumOrder::weak, SumOrder::strict}) {
      of_signature(order == SumOrder::weak
                       ? "a factorial is missing: level m of a step's exponential needs 1/m!"
                       : "iterated sums stand for the integrals, as each step gives 1 + v and not "
                         "exp(v): judge it with --order 1",
                   [=](const Request& request) {
                     return iterated_sums_signature(steps_of(request), *request.spec.level, order);
                   });
    }
    of_words("a factorial is missing: level m is m! times too large",
             [](const TensorSeries& series, const Word& word) {
               return series.coefficient(word) * factorial(word.size());
             });
    of_words("a factorial too many: level m is divided by m!",
             [](const TensorSeries& series, const Word& word) {
               return series.coefficient(word) / factorial(word.size());
             });
    list_.push_back(of_other_request("the path is run backwards", [](Request& request) {
      request.xs = {backwards(request.x())};
    }));
  }

  /// A kernel cannot tell the order of the channels, but a signature can.
  void channels() {
    const auto rotated = [&](std::string cause, std::size_t (*shift)(std::size_t channels)) {
      of_signature(std::move(cause), [=](const Request& request) {
        Matrix<Rational> steps = steps_of(request);
        for (std::size_t k = 0; k < steps.rows(); ++k) {
          Rational* const row = &steps(k, 0);
          std::rotate(row, row + shift(steps.columns()), row + steps.columns());
        }
        return signature(steps, request.spec.level.value());
      });
    };
    if (example_.spec.add_time) {
      rotated("time is the first channel, not the last", [](std::size_t d) { return d - 1; });
    } else if (example_.spec.lead_lag) {
      rotated("the lag copy has the first channels, or moves first",
              [](std::size_t d) { return d / 2; });
    }
  }

  const Request& example_;
  Quantity form_;
  std::vector<Hypothesis> list_;
};

}  // namespace

std::vector<Hypothesis> row_hypotheses(const Request& example) {
  return RowSuspects(example).build();
}

}  // namespace freesig::oracle
