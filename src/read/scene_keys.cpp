#include "read/scene_keys.h"

#include <fmt/format.h>

#include "read/wording.h"
#include "scene/colour.h"

namespace lambent {

Space Space::with_keys_of(const Node& owner) const {
  constexpr std::array lengths{1.0, 0.01, 0.001, 1000.0, 0.0254, 0.3048};
  Space space = *this;
  if (const Node units = owner["units"])
    space.metres = units.is_number() ? units.number(1e-9, 1e9)
                                     : lengths[units.choice({"m", "cm", "mm", "km", "in", "ft"}, "units")];
  if (const Node axis = owner["up"]) space.z_up = axis.choice({"y", "z"}, "up axes") == 1;
  return space;
}

Vec3d Space::world_point(const Node& point) const {
  return transform_point(to_world(), point.vector(-limits::coordinate / metres, limits::coordinate / metres));
}

Path file_named_by(const Node& name, Library& library) {
  const Path folder = name.file().parent_path();
  const auto file = find_file(folder, name.text());
  if (!file)
    name.fail(fmt::format("there is no file \"{}\". Paths are relative to the scene file's folder.",
                          printable((folder / name.text()).string())));
  library.add_source(*file);
  return *file;
}

Rgb read_tint(const Node& owner) {
  return owner["kelvin"] ? colour_of_kelvin(owner["kelvin"].number(lowest_kelvin, highest_kelvin)) : Rgb(1);
}

}  // namespace lambent
