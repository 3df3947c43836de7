#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>
#include <limits>
#include <numbers>
#include <span>
#include <tuple>

namespace lambent {

using Vec2 = glm::vec2;
using Vec3 = glm::vec3;
using Vec3d = glm::dvec3;
using Rgb = glm::vec3;  // Linear, with sRGB primaries.

using Index = std::uint32_t;
constexpr Index no_index = std::numeric_limits<Index>::max();
constexpr float pi = std::numbers::pi_v<float>;
constexpr float infinity = std::numeric_limits<float>::infinity();

// GLM's own compile to branches, which cannot be predicted.
inline Vec2 abs(Vec2 v) { return {std::abs(v.x), std::abs(v.y)}; }
inline Vec3 abs(Vec3 v) { return {std::abs(v.x), std::abs(v.y), std::abs(v.z)}; }

constexpr float square(float x) { return x * x; }
inline float length_squared(Vec3 v) { return dot(v, v); }
inline float max_component(Vec3 v) { return std::max({v.x, v.y, v.z}); }
inline float min_component(Vec3 v) { return std::min({v.x, v.y, v.z}); }
inline float sum(Vec3 v) { return v.x + v.y + v.z; }
constexpr Rgb luminance_weights(0.2126F, 0.7152F, 0.0722F);
inline float luminance(Rgb colour) { return dot(colour, luminance_weights); }
inline int longest_axis(Vec3 size) { return size.x >= size.y && size.x >= size.z ? 0 : (size.y >= size.z ? 1 : 2); }

struct Box {
  Vec3 low{infinity};
  Vec3 high{-infinity};

  void add(Vec3 point) { add(Box{point, point}); }
  void add(const Box& other) {
    low = min(low, other.low);
    high = max(high, other.high);
  }
  bool empty() const { return low.x > high.x; }
  Vec3 centre() const { return (low + high) * 0.5F; }
  Vec3 size() const { return high - low; }
  Box grown(float margin) const { return {low - margin, high + margin}; }
  bool overlaps(const Box& other) const { return max_component(max(low - other.high, other.low - high)) <= 0; }
  bool contains(Vec3 point) const { return overlaps({point, point}); }
  /// The largest coordinate, which sets the size of rounding errors.
  float magnitude() const { return max_component(max(-low, high)); }
  float distance_to(const Box& other) const { return length(max(max(low - other.high, other.low - high), 0.F)); }
};

inline Box box_around(std::span<const Vec3> points) {
  Box box;
  for (const Vec3 point : points) box.add(point);
  return box;
}

}  // namespace lambent
