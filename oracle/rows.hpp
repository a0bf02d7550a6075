#pragma once

#include <vector>

#include "freesig/numerics/signature.hpp"
#include "freesig/oracle/request.hpp"

// Signatures and log-signatures as the flat rows of the protocol.
namespace freesig::oracle {

[[nodiscard]] std::vector<Rational> exact_row(const Request& request);

/// The row that has this signature, or for the other quantities this logarithm.
[[nodiscard]] std::vector<Rational> row_of(const TensorSeries& tensors, Quantity quantity);

}  // namespace freesig::oracle
