#include "freesig/cli/command.hpp"
#include "freesig/cli/symbolic_options.hpp"
#include "freesig/combinatorics/generations.hpp"
#include "freesig/combinatorics/listing.hpp"

namespace freesig::cli {
namespace {

Json listed_json(const DyckWord& word) {
  return Json::object({{"word", word.text()},
                       {"pairs", pairs_json(numbered_pairs(word))},
                       {"parents", Json::array(to_tree(word).parent, std::identity())},
                       {"generation", generation(word)}});
}

class ListCommand : public Command {
 public:
  void declare(Options& options) override {
    options
        .add("OBJECTS", objects_, "Non-crossing pairings, Dyck words, plane trees or a generation")
        .choices({"pairings", "dyck-words", "trees", "generations"})
        .required();
    options.add("N", size_, "The number of pairs or edges, or the generation").required();
    const Option count = options.flag("--count", count_only_, "Count them without listing them");
    notation_.declare(options);
    notation_.declare_svg(options).excludes(count);
  }

  Outcome run(Console& console) override {
    const Objects objects = parse_objects(objects_);
    const Listing listing = (count_only_ ? count_objects : list_objects)(objects, size_.value());
    notation_.draw([&] { return to_svg(listing); });
    notation_.print(
        console,
        [&] {
          Json::Fields fields{{"count", listing.count.to_string()},
                              {objects == Objects::generation ? "by_pairs" : "by_generation",
                               exact_json(listing.counts)}};
          if (!count_only_) {
            fields.emplace_back("items", Json::array(listing.words, listed_json));
          }
          return fields;
        },
        [&](Notation notation) { return write(listing, notation); });
    return Outcome::done;
  }

 private:
  std::string objects_;
  std::optional<std::size_t> size_;
  bool count_only_ = false;
  NotationOptions notation_;
};

}  // namespace

std::unique_ptr<Command> make_list() { return std::make_unique<ListCommand>(); }

}  // namespace freesig::cli
