#include "freesig/io/order.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <limits>

#include "freesig/io/cells.hpp"
#include "freesig/io/stamps.hpp"
#include "freesig/io/text.hpp"

namespace freesig::io {
namespace {

constexpr std::array date_orders{DateOrder::day_first, DateOrder::month_first};

std::optional<Moment> moment_of(const std::string& text, bool may_be_number, DateOrder order) {
  if (!may_be_number || !looks_numeric(text) || text.find('/') != std::string::npos) {
    return read_moment(text, order);
  }
  std::string number = text.substr(text.starts_with('+') ? 1 : 0);
  std::ranges::replace(number, ',', '.');
  double value = 0;
  std::from_chars(number.data(), number.data() + number.size(), value);
  return Moment{value, value};
}

// As many as can be read and compared, from the top.
std::vector<Moment> leading_moments(const Stamps& stamps, DateOrder order) {
  std::vector<Moment> moments;
  for (const Stamp& stamp : stamps.list) {
    std::optional<Moment> moment = moment_of(stamp.text, stamps.may_be_numbers, order);
    if (!moment || (!moments.empty() && moment->zone != moments.front().zone)) {
      break;
    }
    moments.push_back(std::move(*moment));
  }
  return moments;
}

template <class Iterator>
std::size_t count_in_order(Iterator first, Iterator last) {
  std::size_t count = 0;
  for (auto now = -std::numeric_limits<long double>::infinity();
       first != last && first->latest >= now; ++first, ++count) {
    now = first->earliest >= now ? first->earliest : first->latest;
  }
  return count;
}

}  // namespace

bool must_reverse(const Stamps& stamps, const ReadOptions& options) {
  if (options.keep_order) {
    return false;
  }
  const std::size_t size = stamps.list.size();
  std::size_t dated = 0;
  std::size_t in_order = 0;
  bool backwards = false;
  for (const DateOrder order : date_orders) {
    const std::vector<Moment> moments = leading_moments(stamps, order);
    dated = std::max(dated, moments.size());
    in_order = std::max(in_order, count_in_order(moments.begin(), moments.end()));
    if (in_order == size) {
      return false;
    }
    backwards |= count_in_order(moments.rbegin(), moments.rend()) == size;
  }
  if (backwards && options.oldest_first) {
    return true;
  }
  const Stamp& stamp = stamps.list[in_order];
  const std::string found = stamps.place + " holds " + excerpt(stamp.text);
  if (backwards) {
    fail_at(stamp.line, found +
                            ": the dates run backwards; give --oldest-first to reverse the "
                            "points, or --keep-order to take them as they stand");
  }
  const std::string_view fault = in_order < dated ? "earlier than the one before"
                                 : is_date(stamp.text)
                                     ? "in a zone or a form that cannot be compared with the first"
                                     : "not a date in a known form";
  fail_at(stamp.line,
          fmt::format("{}, which is {}; give --keep-order to take the points as they stand", found,
                      fault));
}

std::vector<Rational> seconds_of(const Stamps& stamps) {
  std::vector<Rational> found;
  for (const DateOrder order : date_orders) {
    const std::vector<Moment> moments = leading_moments({stamps.place, false, stamps.list}, order);
    if (count_in_order(moments.begin(), moments.end()) < stamps.list.size()) {
      continue;
    }
    std::vector<Rational> seconds;
    for (long double now = moments[0].earliest; const Moment& moment : moments) {
      now = moment.earliest >= now ? moment.earliest : moment.latest;
      const long double whole = std::floor(now - moments[0].earliest);
      seconds.push_back(
          std::lround(whole) +
          Rational(std::lround((now - moments[0].earliest - whole) * 1e9L), 1'000'000'000));
    }
    if (!found.empty() && found != seconds) {
      fail_at(stamps.list[0].line, stamps.place +
                                       " could have the day or the month first, which spaces the "
                                       "points differently; write the dates as 2024-01-31");
    }
    found = std::move(seconds);
  }
  if (found.empty()) {
    fail_at(stamps.list[0].line, stamps.place + " does not hold dates that run forwards");
  }
  return found;
}

bool rises(const Stamps& stamps, Ties ties) {
  return std::ranges::any_of(date_orders, [&](DateOrder order) {
    const std::vector<Moment> moments = leading_moments(stamps, order);
    return moments.size() == stamps.list.size() &&
           std::ranges::adjacent_find(moments, [ties](const Moment& a, const Moment& b) {
             return ties == Ties::allowed ? b.latest < a.earliest : b.latest <= a.earliest;
           }) == moments.end();
  });
}

}  // namespace freesig::io
