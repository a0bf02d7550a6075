#include "freesig/core/pages.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <memory>

namespace freesig {

void advise_huge_pages([[maybe_unused]] void* block, [[maybe_unused]] std::size_t bytes) {
#ifdef MADV_HUGEPAGE
  if (std::align(sysconf(_SC_PAGESIZE), 1, block, bytes) != nullptr) {
    madvise(block, bytes, MADV_HUGEPAGE);
  }
#endif
}

}  // namespace freesig
