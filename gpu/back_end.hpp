#pragma once

#include <mutex>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "freesig/gpu/developments.hpp"
#include "freesig/gpu/diagrams.hpp"
#include "freesig/gpu/schemes.hpp"
#include "freesig/gpu/signature.hpp"
#include "freesig/gpu/yardstick.hpp"

namespace freesig::gpu {

/// Every algorithm of this folder, on one machine.
template <class Machine>
class BackEnd final : public Accelerator {
 public:
  template <class... Arguments>
  explicit BackEnd(Arguments... arguments) : machine_(arguments...) {}

  [[nodiscard]] std::string name() const override { return machine_.name(); }

  std::vector<double> run(const device::Job& job, const device::Progress& progress) override {
    const std::scoped_lock turn(mutex_);
    return std::visit([&](const auto& one) { return solve(machine_, one, progress); }, job);
  }

 private:
  std::mutex mutex_;
  Machine machine_;
};

}  // namespace freesig::gpu
