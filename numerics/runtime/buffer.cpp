#include "freesig/numerics/runtime/buffer.hpp"

#include <algorithm>
#include <cstdlib>
#include <new>
#include <vector>

#include "freesig/core/pages.hpp"

namespace freesig {
namespace {

constexpr std::size_t huge_page = std::size_t{1} << 21;

std::size_t alignment_for(std::size_t bytes) { return bytes >= huge_page / 2 ? huge_page : 64; }

std::size_t whole_size(std::size_t bytes) {
  const std::size_t alignment = alignment_for(bytes);
  return (bytes + alignment - 1) / alignment * alignment;
}

/// Large blocks that this thread has finished with. Getting pages from the system again can take
/// longer than a table's arithmetic, above all in a virtual machine.
class SpareBlocks {
 public:
  static constexpr std::size_t most_bytes = 32 * huge_page;

  SpareBlocks() { blocks_.reserve(most_bytes / huge_page); }
  SpareBlocks(const SpareBlocks&) = delete;
  SpareBlocks& operator=(const SpareBlocks&) = delete;
  ~SpareBlocks() { shrink_to(0); }

  /// A block of this size. If there is none, it frees as much, so that spares raise no peak.
  void* take(std::size_t bytes) {
    const auto found = std::ranges::find(blocks_, bytes, &Spare::bytes);
    if (found == blocks_.end()) {
      shrink_to(bytes_ - std::min(bytes, bytes_));
      return nullptr;
    }
    void* const block = found->block;
    blocks_.erase(found);
    bytes_ -= bytes;
    return block;
  }

  void give(void* block, std::size_t bytes) {
    shrink_to(most_bytes - bytes);
    blocks_.push_back({block, bytes});
    bytes_ += bytes;
  }

 private:
  struct Spare {
    void* block;
    std::size_t bytes;
  };

  void shrink_to(std::size_t bytes) {
    for (; bytes_ > bytes; blocks_.erase(blocks_.begin())) {
      std::free(blocks_.front().block);
      bytes_ -= blocks_.front().bytes;
    }
  }

  std::vector<Spare> blocks_;  // the oldest first
  std::size_t bytes_ = 0;
};

thread_local SpareBlocks spare_blocks;

}  // namespace

void* allocate_block(std::size_t bytes) {
  const std::size_t alignment = alignment_for(bytes);
  const std::size_t size = whole_size(bytes);
  if (void* spare = alignment == huge_page ? spare_blocks.take(size) : nullptr) {
    return spare;
  }
  void* block = std::aligned_alloc(alignment, size);
  if (block == nullptr) {
    throw std::bad_alloc();
  }
  if (alignment == huge_page) {
    advise_huge_pages(block, size);
  }
  return block;
}

void release_block(void* block, std::size_t bytes) {
  if (alignment_for(bytes) == huge_page && bytes <= SpareBlocks::most_bytes) {
    spare_blocks.give(block, whole_size(bytes));
  } else {
    std::free(block);
  }
}

}  // namespace freesig
