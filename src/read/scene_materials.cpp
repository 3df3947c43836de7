#include <fmt/format.h>

#include "read/scene_keys.h"
#include "read/wording.h"

namespace lambent {

Materials::Materials(const Node& definitions, Library& library) : library_(library) {
  for (const auto& [name, definition] : definitions.members()) named_[name] = define(definition, name);
}

Index Materials::finish(const Node& name_or_definition) {
  if (!name_or_definition.is_text()) return define(name_or_definition, "");
  const std::string& name = name_or_definition.text();
  if (const auto found = named_.find(name); found != named_.end()) return found->second;

  name_or_definition.fail(fmt::format("the material {} is not defined. Add it to \"materials\". {}", in_quotes(name),
                                      suggestion(name, keys_of(named_), "materials")));
}

Index Materials::define(const Node& definition, std::string_view name) {
  definition.allow_keys({"reflectance", "emission", "kelvin", "transmittance", "texture", "emission_texture",
                         "transmittance_texture", "texture_scale", "alpha_cutoff"});
  Finish finish{{.name = printable(name)}};
  Material& material = finish.material;
  const auto texture = [&](const Node& file) {
    const Path path = file_named_by(file, library_);
    return library_.add(TextureSource{path.string(), path});
  };
  if (const Node file = definition["texture"]) {
    material.reflectance_texture = texture(file);
    material.reflectance = Rgb(1);
  }
  if (const Node file = definition["emission_texture"]) {
    material.emission_texture = texture(file);
    material.emission = Rgb(1);
  }
  if (const Node file = definition["transmittance_texture"]) {
    material.transmittance_texture = texture(file);
    material.transmittance = Rgb(1);
  }
  material.alpha_cutoff = float(definition["alpha_cutoff"].number_or(0.5, 0, 1));
  if (const Node value = definition["reflectance"]) material.reflectance = value.triple(0, 1);
  if (const Node value = definition["emission"]) material.emission = value.triple(0, limits::light);
  if (const Node value = definition["transmittance"]) material.transmittance = value.triple(0, 1);
  if (definition["kelvin"] && material.emission == Rgb(0))
    definition["kelvin"].fail("this colours the emission, and there is none. Add \"emission\", in cd/m².");
  material.emission *= read_tint(definition);
  if (const Node scale = definition["texture_scale"]) {
    for (int axis = 0; axis < 2; ++axis)
      finish.uv_transform[axis][axis] =
          float(1 / (scale.is_number() ? scale : scale.sized(2, 2).item(axis)).number(1e-6, 1e6));
  }
  return library_.add(std::move(finish));
}

}  // namespace lambent
