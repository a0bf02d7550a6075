#pragma once

#include <span>
#include <string>
#include <string_view>

#include "freesig/proofs_check/claim.hpp"

// The report's drawings. Colours come from the page's classes c0 to c7.
namespace freesig::proofs::html {

/// Text made safe for an element or a quoted attribute.
std::string escaped(std::string_view text);

/// Figures with two logarithmic axes. A label "TITLE | NAME" puts a curve in the figure of that
/// title, and any other in the one called `default_title`. Points with no logarithm are left out.
std::string plots(std::span<const Curve> curves, std::string_view default_title);

}  // namespace freesig::proofs::html
