#include "freesig/oracle/verdict/shrink.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <chrono>
#include <cmath>
#include <utility>

#include "freesig/core/error.hpp"
#include "freesig/numerics/geometry/steps.hpp"
#include "freesig/oracle/cases/allowance.hpp"
#include "freesig/oracle/cases/reference.hpp"
#include "freesig/oracle/cases/shapes.hpp"

namespace freesig::oracle {
namespace {

// Whether the reference takes well under a second. That of sd is cubic in the unmerged steps.
bool is_affordable(const Request& request) {
  const auto steps = [&](const Points& path) {
    return ExactSteps(Path(path), request.spec).size();
  };
  const std::size_t m = steps(request.x());
  const std::size_t n = steps(request.y());
  const double length = variation(request.x()) + variation(request.y());
  return request.xs.size() * request.ys.size() <= 100 && length <= 110 &&
         (request.is_row() || request.spec.kind == Kind::sig ? m * n <= 5000 : m + n <= 40);
}

Points without_points(const Points& path, std::size_t begin, std::size_t end) {
  return stacked(slice(path, 0, begin), slice(path, end, path.rows()));
}

Points without_channels(const Points& path, std::size_t begin, std::size_t end) {
  return tabulated(path.rows(), path.columns() - (end - begin),
                   [&](auto i, auto c) { return path(i, c < begin ? c : c + end - begin); });
}

class Shrinker {
 public:
  Shrinker(Observation failure, const Implementation& implementation, const Settings& settings)
      : best_(std::move(failure)),
        id_(best_.request().id),
        implementation_(implementation),
        settings_(settings) {}

  Observation run() && {
    while (std::exchange(improved_, false) && has_time()) {
      for (const auto side : {&Request::xs, &Request::ys}) {
        shrink_side(side);
      }
      remove_runs([&] { return best_.request().x().columns(); }, 1,
                  [](Request& request, auto begin, auto end) {
                    request.change_paths([&](auto& p) { return without_channels(p, begin, end); });
                  });
      simplify_numbers();
    }
    return std::move(best_);
  }

 private:
  using Removal = std::function<void(Request&, std::size_t begin, std::size_t end)>;

  [[nodiscard]] bool has_time() const {
    const std::chrono::duration<double> spent = std::chrono::steady_clock::now() - start_;
    return !hopeless_ && spent.count() < settings_.shrink_seconds;
  }

  bool attempt(const std::function<void(Request&)>& change) {
    settings_.control.report(1);
    Case candidate = best_.item;
    Request& request = candidate.request;
    change(request);
    if (!has_time() || (request.xs == best_.request().xs && request.ys == best_.request().ys)) {
      return false;
    }
    try {
      if (!is_affordable(request)) {
        return false;
      }
      certify(candidate);
    } catch (const LimitError&) {
      return false;
    }
    if (is_swamped(candidate, settings_)) {
      return false;
    }
    request.id = fmt::format("{}-shrunk-{}", id_, ++attempts_);
    Reply reply = implementation_(request);
    Observation seen = observe(std::move(candidate), std::move(reply), settings_);
    hopeless_ = seen.reply.hopeless;
    // A failure that barely misses the tolerance makes a poor example.
    const bool as_plain = seen.verdict != Verdict::wrong_value ||
                          seen.error >= std::min(best_.error / 2, 100 * settings_.tolerance);
    if (!seen.failed() || seen.problem() != best_.problem() || !as_plain) {
      return false;
    }
    best_ = std::move(seen);
    improved_ = true;
    return true;
  }

  // Tries long runs first, from the end, and leaves at least `least` items.
  void remove_runs(const std::function<std::size_t()>& count, std::size_t least,
                   const Removal& remove) {
    for (std::size_t run = std::bit_floor(count()); run > 0; run /= 2) {
      for (std::size_t end = count(); end >= run && count() >= run + least && has_time();
           end -= run) {
        attempt([&](Request& request) { remove(request, end - run, end); });
      }
    }
  }

  void shrink_side(std::vector<Points> Request::*side) {
    remove_runs([&] { return (best_.request().*side).size(); },
                best_.request().quantity == Quantity::mmd ? 2 : 1,
                [&](Request& request, auto begin, auto end) {
                  const auto first = (request.*side).begin();
                  (request.*side).erase(first + begin, first + end);
                });
    remove_runs([&] { return (best_.request().*side).front().rows(); }, 1,
                [&](Request& request, auto begin, auto end) {
                  for (Points& path : request.*side) {
                    path = end <= path.rows() && end - begin < path.rows()
                               ? without_points(path, begin, end)
                               : path;
                  }
                });
  }

  void simplify_numbers() {
    attempt([](Request& request) { request.change_paths(from_origin); });
    for (const double grid : {1.0, 10.0, 100.0, 1e4}) {
      const auto round = [=](double value) {
        return std::abs(value) < 1e9 ? std::round(value * grid) / grid + 0.0 : value;
      };
      if (attempt([&](Request& request) {
            request.change_paths([&](const Points& path) { return mapped(path, round); });
          })) {
        break;
      }
    }
  }

  Observation best_;
  std::string id_;
  const Implementation& implementation_;
  const Settings& settings_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  std::size_t attempts_ = 0;
  bool improved_ = true;
  bool hopeless_ = false;
};

}  // namespace

Observation shrunk(Observation failure, const Implementation& implementation,
                   const Settings& settings) {
  return Shrinker(std::move(failure), implementation, settings).run();
}

}  // namespace freesig::oracle
