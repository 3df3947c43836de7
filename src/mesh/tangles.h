#pragma once

#include "mesh/contacts.h"

namespace lambent {

/// Whether contacts, clipped to the outline, cross each other so often that cutting along them all would make pieces
/// by the square of their number.
bool is_tangle(std::span<const Contact> contacts, const Outline& outline, Vec3 normal, float pixel);

/// Tells which parts of a tangle show. It asks for the viewing's seen points only when it is first used.
class SeenPlaces {
 public:
  explicit SeenPlaces(const Viewing& viewing) : viewing_(viewing) {}

  bool show(const Outline& outline, Vec3 normal);

 private:
  const Viewing& viewing_;
  std::vector<Box> points_;
  std::optional<BoxTree> tree_;
};

}  // namespace lambent
