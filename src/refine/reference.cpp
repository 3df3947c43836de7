#include "core/parallel.h"
#include "light/path_tracer.h"
#include "mesh/triangulate.h"
#include "refine/settled.h"
#include "refine/solve.h"
#include "refine/survey.h"

namespace lambent {

std::vector<Rgb> trace_pixels(const Scene& scene, const Projection& view, std::span<const Index> pixels, int samples) {
  const auto width = Index(view.size.x);
  const Coverage coverage = scene.cameras.empty() ? Coverage::anywhere : Coverage::cameras;
  const Viewing viewing = survey_scene(scene, coverage).viewing;
  const Surface surface = triangulate(settled_mesh(scene, viewing)).surface;
  const Tracer tracer(scene, surface, BuildEffort::thorough);
  Sources sources(tracer);
  sources.hot_spots = find_hot_spots(tracer, sources.lights, viewing.typical_distance);
  std::vector<Rgb> radiance(pixels.size());
  parallel_for(pixels.size(), 16, [&](std::size_t k) {
    Random random(k, 81);
    const std::uint64_t shift = random.bits();
    Vec3d total(0);
    for (Index sample = 0; sample < Index(samples); ++sample) {
      const Vec3 direction = view.direction(Vec2(pixels[k] % width, pixels[k] / width) + random.next2());
      const Ray ray{view.ray_origin(direction), direction};
      total += trace_radiance(sources, ray, even_point(sample, shift), random);
    }
    radiance[k] = total / double(samples);
  });
  return radiance;
}

std::vector<Rgb> trace_reference(const Scene& scene, const Camera& camera, int width, int height, int samples) {
  std::vector<Index> pixels(std::size_t(width) * height);
  std::iota(pixels.begin(), pixels.end(), 0);
  return trace_pixels(scene, Projection(camera, width, height), pixels, samples);
}

}  // namespace lambent
