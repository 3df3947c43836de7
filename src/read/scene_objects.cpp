#include <fmt/format.h>

#include "read/parts.h"
#include "read/scene_keys.h"
#include "read/wording.h"

namespace lambent {
namespace {

Transform read_transform(const Node& object) {
  const Vec3d scale = object["scale"] ? object["scale"].triple() : Vec3d(1);
  if (scale.x * scale.y * scale.z == 0)
    object["scale"].fail("a scale of 0 leaves nothing. Use 1 to keep an axis as it is.");
  return translation(object["translate"].vector_or(Vec3d(0))) * rotation(object["rotate"].vector_or(Vec3d(0))) *
         scaling(scale);
}

void allow_object_keys(const Node& object, Names own) {
  own.insert(own.end(), {"type", "name", "material", "scale", "rotate", "translate", "count", "step", "mesh_factor",
                         "crease_angle", "lumens", "kelvin"});
  object.allow_keys(own);
}

/// Reads each file and each group once, however often it is used.
class PartReader {
 public:
  PartReader(const Node& root, const Space& space, Library& library)
      : space_(space), library_(library), materials_(root["materials"], library) {
    for (const ShapeType& type : shape_types()) type_names_.push_back(type.name);
    type_names_.insert(type_names_.end(), {"mesh", "group"});
    for (const auto& [name, list] : root["groups"].members()) groups_.emplace(name, Group{list});
    for (auto& [name, group] : groups_) load(group, group.list);
  }

  std::vector<Part> read_list(const Node& list, Bulk& bulk) {
    std::vector<Part> parts;
    for (const Node& object : list.items()) {
      const Part& part = parts.emplace_back(read_part(object, parts.size()));
      bulk.add(part.bulk, part.copies);
      if (const auto excess = bulk.excess()) object.fail(*excess);
    }
    return parts;
  }

 private:
  struct Group {
    Node list;
    std::shared_ptr<const std::vector<Part>> members;
    Bulk bulk;
    bool loading = false;
  };

  Part read_part(const Node& object, std::size_t index) {
    const std::size_t type = object["type"].choice(type_names_, "types of object");
    Part part;
    part.name = fmt::format("{}-{}", type_names_[type], index + 1);
    if (type < shape_types().size()) {
      read_shape(object, shape_types()[type], part);
    } else if (type_names_[type] == "mesh") {
      read_mesh(object, part);
    } else {
      read_group(object, part);
    }
    part.name = printable(object["name"].text_or(part.name));
    part.transform = read_transform(object) * part.transform;
    if (object["count"] || object["step"]) {
      part.copies = int(object["count"].integer(1, limits::instances));
      part.step = object["step"].vector();
    }
    if (object["material"]) part.finish = materials_.finish(object["material"]);
    part.mesh_factor = int(object["mesh_factor"].integer_or(0, 1, limits::mesh_factor));
    if (part.mesh_factor > 1 &&
        std::ldexp(part.bulk.triangles * part.copies, 2 * (part.mesh_factor - 1)) > limits::triangles)
      object["mesh_factor"].fail(over_limit(limits::triangles, "triangles"));
    if (object["crease_angle"]) part.crease_degrees = float(object["crease_angle"].number(0, 180));
    if (object["lumens"] || object["kelvin"])
      part.flux = float(object["lumens"].number(0, limits::light)) * read_tint(object);
    return part;
  }

  void read_shape(const Node& object, const ShapeType& type, Part& part) {
    allow_object_keys(object, type.keys);
    const std::size_t budget = limits::triangles - std::min(limits::triangles, triangles_made_);
    auto [shape, transform] = type.read(object, {space_, budget, library_});
    triangles_made_ += shape.triangle_count();
    part.model = std::make_shared<Model>(model_of(std::move(shape)));
    part.transform = transform;
    if (type.name == "mountain") {  // Rock is faceted, and its count of triangles is promised.
      part.keep_triangles = true;
      part.crease_degrees = 0;
    }
    part.bulk = Bulk(*part.model);
  }

  void read_mesh(const Node& object, Part& part) {
    allow_object_keys(object, {"file", "materials", "units", "up", "lights"});
    const Path file = file_named_by(object["file"], library_);
    auto& [model, bulk] = models_[file];
    if (!model) {
      model = std::make_shared<Model>(read_model(file, library_));
      bulk = Bulk(*model);
    }
    part.name = file.stem().string();
    part.model = model;
    part.bulk = bulk;
    part.with_lights = object["lights"].boolean_or(true);
    const Space own = (model->in_metres_y_up ? Space() : space_).with_keys_of(object);
    part.transform = space_.upright() * transpose(own.upright()) * scaling(Vec3d(own.metres / space_.metres));

    const auto replacements = object["materials"].members();
    if (replacements.empty()) return;
    std::set<std::string> names;
    for (const Instance& instance : model->instances)
      for (const Label label : instance.labels) names.insert(library_.finish(label.finish).material.name);
    for (const auto& [name, replacement] : replacements) {
      if (!names.contains(std::string(name)))
        replacement.fail(fmt::format("{} has no material {}. {}", file.string(), in_quotes(name),
                                     suggestion(name, Names(names.begin(), names.end()), "materials in it")));
      part.finish_by_name.emplace(name, materials_.finish(replacement));
    }
  }

  void read_group(const Node& object, Part& part) {
    allow_object_keys(object, {"group"});
    const Node name = object["group"];
    const auto found = groups_.find(name.text());
    if (found == groups_.end()) {
      name.fail(fmt::format("the group {} is not defined. Add it to \"groups\". {}", in_quotes(name.text()),
                            suggestion(name.text(), keys_of(groups_), "groups")));
    }
    load(found->second, name);
    part.name = name.text();
    part.members = found->second.members;
    part.bulk = found->second.bulk;
  }

  void load(Group& group, const Node& user) {
    if (group.members) return;
    if (group.loading)
      user.fail(fmt::format("the group {} contains itself. Remove this use of it.", in_quotes(user.text())));
    if (++open_groups_ > limits::instancing_depth) user.fail(over_limit(limits::instancing_depth, "levels of groups"));
    group.loading = true;
    group.members = std::make_shared<std::vector<Part>>(read_list(group.list, group.bulk));
    ++group.bulk.instances;
    ++group.bulk.depth;
    --open_groups_;
  }

  Space space_;
  Library& library_;
  Materials materials_;
  Names type_names_;
  std::map<std::string_view, Group> groups_;
  std::map<Path, std::pair<std::shared_ptr<const Model>, Bulk>> models_;
  std::size_t triangles_made_ = 0;
  int open_groups_ = 0;
};

}  // namespace

std::vector<Placed<Camera>> read_objects(const Node& root, const Space& space, Library& library, Draft& draft) {
  std::set<std::string> measured = measured_names(root["grids"]);
  Bulk bulk;
  const std::vector<Part> parts = PartReader(root, space, library).read_list(root["objects"].sized(0), bulk);
  for (const Part& part : parts) measured.erase(part.name);
  Layout layout(library, draft, std::move(measured));
  for (const Part& part : parts) layout.add(part, space.to_world());
  return std::move(layout.model_cameras);
}

}  // namespace lambent
