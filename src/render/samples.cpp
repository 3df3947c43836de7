#include "render/samples.h"

#include <bit>

#ifdef __x86_64__
#define VECTORISED __attribute__((target_clones("avx512f", "avx2", "default")))
#else
#define VECTORISED
#endif

namespace lambent {
namespace {

using Lanes = std::array<float, samples_per_pixel>;

constexpr Lanes lanes_of(float (*position)(int)) {
  Lanes lanes{};
  for (int k = 0; k < samples_per_pixel; ++k) lanes[k] = position(k);
  return lanes;
}
constexpr Lanes xs = lanes_of(sample_x), ys = lanes_of(sample_y);

constexpr auto sample_bits = [] {
  std::array<Index, samples_per_pixel> bits{};
  for (int k = 0; k < samples_per_pixel; ++k) bits[k] = Index(1) << k;
  return bits;
}();

inline float at(Vec3 plane, float x, float y) { return plane.x * x + (plane.y * y + plane.z); }

/// The pixels of a row that the triangle may touch, as the first and one past the last.
inline std::pair<int, int> span_in_row(const ScreenTriangle& triangle, PixelRange pixels, int y) {
  float first = pixels.left, last = pixels.right;
  for (const Vec3& edge : triangle.edges) {
    const float highest = edge.y * float(y) + edge.z + std::max(edge.y, 0.F);  // At x = 0.
    if (edge.x > 0) first = std::max(first, -highest / edge.x);
    if (edge.x < 0) last = std::min(last, -highest / edge.x);
  }
  return {int(std::min<float>(first, tile_size)), int(std::max(last + 1, 0.F))};
}

}  // namespace

VECTORISED void clear(Samples& samples) {
  for (int pixel = 0; pixel < pixels_per_tile; ++pixel) {
#pragma omp simd
    for (int k = 0; k < samples_per_pixel; ++k) {
      samples.nearness[pixel][k] = 0;
      samples.seen[pixel][k] = no_index;
    }
  }
}

VECTORISED void draw(Samples& samples, const ScreenTriangle& triangle, float nearest, PixelRange pixels, Index id) {
  constexpr int narrow = 4;  // Testing so few pixels costs less than finding where the row starts and ends.
  const Vec3 a = triangle.edges[0], b = triangle.edges[1], c = triangle.edges[2], plane = triangle.nearness;
  for (int row = pixels.top; row <= pixels.bottom; ++row) {
    const auto [begin, end] = pixels.right - pixels.left < narrow ? std::pair<int, int>(pixels.left, pixels.right + 1)
                                                                  : span_in_row(triangle, pixels, row);
    for (int column = begin; column < end; ++column) {
      float* nearness = samples.nearness[row * tile_size + column];
      Index* seen = samples.seen[row * tile_size + column];
#pragma omp simd
      for (int k = 0; k < samples_per_pixel; ++k) {
        const float x = float(column) + xs[k], y = float(row) + ys[k];
        const auto lower = [](float p, float q) { return p < q ? p : q; };
        const float inside = lower(lower(at(a, x, y), at(b, x, y)), at(c, x, y));
        const float here = inside >= 0 ? lower(at(plane, x, y), nearest) : 0, before = nearness[k];
        const Index wins = here > before ? ~Index(0) : 0;
        seen[k] = (id & wins) | (seen[k] & ~wins);
        nearness[k] = here > before ? here : before;
      }
    }
  }
}

VECTORISED SampleMask visible_samples(const Samples& samples, const ScreenTriangle& triangle, int x, int y) {
  const auto least_inside = [](Vec3 edge) {
    return edge.x > 0 || (edge.x == 0 && edge.y > 0) ? 0 : std::numeric_limits<float>::min();
  };
  const Vec3 a = triangle.edges[0], b = triangle.edges[1], c = triangle.edges[2], plane = triangle.nearness;
  const Vec3 least(least_inside(a), least_inside(b), least_inside(c));
  const float* nearness = samples.nearness[y * tile_size + x];
  Index mask = 0;
#pragma omp simd reduction(| : mask)
  for (int k = 0; k < samples_per_pixel; ++k) {
    const float u = float(x) + xs[k], v = float(y) + ys[k];
    mask |= sample_bits[k] * (Index(at(a, u, v) >= least.x) & Index(at(b, u, v) >= least.y) &
                              Index(at(c, u, v) >= least.z) & Index(at(plane, u, v) > nearness[k]));
  }
  return mask;
}

VECTORISED float least_nearness(const Samples& samples) {
  // Floats that are not negative sort as their bits do, and a minimum of integers is free to be reordered.
  auto least = std::bit_cast<std::int32_t>(infinity);
  for (const auto& pixel : samples.nearness)
    for (const float nearness : pixel) least = std::min(least, std::bit_cast<std::int32_t>(nearness));
  return std::bit_cast<float>(least);
}

VECTORISED std::size_t resolve(const Samples& samples, int width, int height, Fragment* fragments) {
  std::size_t count = 0;
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      const Index* seen = samples.seen[y * tile_size + x];
      for (Index left = SampleMask(~0); left != 0;) {
        const Index id = seen[std::countr_zero(left)];
        Index mask = 0;
#pragma GCC unroll 1
        for (int k = 0; k < samples_per_pixel; ++k) mask |= sample_bits[k] & (seen[k] == id ? ~Index(0) : 0);
        fragments[count++] = {id, SampleMask(mask), std::uint8_t(x), std::uint8_t(y)};
        left &= ~mask;
      }
    }
  }
  return count;
}

}  // namespace lambent
