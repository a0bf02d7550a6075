#pragma once

#include <cstddef>

namespace freesig {

/// Asks for huge pages, since first touching small ones can cost as much as the arithmetic.
void advise_huge_pages(void* block, std::size_t bytes);

}  // namespace freesig
