#include <algorithm>

#include "freesig/combinatorics/generations.hpp"
#include "freesig/combinatorics/moments.hpp"
#include "freesig/combinatorics/wick.hpp"
#include "freesig/proofs_check/registry.hpp"
#include "freesig/python/bindings/convert.hpp"
#include "freesig/python/bindings/symbolic.hpp"

namespace freesig::python {
namespace {

std::vector<std::string> as_digits(std::span<const Integer> numbers) {
  std::vector<std::string> result(numbers.size());
  std::ranges::transform(numbers, result.begin(), &Integer::to_string);
  return result;
}

/// A Python iterator over Dyck words, from which the other two families follow by bijection.
struct DyckWords {
  Lazy<DyckWord>::Iterator position;

  explicit DyckWords(std::size_t pairs) : position(dyck_words(pairs).begin()) {}
  std::string next() {
    check_signals();  // list() runs no Python code between items.
    if (position == std::default_sentinel) {
      throw nb::stop_iteration();
    }
    std::string text = (*position).text();
    ++position;
    return text;
  }
};

void bind_combinatorics(nb::module_& module) {
  using Text = const std::string&;
  const nb::call_guard<Interruptible> interruptible;
  nb::class_<DyckWords>(module, "DyckWords")
      .def(nb::init<std::size_t>())
      .def(
          "__iter__", [](DyckWords& self) -> DyckWords& { return self; }, nb::rv_policy::none)
      .def("__next__", &DyckWords::next);
  module.def("to_pairing", [](Text word) { return to_pairing(DyckWord::parse(word)); });
  module.def("to_tree", [](Text word) { return to_tree(DyckWord::parse(word)).parent; });
  module.def("from_pairing", [](const Pairing& pairing) { return to_dyck_word(pairing).text(); });
  module.def("from_tree", [](const std::vector<std::size_t>& parents) {
    return to_dyck_word(PlaneTree{parents}).text();
  });
  module.def("generations", [](Text word) { return generations(DyckWord::parse(word)); });
  module.def("insertions", [](Text word) {
    std::vector<std::string> found;
    for_each_insertion(DyckWord::parse(word), [&](const DyckWord& next) {
      check_signals();
      found.push_back(next.text());
    });
    return found;
  });
  module.def(
      "catalan", [](std::size_t k) { return catalan(k).to_string(); }, interruptible);
  module.def(
      "generation_counts",
      [](std::size_t pairs) { return as_digits(generation_counts(pairs, pairs).row(pairs)); },
      interruptible);
  module.def(
      "free_moment", [](const Word& word) { return free_moment(word).to_string(); }, interruptible);
  nb::enum_<wick::Ensemble>(module, "Ensemble")
      .value("gue", wick::Ensemble::gue)
      .value("complex_ginibre", wick::Ensemble::complex_ginibre)
      .value("real_ginibre", wick::Ensemble::real_ginibre);
  module.def(
      "moment_coefficients",
      [](wick::Ensemble ensemble, Text trace) {
        return as_digits(wick::coefficients(ensemble, {wick::parse_trace(trace)}));
      },
      interruptible);
}

void bind_claims(nb::module_& module) {
  using proofs::Result;
  nb::class_<Result>(module, "ClaimResult", "The outcome of checking one claim.")
      .def_prop_ro("id", [](const Result& r) { return r.claim.id; })
      .def_prop_ro("statement", [](const Result& r) { return r.claim.statement; })
      .def_prop_ro("repair", [](const Result& r) { return r.claim.repair; })
      .def_prop_ro("method", [](const Result& r) { return to_string(r.claim.method); })
      .def_prop_ro("status", [](const Result& r) { return to_string(r.status); })
      .def_prop_ro("is_bad", &Result::is_bad)
      .def_ro("instances", &Result::instances)
      .def_ro("range", &Result::range)
      .def_ro("counterexamples", &Result::counterexamples)
      .def_ro("problem", &Result::problem)
      .def("__repr__", [](const Result& r) {
        return "<" + std::string(r.claim.id) + ": " + std::string(to_string(r.status)) + ">";
      });
  module.def("verify", [](const std::vector<std::string>& ids, bool deep, const Run& run) {
    return run([&](const Control& control) {
      return proofs::verify(proofs::select_claims(ids),
                            deep ? proofs::Depth::deep : proofs::Depth::quick, control);
    });
  });
}

}  // namespace

void bind_theory(nb::module_& module) {
  bind_combinatorics(module);
  bind_claims(module);
  bind_symbolic(module);
}

}  // namespace freesig::python
