#pragma once

#include <numeric>
#include <vector>

#include "core/vec.h"

namespace lambent {

/// Union-find. A group is named by its lowest member, whatever the order of joining.
class Groups {
 public:
  explicit Groups(std::size_t count) : parent_(count) { std::iota(parent_.begin(), parent_.end(), 0); }

  Index find(Index member) {
    while (parent_[member] != member) member = parent_[member] = parent_[parent_[member]];
    return member;
  }
  void join(Index a, Index b) {
    a = find(a);
    b = find(b);
    parent_[std::max(a, b)] = std::min(a, b);
  }

  /// Each member's group, numbered from 0, and the number of groups.
  std::pair<std::vector<Index>, Index> numbered() && {
    Index count = 0;
    for (Index i = 0; i < parent_.size(); ++i) parent_[i] = parent_[i] == i ? count++ : parent_[parent_[i]];
    return {std::move(parent_), count};
  }

 private:
  std::vector<Index> parent_;
};

}  // namespace lambent
