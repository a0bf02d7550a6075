#pragma once

#include <cstddef>
#include <vector>

#include "freesig/io/cells.hpp"
#include "freesig/io/read.hpp"
#include "freesig/io/table.hpp"

namespace freesig::io {

/// The decimal mark of these columns. A table that leaves it in doubt is refused.
NumberStyle number_style(const Table& table, const std::vector<std::size_t>& columns,
                         const ReadOptions& options);

}  // namespace freesig::io
