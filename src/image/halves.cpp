#include "image/halves.h"

#include <bit>

#include "core/vectorised.h"

namespace lambent {
namespace {

constexpr auto least_normal = std::bit_cast<std::int32_t>(0x1p-14F), highest = std::bit_cast<std::int32_t>(65504.F);

/// Without their signs, floats sort as their bits do.
inline std::int32_t size_bits(float value) { return std::bit_cast<std::int32_t>(value) & INT32_MAX; }

struct Counts {
  std::uint32_t over = 0, normal = 0, lit = 0;
};

VECTORISED Counts count_sizes(std::span<const float> values) {
  Counts counts;
  for (const float value : values) {
    counts.over += size_bits(value) > highest;
    counts.normal += size_bits(value) >= least_normal;
    counts.lit += size_bits(value) > 0;
  }
  return counts;
}

VECTORISED void convert(std::span<const float> values, std::uint16_t* halves) {
  constexpr int dropped_bits = 23 - 10, exponent_shift = (127 - 15) << 23;
  for (const float value : values) {
    const std::int32_t size = size_bits(value), sign = std::bit_cast<std::int32_t>(value) >> 16 & 0x8000;
    const std::int32_t normal = (size - exponent_shift + (1 << (dropped_bits - 1))) >> dropped_bits;
    // The floats from 0.5 up are spaced as subnormal halves are, so the addition does the rounding.
    const std::int32_t subnormal = size_bits(std::bit_cast<float>(size) + 0.5F) - size_bits(0.5F);
    const std::int32_t is_subnormal = size < least_normal ? ~0 : 0;
    *halves++ = sign | (subnormal & is_subnormal) | (normal & ~is_subnormal);
  }
}

}  // namespace

bool fit_halves(std::span<const float> values) {
  constexpr std::uint32_t lit_for_each_dim = 5;
  const Counts counts = count_sizes(values);
  return counts.over == 0 && counts.lit - counts.normal <= counts.lit / lit_for_each_dim;
}

void to_halves(std::span<const float> values, std::uint16_t* halves) { convert(values, halves); }

}  // namespace lambent
