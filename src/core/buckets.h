#pragma once

#include <numeric>
#include <span>
#include <vector>

#include "core/vec.h"

namespace lambent {

/// Items grouped by a small integer key, in linear time and in their first order.
class Buckets {
 public:
  Buckets() = default;

  /// `key_of(item)` is below `keys`, or `no_index` to leave the item out.
  template <class KeyOf>
  Buckets(std::size_t keys, std::size_t items, const KeyOf& key_of) : start_(keys + 2) {
    for (Index item = 0; item < items; ++item)
      if (const Index key = key_of(item); key != no_index) ++start_[key + 2];
    std::partial_sum(start_.begin(), start_.end(), start_.begin());
    items_.resize(start_.back());
    for (Index item = 0; item < items; ++item)
      if (const Index key = key_of(item); key != no_index) items_[start_[key + 1]++] = item;
  }

  std::span<const Index> operator[](std::size_t key) const {
    return {items_.data() + start_[key], items_.data() + start_[key + 1]};
  }

 private:
  std::vector<Index> start_, items_;
};

}  // namespace lambent
