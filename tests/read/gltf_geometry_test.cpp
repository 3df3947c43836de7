#include <draco/compression/encode.h>
#include <draco/mesh/triangle_soup_mesh_builder.h>
#include <meshoptimizer.h>

#include "reading.h"
#include "support/model_files.h"

namespace lambent {
namespace {

/// The square's corners at x = -1 follow joint 0, and the others both joints alike.
std::string skinned_square(const std::string& joint_nodes, std::uint8_t second_joint = 1) {
  GlbMaker glb;
  const std::string joints = glb.add_accessor(
      glb.add_view(bytes_of<std::uint8_t>({0, 0, 0, 0, 0, 0, 0, 0, 0, second_joint, 0, 0, 0, second_joint, 0, 0})),
      "VEC4", 5121, 4);
  const std::string weights = glb.add_floats("VEC4", 4, {1, 0, 0, 0, 1, 0, 0, 0, 0.5, 0.5, 0, 0, 0.5, 0.5, 0, 0});
  const std::string binds = glb.add_floats("MAT4", 2, {100, 0, 0, 0, 0, 100, 0, 0, 0, 0, 100, 0, 0,    0, 0, 1,
                                                       100, 0, 0, 0, 0, 100, 0, 0, 0, 0, 100, 0, -100, 0, 0, 1});
  glb.add_square("", R"(, "JOINTS_0": )" + joints + R"(, "WEIGHTS_0": )" + weights);
  return glb.file(
      R"({"scale": [0.01, 0.01, 0.01], "children": [1, 2]}, {"mesh": 0, "skin": 0, "translation": [0, 700, 0]}, )" +
          joint_nodes,
      R"(, "skins": [{"joints": [2, 3], "inverseBindMatrices": )" + binds + "}]");
}

TEST(GltfSkin, JointsPlaceTheMeshAndItsNodeDoesNot) {
  const Scene at_rest = parse_model(skinned_square(R"({"children": [3]}, {"translation": [100, 0, 0]})"), "m.glb");
  EXPECT_TRUE(near(bounds_of(at_rest).low, {-1, 0, -1}));
  EXPECT_TRUE(near(bounds_of(at_rest).high, {1, 0, 1}));
  const Scene posed = parse_model(skinned_square(R"({"children": [3]}, {"translation": [100, 400, 0]})"), "m.glb");
  EXPECT_TRUE(near(bounds_of(posed).low, {-1, 0, -1}));
  EXPECT_TRUE(near(bounds_of(posed).high, {1, 2, 1}));
}

TEST(GltfSkin, MirroringKeepsTheFrontInFront) {
  const std::string joints = R"({"scale": [-1, 1, 1], "children": [3]}, {"translation": [100, 0, 0]})";
  const Scene scene = parse_model(skinned_square(joints), "m.glb");
  EXPECT_NEAR(area_of(scene), 4, 1e-5);
  EXPECT_TRUE(near(scene.polygons.at(0).normal, {0, 1, 0}));
}

TEST(GltfSkin, RefusesAJointThatIsNotThere) {
  EXPECT_THAT(model_refusal(skinned_square("{}, {}", 2), "m.glb"), HasSubstr("uses joint 2, but the skin has only 2"));
}

TEST(GltfMorph, EachNodeHasItsOwnWeights) {
  GlbMaker glb;
  const std::string steps = glb.add_floats("VEC3", 4, {0, 4, 0, 0, 4, 0, 0, 4, 0, 0, 4, 0});
  glb.add_square("", "", R"(, "targets": [{"POSITION": )" + steps + "}]");
  const Scene scene =
      parse_model(glb.file(R"({"mesh": 0, "weights": [0.25]}, {"mesh": 0, "weights": [0.75]})"), "m.glb");
  EXPECT_EQ(bounds_of(scene).low.y, 1);
  EXPECT_EQ(bounds_of(scene).high.y, 3);
}

TEST(GltfDraco, IntegersAreNormalisedAsTheAccessorSays) {
  draco::TriangleSoupMeshBuilder builder;
  builder.Start(1);
  const std::array<Vec3, 3> corners{{{0, 0, 0}, {3, 0, 0}, {0, 2, 0}}};
  const std::array<std::uint8_t, 3> colour{51, 102, 204};
  builder.SetAttributeValuesForFace(builder.AddAttribute(draco::GeometryAttribute::POSITION, 3, draco::DT_FLOAT32),
                                    draco::FaceIndex(0), corners.data(), &corners[1], &corners[2]);
  builder.SetPerFaceAttributeValueForFace(builder.AddAttribute(draco::GeometryAttribute::COLOR, 3, draco::DT_UINT8),
                                          draco::FaceIndex(0), colour.data());
  draco::EncoderBuffer encoded;
  ASSERT_TRUE(draco::Encoder().EncodeMeshToBuffer(*builder.Finalize(), &encoded).ok());
  GlbMaker glb;
  glb.add_view({encoded.data(), encoded.size()});
  glb.add_accessor("", "VEC3", 5126, 3);
  glb.add_accessor("", "VEC3", 5121, 3, R"(, "normalized": true)");
  glb.add_mesh(R"("attributes": {"POSITION": 0, "COLOR_0": 1},
      "extensions": {"KHR_draco_mesh_compression": {"bufferView": 0, "attributes": {"POSITION": 0, "COLOR_0": 1}}})");
  EXPECT_TRUE(near(parse_model(glb.file(R"({"mesh": 0})"), "m.glb").corner_colours.at(0), {0.2, 0.4, 0.8}));
}

template <class Encode>
std::string encoded_by(const Encode& encode) {
  std::vector<unsigned char> bytes(4096);
  bytes.resize(encode(bytes.data(), bytes.size()));
  return bytes_of(bytes);
}

/// A 3 by 2 rectangle, turned about x by an instance, with every filter and one of the two modes of indices.
std::string meshopt_rectangle(const std::string& index_mode,
                              const std::string& position_keys = R"("count": 4, "byteStride": 12)",
                              std::size_t cut = 0) {
  GlbMaker glb;
  const auto add = [&](const auto& values, std::size_t count, const std::string& keys, std::size_t lost = 0) {
    const std::string bytes = encoded_by([&](auto* to, auto room) {
      return meshopt_encodeVertexBuffer(to, room, values.data(), count, sizeof values / count);
    });
    return glb.add_meshopt_view(bytes.substr(0, bytes.size() - lost), R"("mode": "ATTRIBUTES", )" + keys);
  };
  const std::array<float, 12> positions{0, 0, 0, 3, 0, 0, 3, 2, 0, 0, 2, 0};
  const std::array<float, 16> normals{0.6F, 0, 0.8F, 0, 0.6F, 0, 0.8F, 0, 0.6F, 0, 0.8F, 0, 0.6F, 0, 0.8F, 0};
  const std::array<float, 4> turn{-std::sqrt(0.5F), 0, 0, std::sqrt(0.5F)};
  std::array<std::uint32_t, 12> packed_positions{};
  std::array<std::int16_t, 16> packed_normals{};
  std::array<std::int16_t, 4> packed_turn{};
  meshopt_encodeFilterExp(packed_positions.data(), 4, 12, 16, positions.data());
  meshopt_encodeFilterOct(packed_normals.data(), 4, 8, 16, normals.data());
  meshopt_encodeFilterQuat(packed_turn.data(), 1, 8, 16, turn.data());
  const std::string normalized = R"(, "normalized": true)";
  glb.add_accessor(add(packed_positions, 4, position_keys + R"(, "filter": "EXPONENTIAL")", cut), "VEC3", 5126, 4);
  glb.add_accessor(add(packed_normals, 4, R"("count": 4, "byteStride": 8, "filter": "OCTAHEDRAL")"), "VEC4", 5122, 4,
                   normalized);
  glb.add_accessor(add(packed_turn, 1, R"("count": 1, "byteStride": 8, "filter": "QUATERNION")"), "VEC4", 5122, 1,
                   normalized);
  const std::array<unsigned, 6> indices{0, 1, 2, 0, 2, 3};
  const std::string packed_indices = encoded_by([&](auto* to, auto room) {
    return index_mode == "TRIANGLES" ? meshopt_encodeIndexBuffer(to, room, indices.data(), 6)
                                     : meshopt_encodeIndexSequence(to, room, indices.data(), 6);
  });
  glb.add_accessor(glb.add_meshopt_view(packed_indices, R"("count": 6, "byteStride": 2, "mode": ")" + index_mode + '"'),
                   "SCALAR", 5123, 6);
  glb.add_mesh(R"("attributes": {"POSITION": 0, "NORMAL": 1}, "indices": 3)");
  return glb.file(R"({"mesh": 0, "extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"ROTATION": 2}}}})",
                  R"(, "extensionsRequired": ["EXT_meshopt_compression"])");
}

TEST(GltfMeshopt, DecodesEveryModeAndFilter) {
  for (const char* mode : {"TRIANGLES", "INDICES"}) {
    const Scene scene = parse_model(meshopt_rectangle(mode), "m.glb");
    EXPECT_NEAR(area_of(scene), 6, 1e-5);
    EXPECT_TRUE(near(bounds_of(scene).low, {0, 0, -2}, 1e-3));
    EXPECT_TRUE(near(scene.corner_normals.at(0), {0.6, 0.8, 0}, 1e-3));
  }
}

TEST(GltfMeshopt, RefusesDamageAndImpossibleSizes) {
  const auto refusal_of = [](const std::string& keys, std::size_t cut) {
    return model_refusal(meshopt_rectangle("INDICES", keys, cut), "m.glb");
  };
  EXPECT_THAT(refusal_of(R"("count": 4, "byteStride": 12)", 5), HasSubstr("meshopt data is damaged"));
  EXPECT_THAT(refusal_of(R"("count": 300000000, "byteStride": 12)", 0), HasSubstr("meshopt data is damaged"));
  EXPECT_THAT(refusal_of(R"("count": 4, "byteStride": 10)", 0), HasSubstr("do not fit each other"));
}

TEST(GltfCamera, ItsNearPlaneIsScaledWithTheModel) {
  EXPECT_FLOAT_EQ(read_scene(data_file("panels.gltf")).cameras.at(0).near_depth, 0.1F);
  EXPECT_FLOAT_EQ(scene_with(R"({"type": "mesh", "file": "panels.gltf", "scale": 3})").cameras.at(0).near_depth, 0.3F);
}

}  // namespace
}  // namespace lambent
