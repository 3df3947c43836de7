#pragma once

#include "scene/layers.h"

namespace lambent {

/// The scene with every lamp glowing from its back too, as a glTF material can.
inline Scene double_sided(Scene scene) {
  std::vector<Finish> finishes(scene.materials.size());
  for (Finish& finish : finishes) finish.emits_from_back = true;
  add_layers(scene, finishes);
  return scene;
}

/// Adds a texture that covers x and z from -1 to 1, and returns its index.
inline Index lay_texture(Scene& scene, Texture texture) {
  scene.corner_uvs.clear();
  for (const Index vertex : scene.corner_positions) {
    const Vec3d position = scene.origin + Vec3d(scene.positions[vertex]);
    scene.corner_uvs.emplace_back((position.x + 1) / 2, (position.z + 1) / 2);
  }
  texture.wrap_u = texture.wrap_v = Wrap::clamp;
  scene.textures.push_back(std::move(texture));
  return Index(scene.textures.size() - 1);
}

}  // namespace lambent
