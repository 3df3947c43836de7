// lambent-probe: prints, as JSON, what the benchmarks cannot learn from the command line.
//   lambent-probe stages SCENE          seconds to load, and Embree's rate on its own
//   lambent-probe frame SOLUTION        seconds to load it, to draw a 1080p frame and to encode that
//   lambent-probe truth SCENE SAMPLES   path-traced pixels for each camera
//   lambent-probe flatten SCENE FILE    lights and cameras; writes each triangle to FILE as 24 floats

#include <chrono>
#include <fstream>
#include <iostream>
#include <nlohmann/json.hpp>

#include "core/error.h"
#include "core/parallel.h"
#include "image/codec.h"
#include "read/files.h"
#include "read/read.h"
#include "refine/solve.h"
#include "render/render.h"
#include "transport/receiver.h"
#include "write/solution_file.h"

namespace lambent {
namespace {

using nlohmann::json;

template <class Work>
double seconds_for(const Work& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

json list(Vec3 v) { return {v.x, v.y, v.z}; }

/// Random walks from the first camera, one ray at a time, with no shading.
double bare_rays_per_second(const Scene& scene) {
  constexpr std::size_t walks = 400000;
  constexpr int steps = 8;
  const Surface surface = triangulate(scene);
  const Tracer tracer(scene, surface, BuildEffort::thorough);
  const double seconds = seconds_for([&] {
    parallel_for(walks, 256, [&](std::size_t k) {
      Random random(k);
      Vec3 origin = scene.cameras.at(0).position;
      for (int step = 0; step < steps; ++step) {
        const Vec3 direction = square_to_sphere(random.next2());
        if (const Hit hit = tracer.intersect({origin, direction})) origin += 0.99F * hit.distance * direction;
      }
    });
  });
  return double(tracer.rays_traced()) / seconds;
}

json stages(const std::string& file) {
  Scene scene;
  const double load = seconds_for([&] { scene = read_scene(file); });
  return {{"load", load}, {"bare_rays_per_second", bare_rays_per_second(scene)}};
}

json frame(const std::string& file) {
  Solution solution;
  const double load = seconds_for([&] { solution = decode_solution(read_file(file, SIZE_MAX), file); });
  const Renderer renderer(solution);
  LinearImage image;
  const auto draw = [&] { renderer.render(solution.scene->cameras.at(0), {1920, 1080}, image); };
  draw();
  const double codec = seconds_for(load_codec);
  return {{"load", load}, {"render", seconds_for(draw)}, {"codec", codec}, {"write", seconds_for([&] {
                                                                              encode_exr(image);
                                                                            })}};
}

json truth(const Scene& scene, int samples) {
  constexpr Index pixels_in_a_view = 500;
  json views = json::array();
  Random random(0);
  for (const Camera& camera : scene.cameras) {
    std::vector<Index> pixels(pixels_in_a_view);
    for (Index& pixel : pixels) pixel = Index(random.bits() % (std::size_t(scene.width) * scene.height));
    json radiance = json::array();
    for (const Rgb value : trace_pixels(scene, Projection(camera, scene.width, scene.height), pixels, samples))
      radiance.push_back(list(value));
    views.push_back({{"name", camera.name}, {"pixels", pixels}, {"radiance", radiance}});
  }
  return views;
}

json flatten(const Scene& scene, const std::string& file) {
  const auto is_plain = [](const PointLight& light) {
    return light.cos_outer == -1 && light.photometry.candela.empty();
  };
  if (!scene.textures.empty() || !scene.corner_colours.empty() || scene.sky.model != SkyModel::uniform ||
      std::ranges::any_of(scene.materials, &Material::is_glass) || !std::ranges::all_of(scene.point_lights, is_plain))
    throw Error("the peers can be given only plain opaque materials, emitters, point lights, suns and a uniform sky");
  std::vector<Vec3> rows;
  for (const Polygon& polygon : scene.polygons) {
    for (Index k = 2; k < polygon.corner_count; ++k) {
      for (const Index corner : {polygon.first_corner, polygon.first_corner + k - 1, polygon.first_corner + k})
        rows.insert(rows.end(), {scene.positions[scene.corner_positions[corner]], scene.corner_normals[corner]});
      rows.insert(rows.end(),
                  {scene.materials[polygon.material].reflectance, scene.materials[polygon.material].emission});
    }
  }
  std::ofstream(file, std::ios::binary)
      .write(reinterpret_cast<const char*>(rows.data()), std::streamsize(rows.size() * sizeof(Vec3)));

  json lights = json::array();
  for (const PointLight& light : scene.point_lights)
    lights.push_back({{"type", "point"}, {"position", list(light.position)}, {"intensity", list(light.intensity)}});
  for (const Sun& sun : scene.suns)
    lights.push_back({{"type", "sun"},
                      {"toward", list(sun.toward)},
                      {"irradiance", list(sun.irradiance)},
                      {"angle", sun.angular_radius * 360 / pi}});
  if (sum(scene.sky.radiance) > 0) lights.push_back({{"type", "sky"}, {"radiance", list(scene.sky.radiance)}});
  json cameras = json::array();
  for (const Camera& camera : scene.cameras)
    cameras.push_back({{"name", camera.name},
                       {"position", list(camera.position)},
                       {"forward", list(camera.forward)},
                       {"up", list(camera.up)},
                       {"fov", camera.fov_degrees}});
  return {{"lights", lights}, {"cameras", cameras}, {"width", scene.width}, {"height", scene.height}};
}

json answer(const std::vector<std::string>& words) {
  if (words.at(0) == "stages") return stages(words.at(1));
  if (words.at(0) == "frame") return frame(words.at(1));
  if (words.at(0) == "truth") return truth(read_scene(words.at(1)), std::stoi(words.at(2)));
  if (words.at(0) == "flatten") return flatten(read_scene(words.at(1)), words.at(2));
  throw Error("the question is one of stages, frame, truth and flatten");
}

}  // namespace
}  // namespace lambent

int main(int count, char** words) try {
  std::cout << lambent::answer({words + 1, words + count}) << '\n';
} catch (const std::exception& error) {
  std::cerr << "lambent-probe: " << error.what() << '\n';
  return 1;
}
