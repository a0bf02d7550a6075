#include "freesig/core/cancellation.hpp"

#include <utility>

#include "freesig/core/ticker.hpp"

namespace freesig {
namespace {

thread_local const CancellationCheck* innermost_check = nullptr;
thread_local Ticker check_ticker;

/// Keeps a check that computes from calling itself.
struct ChecksSetAside {
  const CancellationCheck* innermost = std::exchange(innermost_check, nullptr);
  ~ChecksSetAside() { innermost_check = innermost; }
};

}  // namespace

CancellationCheck::CancellationCheck(std::function<void()> check)
    : check_(std::move(check)), outer_(std::exchange(innermost_check, this)) {}

CancellationCheck::~CancellationCheck() { innermost_check = outer_; }

void cancellation_point() {
  if (innermost_check != nullptr && check_ticker.has_ticked()) {
    const ChecksSetAside checks;
    for (const auto* link = checks.innermost; link != nullptr; link = link->outer_) {
      link->check_();
    }
  }
}

}  // namespace freesig
