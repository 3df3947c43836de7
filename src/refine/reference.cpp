#include "core/parallel.h"
#include "radiosity/learning.h"
#include "refine/domain.h"
#include "refine/settled.h"
#include "refine/solve.h"
#include "refine/survey.h"
#include "transport/path_tracer.h"

namespace lambent {

std::vector<Rgb> trace_pixels(const Scene& scene, const Projection& view, std::span<const Index> pixels, int samples) {
  const auto width = Index(view.size.x);
  const Coverage coverage = scene.cameras.empty() ? Coverage::anywhere : Coverage::cameras;
  const Viewing viewing = survey_scene(scene, coverage).viewing;
  Domain domain(scene, settled_mesh(scene, viewing), viewing);
  const auto ray_through = [&](Index pixel, Random& random) {
    const Vec3 direction = view.direction(Vec2(pixel % width, pixel / width) + random.next2());
    return Ray{view.ray_origin(direction), direction};
  };
  constexpr std::size_t most_observers = 8192, wave = 30000;
  const auto observers = parallel_collect<Receiver>(most_observers, 512, [&](std::size_t k, auto& found) {
    Random random(k, 80);
    if (const Hit hit = domain.tracer.intersect(ray_through(pixels[k * pixels.size() / most_observers], random)))
      found.push_back(domain.transport.receiver_at(hit));
  });
  learn_light(domain.transport, observers, wave, 0, [](float) { return true; });
  std::vector<Rgb> radiance(pixels.size());
  parallel_for(pixels.size(), 16, [&](std::size_t k) {
    Random random(k, 81);
    std::vector<Ray> rays(samples);
    for (Ray& ray : rays) ray = ray_through(pixels[k], random);
    radiance[k] = trace_radiance(domain.transport, rays, random);
  });
  return radiance;
}

std::vector<Rgb> trace_reference(const Scene& scene, const Camera& camera, int width, int height, int samples) {
  std::vector<Index> pixels(std::size_t(width) * height);
  std::iota(pixels.begin(), pixels.end(), 0);
  return trace_pixels(scene, Projection(camera, width, height), pixels, samples);
}

}  // namespace lambent
