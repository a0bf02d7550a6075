#include "freesig/io/holes.hpp"

#include <fmt/core.h>

#include "freesig/core/error.hpp"
#include "freesig/core/limits.hpp"
#include "freesig/io/channels.hpp"
#include "freesig/io/text.hpp"

namespace freesig::io {

std::vector<std::size_t> points_to_read(
    std::size_t points, std::size_t channels,
    const std::function<bool(std::size_t point, std::size_t channel)>& is_hole, Missing missing,
    bool may_be_padded) {
  const auto holes_in = [&](std::size_t point) {
    std::size_t count = 0;
    for (std::size_t channel = 0; channel < channels; ++channel) {
      count += is_hole(point, channel) ? 1 : 0;
    }
    return count;
  };
  while (may_be_padded && points > 1 && holes_in(points - 1) == channels) {
    --points;
  }
  std::vector<std::size_t> kept;
  for (std::size_t point = 0; point < points; ++point) {
    if (missing == Missing::refuse || holes_in(point) == 0) {
      kept.push_back(point);
    }
  }
  if (kept.empty()) {
    throw InputError("every point has a hole, so none is left");
  }
  return kept;
}

Path SeriesLine::path(const ReadOptions& options) const {
  if (options.transpose == true) {
    throw InputError("--transpose does not apply to this format, whose layout is fixed");
  }
  const std::vector<std::size_t> picked = pick_channels(channels.size(), options);
  const std::size_t length = channels[picked[0]].size();
  for (const std::size_t j : picked) {
    if (channels[j].size() != length) {
      fail_at(line, fmt::format("channel {} has {} values, not {}", j, channels[j].size(), length));
    }
  }
  require_at_most(static_cast<double>(length), limits::points, "the number of points");
  const auto cell = [&](std::size_t i, std::size_t j) { return trimmed(channels[picked[j]][i]); };
  const std::vector<std::size_t> kept = naming(fmt::format("line {}", line), [&] {
    return points_to_read(
        length, picked.size(), [&](std::size_t i, std::size_t j) { return is_hole(cell(i, j)); },
        options.missing, may_be_padded);
  });

  Matrix<Rational> points(kept.size(), picked.size());
  for (std::size_t j = 0; j < picked.size(); ++j) {
    const std::string place = fmt::format("a value of channel {}", picked[j]);
    for (std::size_t i = 0; i < kept.size(); ++i) {
      points(i, j) = read_number(cell(kept[i], j), style, line, place);
    }
  }
  return Path(std::move(points));
}

}  // namespace freesig::io
