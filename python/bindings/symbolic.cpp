#include "freesig/python/bindings/symbolic.hpp"

#include <algorithm>

#include "freesig/combinatorics/expansion.hpp"
#include "freesig/combinatorics/listing.hpp"
#include "freesig/numerics/symbolic.hpp"
#include "freesig/python/bindings/convert.hpp"

namespace freesig::python {
namespace {

/// Points, or the text of a polynomial path.
using PathOrText = std::variant<std::string, Points>;
using Monomial = std::pair<Ratio, std::vector<std::tuple<std::size_t, std::size_t, unsigned long>>>;

/// Python objects for results that are plain vectors in C++.
struct ExactTerms {
  std::vector<Rational> terms;
};
struct SymbolicTerms {
  symbolic::Formula terms;
};

symbolic::AnyPath to_any_path(const PathOrText& path) {
  if (const auto* text = std::get_if<std::string>(&path)) {
    return parse_spline(*text);
  }
  return to_path(std::get<Points>(path));
}

Notation notation_for(bool latex) { return latex ? Notation::latex : Notation::text; }

template <class T, class Convert>
auto each_as(const std::vector<T>& items, const Convert& convert) {
  std::vector<std::invoke_result_t<Convert, const T&>> converted;
  std::ranges::transform(items, std::back_inserter(converted), convert);
  return converted;
}

std::vector<Ratio> ratios_of(const std::vector<Rational>& numbers) {
  return each_as(numbers, to_ratio);
}

std::vector<Monomial> monomials_of(const std::vector<symbolic::ProductTerm>& terms) {
  return each_as(terms, [](const symbolic::ProductTerm& term) {
    return Monomial(to_ratio(term.coefficient),
                    each_as(term.factors, [](const symbolic::ProductPower& factor) {
                      return std::tuple(factor.first, factor.second, factor.power);
                    }));
  });
}

void bind_exact_series(nb::module_& module) {
  nb::class_<ExactTerms>(module, "ExactSeries")
      .def("terms", [](const ExactTerms& self) { return ratios_of(self.terms); })
      .def("write", [](const ExactTerms& self, bool latex) {
        return symbolic::write(self.terms, notation_for(latex));
      });
  module.def("exact_series", [](const PathOrText& x, const std::optional<PathOrText>& y,
                                const KernelSpec& spec, int level, const Run& run) {
    const symbolic::AnyPath u = to_any_path(x);
    const auto v = y ? std::optional(to_any_path(*y)) : std::nullopt;
    return ExactTerms{
        run([&](const Control& control) { return symbolic::series(u, v, spec, level, control); })};
  });

  using symbolic::Signature;
  nb::enum_<symbolic::SignatureForm>(module, "SignatureForm")
      .value("tensor", symbolic::SignatureForm::tensor)
      .value("logarithm", symbolic::SignatureForm::logarithm)
      .value("lyndon", symbolic::SignatureForm::lyndon);
  nb::class_<Signature>(module, "ExactSignature")
      .def("terms", [](const Signature& self) { return each_as(self.levels, ratios_of); })
      .def("basis", &Signature::basis)
      .def("write",
           [](const Signature& self, bool latex) { return write(self, notation_for(latex)); });
  module.def("exact_signature", [](const PathOrText& x, const KernelSpec& spec, int level,
                                   symbolic::SignatureForm form) {
    const symbolic::AnyPath path = to_any_path(x);
    const Interruptible interruptible;
    return exact_signature(path, spec, level, form);
  });

  nb::class_<SymbolicTerms>(module, "Formula")
      .def("terms", [](const SymbolicTerms& self) { return each_as(self.terms, monomials_of); })
      .def("write", [](const SymbolicTerms& self, bool latex) {
        return symbolic::write(self.terms, notation_for(latex));
      });
  module.def("formula", [](std::string_view kind, const std::vector<std::size_t>& steps,
                           const std::optional<std::string>& scheme, std::optional<int> level) {
    const Interruptible interruptible;
    return SymbolicTerms{symbolic::formula(
        parse_kind(kind), steps,
        scheme ? std::optional(symbolic::parse_scheme(*scheme)) : std::nullopt, level)};
  });
}

void bind_expansions(nb::module_& module) {
  nb::class_<Expansion>(module, "Expansion")
      .def("terms",
           [](const Expansion& self) {
             return each_as(self.terms, [](const ExpansionTerm& term) {
               return std::tuple(term.word.text(), term.generation, term.is_remainder, term.sign(),
                                 term.pairs(), term.kernels());
             });
           })
      .def("write",
           [](const Expansion& self, bool latex) { return write(self, notation_for(latex)); })
      .def("svg", [](const Expansion& self) { return to_svg(self); });
  module.def("expand", [](std::size_t generation, std::optional<int> level) {
    const Interruptible interruptible;
    return expand_kernel(generation, level);
  });

  nb::class_<Listing>(module, "Listing")
      .def("count", [](const Listing& self) { return self.count.to_string(); })
      .def("counts",
           [](const Listing& self) {
             return each_as(self.counts, [](const Integer& count) { return count.to_string(); });
           })
      .def("words",
           [](const Listing& self) {
             return each_as(self.words, [](const DyckWord& word) { return word.text(); });
           })
      .def("write",
           [](const Listing& self, bool latex) { return write(self, notation_for(latex)); })
      .def("svg", [](const Listing& self) { return to_svg(self); });
  module.def("listing", [](std::string_view objects, std::size_t size, bool count_only) {
    const Interruptible interruptible;
    return (count_only ? count_objects : list_objects)(parse_objects(objects), size);
  });
}

}  // namespace

void bind_symbolic(nb::module_& module) {
  bind_exact_series(module);
  bind_expansions(module);
}

}  // namespace freesig::python
