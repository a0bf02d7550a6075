#include "freesig/numerics/routes/list.hpp"

#include <algorithm>
#include <array>

namespace freesig::routes {

extern const Route closed_form, closed_form_in_balls, diagrams, compressed_automata, fock_features,
    proved_diagrams, diagrams_in_two_words, diagrams_in_three_words, diagrams_in_four_words,
    diagrams_in_fixed_point, diagrams_in_balls, sweep, twofold_sweep, proved_sweep,
    sweep_in_two_words, sweep_in_three_words, sweep_in_four_words, sweep_in_balls,
    signature_features, sweep_by_levels, levels_in_balls, diagrams_on_device, sweep_on_device;

List all() {
  // Those that are quick to price come first, so that the others have a budget to stop at.
  static constexpr std::array list{&closed_form,
                                   &closed_form_in_balls,
                                   &diagrams,
                                   &compressed_automata,
                                   &fock_features,
                                   &proved_diagrams,
                                   &diagrams_in_two_words,
                                   &diagrams_in_three_words,
                                   &diagrams_in_four_words,
                                   &diagrams_in_fixed_point,
                                   &diagrams_in_balls,
                                   &sweep,
                                   &sweep_by_levels,
                                   &signature_features,
                                   &levels_in_balls,
                                   &twofold_sweep,
                                   &proved_sweep,
                                   &sweep_in_two_words,
                                   &sweep_in_three_words,
                                   &sweep_in_four_words,
                                   &sweep_in_balls,
                                   &diagrams_on_device,
                                   &sweep_on_device};
  return list;
}

const char* more_precise(const char* name, const char* other) {
  const auto rung = [](const char* wanted) {
    const auto found = std::ranges::find(all(), wanted, &Route::name);
    return found == all().end() ? Rung::doubles : (*found)->rung;
  };
  return name != other && (*name == 0 || rung(other) > rung(name)) ? other : name;
}

}  // namespace freesig::routes
