#include <lambent/lambent.h>

#include <iostream>

namespace api = lambent::api;

int main() try {
  api::Scene scene = api::Scene::parse(R"({
    "objects": [{"type": "box", "min": [-3, -0.1, -3], "max": [3, 0, 3]},
                {"type": "box", "min": [-0.5, 0, -0.5], "max": [0.5, 1, 0.5]}],
    "lights": [{"type": "sky", "radiance": [800, 1000, 1300]}]})");
  const api::Camera camera{.name = "corner", .position = {3, 2, 4}, .direction = {-3, -1.6, -4}};
  scene.set_views({.cameras = {camera}, .width = 640, .height = 360});

  lambent::SolveSettings settings;
  settings.error = 0.03;
  settings.progress = [](const lambent::Progress& progress) {
    std::clog << int(100 * progress.fraction) << "%\r";
    return true;  // false would stop at the best result so far.
  };
  const api::Solution solution = api::solve(scene, settings);

  const api::Image image = api::render(solution, camera, 64, 36);
  std::cout << "error " << 100 * solution.stats().error << "%, sky " << image.rgb[0] << " cd/m2 in red\n";
  api::write_pictures(solution, {{camera, "box.png"}});
  api::export_mesh(solution, "box.ply");
  solution.save("box.lambent");
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
