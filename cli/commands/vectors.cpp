#include <fmt/core.h>

#include <algorithm>

#include "freesig/cli/command.hpp"
#include "freesig/io/write.hpp"
#include "freesig/oracle/cases/reference.hpp"
#include "freesig/oracle/protocol.hpp"

namespace freesig::cli {
namespace {

class VectorsCommand final : public Command {
 public:
  void declare(Options& options) override {
    options.add("-o,--output", file_, "One vector a line, or one JSON object if it ends in .json")
        .value_name("FILE")
        .required();
    const Option kind = options.add("--kind", kind_, "Only this kernel").choices({"sd", "sig"});
    const Option with =
        options.add("--with", extras_, "Add opt-in requests, as for check").comma_separated();
    const Option limit = options.add("--max-points", max_points_, "Leave out longer paths");
    options.flag("--recertify", recertify_, "Certify every vector again; write the source table")
        .excludes(kind)
        .excludes(with)
        .excludes(limit);
  }

  Outcome run(Console& console) override {
    io::require_writable(file_);
    if (recertify_) {
      io::write_file(file_, oracle::recertified_table(console.control()));
      console.result(Json::object({{"file", file_}}), fmt::format("wrote the table to {}", file_));
      return Outcome::done;
    }
    std::vector<oracle::Case> vectors;
    for (const Kind kind : {Kind::sd, Kind::sig}) {
      if (!kind_ || parse_kind(*kind_) == kind) {
        std::ranges::move(oracle::selected_vectors({.kind = kind,
                                                    .extras = oracle::parse_extras(extras_),
                                                    .max_points = max_points_,
                                                    .control = console.control()}),
                          std::back_inserter(vectors));
      }
    }
    io::write_file(file_, oracle::vectors_text(vectors, file_.ends_with(".json")));
    console.result(
        Json::object(
            {{"file", file_}, {"vectors", vectors.size()}, {"schema", oracle::schema_of(vectors)}}),
        fmt::format("wrote {} vectors to {}", vectors.size(), file_));
    return Outcome::done;
  }

 private:
  std::string file_;
  std::optional<std::string> kind_;
  std::vector<std::string> extras_;
  std::optional<std::size_t> max_points_;
  bool recertify_ = false;
};

}  // namespace

std::unique_ptr<Command> make_vectors() { return std::make_unique<VectorsCommand>(); }

}  // namespace freesig::cli
