#include "trace/quads.h"

namespace lambent {

std::array<Index, 4> Quad::vertices(const Surface& surface) const {
  const auto corner = [&](int k) { return surface.triangles[triangle].vertices[(apexes[0] + k) % 3]; };
  return {corner(0), corner(1), apexes[1] == alone ? corner(2) : surface.triangles[triangle + 1].vertices[apexes[1]],
          corner(2)};
}

void add_to_quads(std::vector<Quad>& quads, const Surface& surface, Index triangle) {
  if (!quads.empty() && quads.back().triangle + 1 == triangle) {
    const auto& first = surface.triangles[triangle - 1].vertices;
    const auto& second = surface.triangles[triangle].vertices;
    for (std::uint8_t a = 0; a < 3; ++a) {
      for (std::uint8_t b = 0; b < 3; ++b) {
        if (first[(a + 1) % 3] != second[(b + 2) % 3] || first[(a + 2) % 3] != second[(b + 1) % 3]) continue;
        quads.back().apexes = {a, b};
        return;
      }
    }
  }
  quads.push_back({triangle, {0, Quad::alone}});
}

}  // namespace lambent
