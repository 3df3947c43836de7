#pragma once

#include <array>
#include <span>
#include <vector>

#include "core/vec.h"

namespace lambent {

/// A hierarchy over boxes, for finding the items near a place.
class BoxTree {
 public:
  struct Node {
    Box box;
    Index first = 0;  // A leaf's first item, or an inner node's second child. Its first child is the next node.
    Index count = 0;  // 0 for an inner node.
  };

  BoxTree() = default;
  BoxTree(std::span<const Box> boxes, Index leaf_size);

  /// Calls `visit(item)` for each item in a leaf whose box passes `wanted`, until `visit` returns false.
  template <class Wanted, class Visit>
  void search(const Wanted& wanted, const Visit& visit) const {
    std::array<Index, deepest + 1> stack;
    std::size_t size = 0;
    if (!nodes.empty()) stack[size++] = 0;
    while (size > 0) {
      Index at = stack[--size];
      while (wanted(nodes[at].box)) {
        const Node& node = nodes[at++];
        if (node.count == 0) {
          stack[size++] = node.first;
          continue;
        }
        for (Index k = 0; k < node.count; ++k)
          if (!visit(items[node.first + k])) return;
        break;
      }
    }
  }

  std::vector<Node> nodes;
  std::vector<Index> items;

 private:
  static constexpr int deepest = 72;
  friend struct BoxTreeBuilder;
};

}  // namespace lambent
