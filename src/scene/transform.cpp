#include "scene/transform.h"

namespace lambent {

Vec2d turn_of(double degrees) {
  const double angle = std::fmod(degrees, 360) * degree;
  const Vec2d turn(std::cos(angle), std::sin(angle));
  return std::fmod(degrees, 90) == 0 ? round(turn) : turn;
}

Transform translation(Vec3d offset) {
  Transform result(1);
  result[3] = {offset, 1};
  return result;
}

Transform scaling(Vec3d factors) {
  Transform result(1);
  for (int axis = 0; axis < 3; ++axis) result[axis][axis] = factors[axis];
  return result;
}

Transform rotation(Vec3d degrees) {
  Transform result(1);
  for (int axis = 0; axis < 3; ++axis) {
    const Vec2d turn = turn_of(degrees[axis]);
    const int a = (axis + 1) % 3;
    const int b = (axis + 2) % 3;
    Transform step(1);
    step[a][a] = step[b][b] = turn.x;
    step[a][b] = turn.y;
    step[b][a] = -turn.y;
    result = step * result;
  }
  return result;
}

Transform y_toward(Vec3d axis) {
  constexpr double nearly_opposite = -1 + 1e-12;
  if (axis.y < nearly_opposite) return rotation({180, 0, 0});
  const Vec3d x = Vec3d(1, 0, 0) - axis.x / (1 + axis.y) * (axis + Vec3d(0, 1, 0));
  return glm::dmat3(x, axis, cross(x, axis));
}

}  // namespace lambent
