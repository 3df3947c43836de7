#pragma once

#include "support/furnace.h"

namespace lambent {

/// Two closed glowing rooms, with a camera in the first. Their radiances are 2 about x = 0 and 6 about x = 3. `more`
/// holds further keys of the scene, each after a comma.
inline std::string two_rooms(const std::string& more = "") {
  const auto room = [](const std::string& x, const std::string& emission) {
    return std::string("{") + inward_cube + R"(, "translate": [)" + x +
           R"(, 0, 0], "material": {"reflectance": 0.5, "emission": )" + emission + "}}";
  };
  return R"({"image": {"width": 32, "height": 24}, "cameras": [{"position": [0, 0, 0], "look_at": [1, 0, 0]}],
             "objects": [)" +
         room("0", "1") + "," + room("3", "3") + "]" + more + "}";
}

/// Three frames, of which only the middle one is in the second room.
constexpr const char* path_through_second_room = R"(, "path": {"frames": 3, "keys": [
    {"position": [0, 0, 0], "look_at": [0, 0, 1]}, {"position": [3, 0, 0], "look_at": [3, 0, 1]},
    {"position": [0, 0, 0], "look_at": [0, 0, 1]}]})";

}  // namespace lambent
