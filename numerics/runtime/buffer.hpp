#pragma once

#include <cstddef>
#include <memory>

namespace freesig {

/// Uninitialised memory on a cache line. Large blocks ask for huge pages.
[[nodiscard]] void* allocate_block(std::size_t bytes);
/// Each thread keeps up to 64 MiB of large blocks for its next tables.
void release_block(void* block, std::size_t bytes);

/// Scratch storage that only grows, so that one allocation serves many tables.
template <class Value>
class Buffer {
 public:
  /// The contents afterwards are unspecified.
  Value* reserve(std::size_t count) {
    if (count > capacity_) {
      entries_.reset();
      capacity_ = 0;
      auto* block = static_cast<Value*>(allocate_block(count * sizeof(Value)));
      std::uninitialized_default_construct_n(block, count);
      entries_ = {block, Release{count}};
      capacity_ = count;
    }
    return entries_.get();
  }
  [[nodiscard]] Value* data() const { return entries_.get(); }

 private:
  struct Release {
    std::size_t count;
    void operator()(Value* block) const {
      std::destroy_n(block, count);
      release_block(block, count * sizeof(Value));
    }
  };

  std::unique_ptr<Value, Release> entries_{nullptr, Release{0}};
  std::size_t capacity_ = 0;
};

}  // namespace freesig
