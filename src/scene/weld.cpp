#include "scene/weld.h"

#include <bit>

#include "core/parallel.h"
#include "core/sampling.h"

namespace lambent {
namespace {

constexpr std::size_t block = 1 << 15;
constexpr float near_origin = 0x1p-16F;  // Of the scene: floats resolve even the noise of doubles near the origin.

/// Adding six times the leading power of two and taking it away rounds off two more bits, and turns -0 into 0.
Vec3 rounded(Vec3 position, float least_size) {
  constexpr std::uint32_t exponent_bits = 0x7f800000;
  const float size = std::max(least_size, max_component(abs(position)));
  const float large = 6 * std::bit_cast<float>(std::bit_cast<std::uint32_t>(size) & exponent_bits);
  return (position + large) - large;
}

Index hash_of_position(Vec3 position) {
  const auto bits = [](float x) { return std::uint64_t(std::bit_cast<std::uint32_t>(x)); };
  return Index(hash_of(bits(position.x) << 32 | bits(position.y), bits(position.z)));
}

}  // namespace

std::vector<Index> first_equal_positions(const std::vector<Vec3>& positions) {
  struct Slot {
    Index hash = 0, position = no_index;
  };
  constexpr Index look_ahead = 16;  // Enough probes in flight to hide the cache misses.
  float least_size = 0;
  for (const Vec3 position : positions) least_size = std::max(least_size, near_origin * max_component(abs(position)));
  std::vector<Slot> table(std::bit_ceil(positions.size() * 3 / 2 + 1));
  const std::size_t mask = table.size() - 1;
  std::vector<Index> first(positions.size());  // Holds each position's hash until its turn comes.
  parallel_for(positions.size(), block,
               [&](std::size_t i) { first[i] = hash_of_position(rounded(positions[i], least_size)); });
  for (Index i = 0; i < positions.size(); ++i) {
    if (i + look_ahead < positions.size()) __builtin_prefetch(&table[first[i + look_ahead] & mask]);
    for (std::size_t at = first[i] & mask;; at = (at + 1) & mask) {
      Slot& slot = table[at];
      if (slot.position == no_index) {
        slot = {first[i], i};
      } else if (slot.hash != first[i] ||
                 rounded(positions[slot.position], least_size) != rounded(positions[i], least_size)) {
        continue;
      }
      first[i] = slot.position;
      break;
    }
  }
  return first;
}

void drop_unused_positions(std::vector<Vec3>& positions, std::vector<Index>& corners) {
  std::vector<Index> numbers(positions.size(), no_index);
  for (const Index vertex : corners) numbers[vertex] = 0;
  Index count = 0;
  for (Index vertex = 0; vertex < positions.size(); ++vertex) {
    if (numbers[vertex] == no_index) continue;
    positions[count] = positions[vertex];
    numbers[vertex] = count++;
  }
  if (count == positions.size()) return;
  positions.resize(count);
  positions.shrink_to_fit();
  parallel_for(corners.size(), block, [&](std::size_t corner) { corners[corner] = numbers[corners[corner]]; });
}

}  // namespace lambent
