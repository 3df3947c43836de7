#include <draco/compression/decode.h>
#include <fmt/format.h>

#include "read/gltf.h"
#include "read/model.h"
#include "read/wording.h"

namespace lambent {

Shape decode_draco(std::string_view bytes, const Node& attributes, const std::string& uv_name, std::size_t budget) {
  draco::DecoderBuffer buffer;
  buffer.Init(bytes.data(), bytes.size());
  auto decoded = draco::Decoder().DecodeMeshFromBuffer(&buffer);
  if (!decoded.ok())
    attributes.fail(fmt::format("the Draco data is damaged ({}). Export the file again.",
                                printable(decoded.status().error_msg_string())));
  const draco::Mesh& mesh = *decoded.value();
  if (mesh.num_faces() > budget || mesh.num_points() > limits::vertices)
    attributes.fail(over_limit(limits::triangles, "triangles"));

  Shape shape;
  for (draco::FaceIndex face(0); face < mesh.num_faces(); ++face) {
    for (const draco::PointIndex& point : mesh.face(face)) {
      if (point >= mesh.num_points())
        attributes.fail("a face in the Draco data uses a vertex that is not there. Export the file again.");
      shape.corner_positions.push_back(point.value());
    }
  }
  shape.end_triangles();
  const auto read = [&](const Node& id, auto& values, const auto& convert) {
    const draco::PointAttribute* attribute = mesh.GetAttributeByUniqueId(std::uint32_t(id.integer(0, no_index)));
    if (attribute == nullptr) id.fail("the Draco data lacks this attribute. Export the file again.");
    for (draco::PointIndex point(0); point < mesh.num_points(); ++point) {
      std::array<double, 3> value{};
      const draco::AttributeValueIndex index = attribute->mapped_index(point);
      if (index.value() >= attribute->size() ||
          !attribute->ConvertValue(index, std::int8_t(value.size()), value.data()))
        id.fail("this attribute of the Draco data is damaged. Export the file again.");
      values.emplace_back(convert(Vec3d(value[0], value[1], value[2])));
    }
  };
  read(attributes["POSITION"], shape.positions, std::identity());
  if (attributes["NORMAL"]) read(attributes["NORMAL"], shape.normals, usable);
  if (attributes["COLOR_0"]) read(attributes["COLOR_0"], shape.colours, usable);
  if (!uv_name.empty() && attributes[uv_name.c_str()]) read(attributes[uv_name.c_str()], shape.uvs, usable);
  return shape;
}

}  // namespace lambent
