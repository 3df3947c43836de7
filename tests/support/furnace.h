#pragma once

#include <string>

namespace lambent {

/// The keys of a closed room, 2 m wide about the origin, whose faces look inwards.
constexpr const char* inward_cube = R"("type": "polygons",
    "vertices": [[-1,-1,-1], [1,-1,-1], [-1,1,-1], [1,1,-1], [-1,-1,1], [1,-1,1], [-1,1,1], [1,1,1]],
    "faces": [[1,3,2,0], [6,7,5,4], [4,5,1,0], [3,7,6,2], [2,6,4,0], [5,7,3,1]])";

/// A closed glowing room whose radiance is 2 everywhere. `more` holds further keys of the scene.
inline std::string furnace(const std::string& more = R"("cameras": [
    {"name": "a", "position": [0, 0, 0], "look_at": [1, 0, 0]},
    {"name": "b", "position": [0, 0, 0], "look_at": [0, 0, 1]}])") {
  return std::string(R"({"image": {"width": 32, "height": 24},
    "materials": {"wall": {"reflectance": [0.5, 0.5, 0.5], "emission": [1, 1, 1]}},
    "objects": [{"material": "wall", )") +
         inward_cube + "}], " + more + "}";
}

}  // namespace lambent
