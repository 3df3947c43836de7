#include <draco/compression/decode.h>
#include <fmt/format.h>

#include "read/gltf.h"
#include "read/wording.h"

namespace lambent {
namespace {

Accessor unpack(const draco::Mesh& mesh, const Node& id, bool normalized) {
  static const std::map<draco::DataType, Scalar> scalars{
      {draco::DT_INT8, Scalar::int8},       {draco::DT_UINT8, Scalar::uint8},    {draco::DT_INT16, Scalar::int16},
      {draco::DT_UINT16, Scalar::uint16},   {draco::DT_INT32, Scalar::int32},    {draco::DT_UINT32, Scalar::uint32},
      {draco::DT_FLOAT32, Scalar::float32}, {draco::DT_FLOAT64, Scalar::float64}};
  const char* const damaged = "this attribute of the Draco data is damaged. Export the file again.";
  const draco::PointAttribute* attribute = mesh.GetAttributeByUniqueId(std::uint32_t(id.integer(0, no_index)));
  if (attribute == nullptr) id.fail("the Draco data lacks this attribute. Export the file again.");
  const auto type = scalars.find(attribute->data_type());
  const int components = attribute->num_components();
  if (type == scalars.end() || components < 1 || components > 4) id.fail(damaged);
  const std::size_t width = components * size_of(type->second);
  std::string bytes;
  bytes.reserve(mesh.num_points() * width);
  for (draco::PointIndex point(0); point < mesh.num_points(); ++point) {
    const draco::AttributeValueIndex index = attribute->mapped_index(point);
    if (index.value() >= attribute->size() || attribute->GetBytePos(index) + width > attribute->buffer()->data_size())
      id.fail(damaged);
    bytes.append(reinterpret_cast<const char*>(attribute->GetAddress(index)), width);
  }
  return {std::move(bytes), type->second, components, normalized || attribute->normalized()};
}

}  // namespace

DracoMesh decode_draco(GltfFile& gltf, const Node& primitive, std::size_t budget) {
  const Node extension = primitive["extensions"]["KHR_draco_mesh_compression"];
  const std::string_view bytes = gltf.buffer_view(extension["bufferView"]);
  draco::DecoderBuffer buffer;
  buffer.Init(bytes.data(), bytes.size());
  auto decoded = draco::Decoder().DecodeMeshFromBuffer(&buffer);
  if (!decoded.ok())
    extension.fail(fmt::format("the Draco data is damaged ({}). Export the file again.",
                               printable(decoded.status().error_msg_string())));
  const draco::Mesh& mesh = *decoded.value();
  if (mesh.num_faces() > budget || mesh.num_points() > limits::vertices)
    extension.fail(over_limit(limits::triangles, "triangles"));

  DracoMesh result;
  for (draco::FaceIndex face(0); face < mesh.num_faces(); ++face)
    for (const draco::PointIndex& point : mesh.face(face)) result.corners.push_back(point.value());
  for (const auto& [key, id] : extension["attributes"].members()) {
    if (key.empty() || key.starts_with('_')) continue;  // An application's own.
    const std::string name(key);
    // Encoders seldom set Draco's own flag, since glTF has the accessor say what integers mean.
    const Node index = primitive["attributes"][name.c_str()];
    const bool normalized =
        index && gltf.root()["accessors"] && gltf.look_up("accessors", index)["normalized"].boolean_or(false);
    result.attributes[name] = unpack(mesh, id, normalized);
  }
  return result;
}

}  // namespace lambent
