#include <cmath>

#include "freesig/numerics/offload/offload.hpp"
#include "freesig/numerics/problem/route.hpp"
#include "freesig/numerics/sd/solver.hpp"
#include "freesig/numerics/sig/solver.hpp"

// A device is asked for, never chosen, so its prices are the CPU's.
namespace freesig::routes {
namespace {

Offer price_diagrams_on_device(const Problem& problem, double /*budget*/,
                               const Control& /*control*/) {
  Offer offer = sd::price(problem);
  if (std::isfinite(offer.seconds)) {
    offer.solve = [](const Problem& posed, const Control& control) {
      return Solution{.values = offload::sd_gram(*posed.spec->accelerator, posed.pairs,
                                                 posed.accuracy.tolerance, control)};
    };
  }
  return offer;
}

Offer price_sweep_on_device(const Problem& problem, double /*budget*/, const Control& /*control*/) {
  return sig::price(problem, offload::fill_signature_gram);
}

}  // namespace

extern const Route diagrams_on_device{"diagrams on the device", price_diagrams_on_device,
                                      Rung::doubles, Method::diagrams, true};
extern const Route sweep_on_device{"sweep on the device", price_sweep_on_device, Rung::doubles,
                                   Method::automatic, true};

}  // namespace freesig::routes
