#include "freesig/oracle/cases/options.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "freesig/core/error.hpp"
#include "freesig/oracle/text.hpp"

namespace freesig::oracle {
namespace {

struct ExtraEntry {
  std::string_view name;
  std::string_view group;
  Quantity quantity = Quantity::kernel;
};

// In the order of Extra. An adapter that knows only the group "all" would misread the others.
constexpr std::array<ExtraEntry, 21> extra_entries{
    {{"gram", "all", Quantity::gram},
     {"mmd", "all", Quantity::mmd},
     {"rbf", "all"},
     {"rbf-denominator", "all"},
     {"lead-lag", "all"},
     {"add-time", "all"},
     {"scale", "all"},
     {"gradient", "all", Quantity::gradient},
     {"level", "everything"},
     {"matern12", "lifts"},
     {"matern32", "lifts"},
     {"matern52", "lifts"},
     {"rq", "lifts"},
     {"prefixes", "everything", Quantity::prefixes},
     {"signature", "signatures", Quantity::signature},
     {"log-signature", "signatures", Quantity::log_signature},
     {"lyndon", "signatures", Quantity::lyndon},
     {"lyndon-words", "signatures", Quantity::lyndon_words},
     {"explicit-scheme", "schemes", Quantity::scheme},
     {"implicit-scheme", "schemes", Quantity::scheme},
     {"trapezoid-scheme", "schemes", Quantity::scheme}}};

const ExtraEntry& entry_of(Extra extra) {
  return extra_entries.at(static_cast<std::size_t>(extra));
}

std::set<Extra> extras_named(std::string_view name) {
  std::set<Extra> extras;
  for (std::size_t index = 0; index < extra_entries.size(); ++index) {
    const ExtraEntry& entry = extra_entries.at(index);
    if (name == "everything" || name == entry.name || name == entry.group) {
      extras.insert(static_cast<Extra>(index));
    }
  }
  return extras;
}

std::set<std::string_view> classes_named(const std::vector<std::string>& names) {
  const std::vector<std::string_view> known = class_names();
  std::set<std::string_view> classes;
  for (const std::string& name : names) {
    const std::set<Extra> extras = extras_named(name);
    for (const Extra extra : extras) {
      classes.insert(to_string(extra));
    }
    if (const auto found = std::ranges::find(known, name); found != known.end()) {
      classes.insert(*found);
    } else if (extras.empty()) {
      throw InputError(fmt::format("'{}' is no class of cases: choose from {}", quoted_line(name),
                                   fmt::join(known, ", ")));
    }
  }
  return classes;
}

}  // namespace

std::string_view to_string(Extra extra) { return entry_of(extra).name; }

Quantity quantity_of(Extra extra) { return entry_of(extra).quantity; }

bool combines(Extra extra, Quantity quantity) {
  if (quantity_of(extra) != Quantity::kernel) {
    return false;
  }
  const bool adds_channels = extra == Extra::lead_lag || extra == Extra::add_time;
  if (quantity >= Quantity::signature) {
    return adds_channels || extra == Extra::scale;
  }
  if (quantity == Quantity::prefixes) {
    return !adds_channels && extra != Extra::level;
  }
  // The lift exp(-r) has a kink where two points meet.
  return quantity != Quantity::gradient || (extra != Extra::matern12 && extra != Extra::level);
}

void apply(Extra extra, Request& request, double strength) {
  request.spec.lead_lag = extra == Extra::lead_lag;
  request.spec.add_time = extra == Extra::add_time;
  request.rbf_as_denominator = extra == Extra::rbf_denominator;
  const bool is_named_lift = entry_of(extra).group == "lifts";
  if (extra == Extra::scale) {
    request.spec.scale = Rational::from_double(strength);
  } else if (is_named_lift || extra == Extra::rbf || extra == Extra::rbf_denominator) {
    request.spec.rbf_sigma = Rational::from_double(strength);
    request.choose_lift(is_named_lift ? std::string(to_string(extra)) : "rbf");
  } else if (extra == Extra::level) {
    request.spec.level = request.spec.kind == Kind::sd ? 4 : 2;
  } else if (extra == Extra::implicit_scheme || extra == Extra::trapezoid_scheme) {
    request.scheme = extra == Extra::implicit_scheme ? Scheme::implicit_right : Scheme::trapezoid;
  }
}

std::set<Extra> parse_extras(const std::vector<std::string>& names, std::optional<Kind> kind) {
  std::set<Extra> extras;
  for (const std::string& name : names) {
    const std::set<Extra> named = extras_named(name);
    if (named.empty()) {
      throw InputError(fmt::format(
          "'{}' is no kind of request: choose from {}, or the groups all, lifts, signatures, "
          "schemes and everything",
          quoted_line(name),
          joined(extra_entries, ", ", [](const ExtraEntry& entry) { return entry.name; })));
    }
    if (kind == Kind::sig && quantity_of(*named.begin()) == Quantity::scheme) {
      throw InputError("the paper's schemes compute the Schwinger-Dyson kernel, not kind sig");
    }
    extras.insert(named.begin(), named.end());
  }
  return extras;
}

Arithmetic parse_arithmetic(std::string_view name) {
  if (name != "float64" && name != "float32") {
    throw InputError(
        fmt::format("the precision must be 'float64' or 'float32', not '{}'", quoted_line(name)));
  }
  return name == "float32" ? Arithmetic::float32 : Arithmetic::float64;
}

Selection::Selection(const Settings& settings)
    : settings_(settings),
      only_(classes_named(settings.only)),
      without_(classes_named(settings.without)),
      extras_(settings.extras) {
  for (const std::string_view name : only_) {
    extras_.merge(extras_named(name));
  }
  std::erase_if(extras_, [&](Extra extra) { return without_.contains(to_string(extra)); });
  if (!settings.order) {
    return;
  }
  if (without_.contains(refinement_class)) {
    throw InputError("an order is judged by the class 'refinement', so that cannot be left out");
  }
  // The other opt-in requests show the order by their own refinement.
  if (std::ranges::any_of(
          only_, [](auto name) { return extras_named(name).empty() || name == "matern12"; })) {
    only_.insert(refinement_class);
  }
}

bool Selection::has(std::string_view fault_class) const {
  return (only_.empty() || only_.contains(fault_class)) && !without_.contains(fault_class);
}

void Selection::filter(std::vector<Case>& cases) const {
  std::erase_if(cases, [&](const Case& item) {
    return !has(item.fault_class) || !settings_.admits(item.request);
  });
}

}  // namespace freesig::oracle
