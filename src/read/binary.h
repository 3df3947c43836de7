#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>

namespace lambent {

/// The kinds of number that PLY and glTF store.
enum class Scalar : std::uint8_t { int8, uint8, int16, uint16, int32, uint32, float32, float64 };

constexpr std::size_t size_of(Scalar type) { return std::array{1, 1, 2, 2, 4, 4, 4, 8}[std::size_t(type)]; }

/// The value that stands for 1 where integers hold fractions.
constexpr double full_scale(Scalar type) {
  return std::array<double, 8>{
      INT8_MAX, UINT8_MAX, INT16_MAX, UINT16_MAX, INT32_MAX, UINT32_MAX, 1, 1}[std::size_t(type)];
}

template <class Number>
Number load(const char* bytes, std::endian order = std::endian::little) {
  std::array<char, sizeof(Number)> copy{};
  std::memcpy(copy.data(), bytes, copy.size());
  if (order != std::endian::native) std::ranges::reverse(copy);
  return std::bit_cast<Number>(copy);
}

inline double load(Scalar type, const char* bytes, std::endian order = std::endian::little) {
  switch (type) {
    case Scalar::int8:
      return load<std::int8_t>(bytes, order);
    case Scalar::uint8:
      return load<std::uint8_t>(bytes, order);
    case Scalar::int16:
      return load<std::int16_t>(bytes, order);
    case Scalar::uint16:
      return load<std::uint16_t>(bytes, order);
    case Scalar::int32:
      return load<std::int32_t>(bytes, order);
    case Scalar::uint32:
      return load<std::uint32_t>(bytes, order);
    case Scalar::float32:
      return load<float>(bytes, order);
    default:
      return load<double>(bytes, order);
  }
}

}  // namespace lambent
