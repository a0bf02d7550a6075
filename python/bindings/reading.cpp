#include "freesig/python/bindings/reading.hpp"

#include "freesig/io/channels.hpp"
#include "freesig/io/holes.hpp"
#include "freesig/io/read.hpp"
#include "freesig/python/bindings/convert.hpp"

namespace freesig::python {
namespace {

using Texts = std::vector<std::string>;

std::tuple<std::vector<Array>, Texts, Texts> read_sample(
    const std::string& source, const Texts& columns, std::optional<bool> transpose,
    std::string_view missing, std::string_view layout, const Texts& series,
    const std::optional<std::string>& label, const std::optional<std::string>& times,
    std::optional<bool> header, std::size_t skip_lines, std::optional<bool> decimal_comma,
    bool keep_order, bool oldest_first) {
  Texts warnings;
  const io::Collection collection = Run()([&](const Control& /*control*/) {
    return io::read_collection(
        source, {.columns = columns,
                 .header = header,
                 .decimal_comma = decimal_comma,
                 .keep_order = keep_order,
                 .oldest_first = oldest_first,
                 .skip_lines = skip_lines,
                 .transpose = transpose,
                 .missing = io::parse_missing(missing),
                 .layout = io::parse_layout(layout),
                 .series = series,
                 .label = label,
                 .warn = [&](const std::string& message) { warnings.push_back(message); },
                 .times = times});
  });
  std::vector<Array> arrays;
  arrays.reserve(collection.paths.size());
  for (const Path& path : collection.paths) {
    arrays.push_back(
        to_array(Run()([&](const Control& /*control*/) { return path.rounded_points(); })));
  }
  return {arrays, collection.labels, warnings};
}

std::vector<std::size_t> points_of_array(const Doubles<2>& holes, bool skip) {
  return io::points_to_read(
      holes.shape(0), holes.shape(1),
      [&](std::size_t i, std::size_t j) { return holes(i, j) != 0; },
      skip ? io::Missing::skip : io::Missing::refuse, true);
}

}  // namespace

void bind_reading(nb::module_& module) {
  module.def("read", read_sample, nb::arg("source"), nb::arg("columns"),
             nb::arg("transpose").none(), nb::arg("missing"), nb::arg("layout"), nb::arg("series"),
             nb::arg("label").none(), nb::arg("times").none(), nb::arg("header").none(),
             nb::arg("skip_lines"), nb::arg("decimal_comma").none(), nb::arg("keep_order"),
             nb::arg("oldest_first"));
  module.def("looks_transposed", io::looks_transposed);
  module.def("points_to_read", points_of_array);
  module.def("skips_missing",
             [](std::string_view name) { return io::parse_missing(name) == io::Missing::skip; });
}

}  // namespace freesig::python
