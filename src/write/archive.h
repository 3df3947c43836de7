#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace lambent {

/// How an array's items lie in memory. Only the first `used` bytes of each are stored; the rest is padding.
struct ItemLayout {
  std::size_t stride, used;
};

/// Appends an array to a file as its count and a run of checksummed Zstandard frames. See docs/solution-format.md.
void pack_array(const void* items, std::size_t count, ItemLayout layout,
                const std::function<void(std::string_view)>& write);

/// An array found in a file, not yet decompressed. Both steps throw `Error` on damage, with the cause alone.
class PackedArray {
 public:
  /// Takes the array from the start of `bytes`, and checks that its frames agree with its count.
  PackedArray(std::string_view& bytes, ItemLayout layout);

  std::size_t count() const { return count_; }
  void unpack(void* items) const;

 private:
  ItemLayout layout_;
  std::size_t count_ = 0;
  std::vector<std::string_view> frames_;
};

}  // namespace lambent
