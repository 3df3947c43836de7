#include "core/box_tree.h"

#include "core/parallel.h"

namespace lambent {

struct BoxTreeBuilder {
  struct Entry {
    Vec3 centre;
    Index item;
  };
  using Nodes = std::vector<BoxTree::Node>;

  std::span<const Box> boxes;
  Index leaf_size;
  std::vector<Entry> entries;

  Index divide(Index begin, Index end, int depth) {
    const auto first = entries.begin() + begin;
    const auto last = entries.begin() + end;
    Box centres;
    for (auto entry = first; entry != last; ++entry) centres.add(entry->centre);
    const int axis = longest_axis(centres.size());
    const float middle = centres.centre()[axis];
    auto cut = std::partition(first, last, [&](const Entry& entry) { return entry.centre[axis] < middle; });
    // Halving by count from here on keeps 2^32 items within the deepest level.
    if (cut == first || cut == last || depth >= BoxTree::deepest - 32) {
      cut = first + (end - begin) / 2;
      std::nth_element(first, cut, last,
                       [&](const Entry& a, const Entry& b) { return a.centre[axis] < b.centre[axis]; });
    }
    return Index(cut - entries.begin());
  }

  /// Appends the subtree, whose inner nodes hold the distance to their second child.
  void build(Index begin, Index end, int depth, Nodes& nodes) {
    constexpr Index worth_a_task = 4096;
    const std::size_t at = nodes.size();
    nodes.emplace_back();
    if (end - begin <= leaf_size) {
      nodes[at] = {{}, begin, end - begin};
      for (Index k = begin; k < end; ++k) nodes[at].box.add(boxes[entries[k].item]);
      return;
    }
    const Index middle = divide(begin, end, depth);
    std::size_t second = 0;
    if (end - begin < worth_a_task) {
      build(begin, middle, depth + 1, nodes);
      second = nodes.size();
      build(middle, end, depth + 1, nodes);
    } else {
      Nodes others;
      in_parallel([&] { build(begin, middle, depth + 1, nodes); }, [&] { build(middle, end, depth + 1, others); });
      second = nodes.size();
      nodes.insert(nodes.end(), others.begin(), others.end());
    }
    nodes[at] = {nodes[at + 1].box, Index(second - at), 0};
    nodes[at].box.add(nodes[second].box);
  }
};

BoxTree::BoxTree(std::span<const Box> boxes, Index leaf_size) {
  if (boxes.empty()) return;
  BoxTreeBuilder builder{boxes, leaf_size, {}};
  builder.entries.reserve(boxes.size());
  for (Index k = 0; k < boxes.size(); ++k) builder.entries.push_back({boxes[k].centre(), k});
  builder.build(0, Index(boxes.size()), 0, nodes);
  for (Index k = 0; k < nodes.size(); ++k)
    if (nodes[k].count == 0) nodes[k].first += k;
  items.reserve(boxes.size());
  for (const auto& entry : builder.entries) items.push_back(entry.item);
}

}  // namespace lambent
