#pragma once

#include <vector>

#include "read/binary.h"
#include "read/text.h"

namespace lambent {

struct PlyProperty {
  std::string name;  // In lower case.
  Scalar type;
  std::optional<Scalar> count_type;  // Only a list has one.
};

struct PlyElement {
  std::string_view name;
  std::size_t count = 0;
  std::vector<PlyProperty> properties;
};

struct PlyHeader {
  std::optional<std::endian> order;  // None for ASCII.
  std::vector<PlyElement> elements;
  std::vector<std::string> texture_files;
  std::string_view body;
};

/// Refuses counts that the body is too short to hold, so that they are safe to allocate by.
PlyHeader parse_ply_header(const Text& text);

}  // namespace lambent
