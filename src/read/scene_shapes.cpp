#include <fmt/format.h>

#include "read/scene_keys.h"
#include "read/wording.h"
#include "scene/mountain.h"
#include "scene/shapes.h"

namespace lambent {
namespace {

using PlacedShape = std::pair<Shape, Transform>;

constexpr std::size_t default_segments = 48;  // An outline then departs from its circle by 0.2% of the radius.
constexpr std::size_t most_segments = 4096;
constexpr double lathe_crease_degrees = 35;  // Profiles are written by hand, with few points to a curve.

void check_budget(const Node& cause, double triangles, const ShapeContext& context) {
  if (triangles > double(context.triangle_budget)) cause.fail(over_limit(limits::triangles, "triangles"));
}

int read_segments(const Node& object) { return int(object["segments"].integer_or(default_segments, 3, most_segments)); }

Vec2d read_pair(const Node& pair) { return {pair.sized(2, 2).item(0).number(), pair.item(1).number()}; }

Vec2d read_size(const Node& size) {
  if (size.is_number()) return Vec2d(size.positive());
  return {size.sized(2, 2).item(0).positive(), size.item(1).positive()};
}

/// Puts a shape that was made about +y at `center`, facing `normal`. On a wall, its own -z points up.
Transform read_pose(const Node& object, const Space& space) {
  Transform turn(1);
  if (const Node given = object["normal"]) {
    const Vec3d normal = transform_direction(transpose(space.upright()), given.direction());
    const Vec3d right = cross(Vec3d(0, 1, 0), normal);
    turn = length(right) < 1e-9 ? y_toward(normal)
                                : Transform(glm::dmat3(normalize(right), normal, cross(normalize(right), normal)));
  }
  return translation(object["center"].vector_or(Vec3d(0))) * space.upright() * turn;
}

Shape read_faces(const Node& object) {
  Shape shape;
  for (const Node& vertex : object["vertices"].sized(3).items()) shape.positions.push_back(vertex.vector());
  const std::size_t count = shape.positions.size();
  for (const Node& face : object["faces"].sized(1).items()) {
    for (const Node& corner : face.sized(3, limits::face_corners).items())
      shape.corner_positions.push_back(Index(corner.integer(0, count - 1)));
    shape.end_face();
  }
  return shape;
}

PlacedShape read_polygons(const Node& object, const ShapeContext& /*context*/) {
  Shape shape = read_faces(object);
  const auto for_each_vertex = [&](const Node& list, const auto& use) {
    if (list)
      for (const Node& item : list.sized(shape.positions.size(), shape.positions.size()).items()) use(item);
  };
  for_each_vertex(object["normals"], [&](const Node& normal) { shape.normals.emplace_back(normal.direction()); });
  for_each_vertex(object["uvs"], [&](const Node& uv) { shape.uvs.emplace_back(read_pair(uv)); });
  for_each_vertex(object["colors"], [&](const Node& colour) { shape.colours.emplace_back(colour.triple(0, 1)); });
  return {std::move(shape), Transform(1)};
}

PlacedShape read_box(const Node& object, const ShapeContext& /*context*/) {
  const Vec3d low = object["min"].vector();
  const Vec3d high = object["max"].vector();
  return {make_box(min(low, high), max(low, high)), Transform(1)};
}

PlacedShape read_sphere(const Node& object, const ShapeContext& context) {
  const int segments = read_segments(object);
  const auto rings = int(object["rings"].integer_or((segments + 1) / 2, 2, most_segments));
  check_budget(object, 2.0 * segments * rings, context);
  return {make_sphere(object["radius"].positive(), segments, rings), read_pose(object, context.space)};
}

PlacedShape read_tube(const Node& object, double end_radius) {
  const Vec3d from = object["from"].vector();
  const Vec3d axis = object["to"].vector() - from;
  const double height = length(axis);
  if (height == 0) object["to"].fail("\"from\" and \"to\" are the same point. Move one of them.");
  const std::array<Vec2d, 4> profile{{{0, 0}, {object["radius"].positive(), 0}, {end_radius, height}, {0, height}}};
  const std::span<const Vec2d> used =
      object["caps"].boolean_or(true) ? profile : std::span<const Vec2d>(profile).subspan(1, 2);
  return {make_lathe(used, read_segments(object), 0), translation(from) * y_toward(axis / height)};
}

PlacedShape read_cylinder(const Node& object, const ShapeContext& /*context*/) {
  return read_tube(object, object["radius"].positive());
}

PlacedShape read_cone(const Node& object, const ShapeContext& /*context*/) {
  return read_tube(object, object["end_radius"].number_or(0, 0));
}

PlacedShape read_lathe(const Node& object, const ShapeContext& context) {
  std::vector<Vec2d> profile;
  for (const Node& point : object["profile"].sized(2).items()) {
    profile.push_back(read_pair(point));
    if (profile.back().x < 0) point.fail("a profile's point is [radius, height], and a radius cannot be negative.");
  }
  check_budget(object["profile"], 2.0 * read_segments(object) * double(profile.size()), context);
  return {make_lathe(profile, read_segments(object), object["crease_angle"].number_or(lathe_crease_degrees, 0, 180)),
          read_pose(object, context.space)};
}

PlacedShape read_rectangle(const Node& object, const ShapeContext& context) {
  return {make_rectangle(read_size(object["size"])), read_pose(object, context.space)};
}

PlacedShape read_disc(const Node& object, const ShapeContext& context) {
  const std::array<Vec2d, 2> profile{{{object["radius"].positive(), 0}, {0, 0}}};
  return {make_lathe(profile, read_segments(object), 0), read_pose(object, context.space)};
}

PlacedShape read_heightfield(const Node& object, const ShapeContext& context) {
  const Node rows = object["heights"].sized(2);
  const std::size_t columns = rows.item(0).sized(2).size();
  check_budget(rows, 2.0 * double(rows.size()) * double(columns), context);
  std::vector<double> heights;
  for (const Node& row : rows.items())
    for (const Node& height : row.sized(columns, columns).items()) heights.push_back(height.number());
  return {make_heightfield(heights, Index(columns), read_size(object["size"])), read_pose(object, context.space)};
}

/// All of a model's faces as one shape.
Shape read_bare_faces(const Path& file, const Transform& transform, Library& library) {
  Library own(library.scene_file());  // The model's materials, and the notes about them, are not wanted.
  const Model model = read_model(file, own);
  for (const std::string& source : own.sources()) library.add_source(source);
  Shape shape;
  for (const Instance& instance : model.instances) {
    const auto first = Index(shape.positions.size());
    for (const Vec3d position : instance.shape->positions)
      shape.positions.push_back(transform_point(transform * instance.transform, position));
    for (std::size_t face = 0; face < instance.shape->face_count(); ++face) {
      for (const Index vertex : instance.shape->face(face)) shape.corner_positions.push_back(first + vertex);
      shape.end_face();
    }
  }
  return shape;
}

PlacedShape read_mountain(const Node& object, const ShapeContext& context) {
  constexpr std::size_t most_levels = 12;
  MountainSettings settings;
  settings.levels = int(object["levels"].integer_or(settings.levels, 0, most_levels));
  settings.roughness = object["roughness"].number_or(settings.roughness, 0, 10);
  settings.seed = object["seed"].integer_or(settings.seed, 0, std::size_t(1) << 53);
  const Transform upright = context.space.upright();
  Shape base = make_pyramid();
  if (object["vertices"] || object["faces"]) {
    if (object["file"]) object["file"].fail("the base is given twice. Remove \"file\", or \"vertices\" and \"faces\".");
    base = read_faces(object);
    for (Vec3d& position : base.positions) position = transform_point(transpose(upright), position);
  } else if (const Node file = object["file"]) {
    base = read_bare_faces(file_named_by(file, context.library), transpose(upright), context.library);
  }
  check_budget(object["levels"], std::ldexp(double(base.triangle_count()), 2 * settings.levels), context);
  return {make_mountain(base, settings), upright};
}

}  // namespace

std::span<const ShapeType> shape_types() {
  static const std::vector<ShapeType> types{
      {"polygons", {"vertices", "faces", "normals", "uvs", "colors"}, read_polygons},
      {"box", {"min", "max"}, read_box},
      {"sphere", {"center", "radius", "segments", "rings"}, read_sphere},
      {"cylinder", {"from", "to", "radius", "segments", "caps"}, read_cylinder},
      {"cone", {"from", "to", "radius", "end_radius", "segments", "caps"}, read_cone},
      {"lathe", {"center", "profile", "segments"}, read_lathe},
      {"rectangle", {"center", "normal", "size"}, read_rectangle},
      {"disc", {"center", "normal", "radius", "segments"}, read_disc},
      {"heightfield", {"center", "size", "heights"}, read_heightfield},
      {"mountain", {"levels", "roughness", "seed", "vertices", "faces", "file"}, read_mountain},
  };
  return types;
}

}  // namespace lambent
