#include "lambent/export.h"

#include "api/inside.h"
#include "write/lit_gltf.h"
#include "write/mesh_file.h"
#include "write/walkthrough.h"

namespace lambent::api {
namespace {

void write_mesh(const std::filesystem::path& file, const lambent::Scene& scene, const OutputMesh& mesh) {
  (require_extension(file, {".obj", ".ply"}) == ".obj" ? write_obj : write_ply)(file, scene, mesh);
}

void export_coloured_mesh(const lambent::Solution& solution, const std::filesystem::path& file,
                          const ExportSettings& settings) {
  const lambent::Scene& scene = *solution.scene;
  const float exposure = exposure_factor(settings.exposure, Renderer(solution), scene, {{cameras_of(scene).front()}});
  write_mesh(file, scene, colour_mesh(solution, exposure));
}

bool is_presentation(const std::string& extension) { return extension == ".html" || extension == ".glb"; }

void export_presentation(const lambent::Solution& solution, const std::filesystem::path& file, bool walkthrough,
                         const ExportSettings& settings) {
  const lambent::Scene& scene = *solution.scene;
  Presentation presentation{settings.title.empty() ? file.stem().string() : settings.title,
                            cameras_of(scene),
                            {},
                            float(scene.width) / float(scene.height),
                            settings.triangles};
  const Renderer renderer(solution);
  for (const lambent::Camera& camera :
       std::span(presentation.cameras).first(walkthrough ? presentation.cameras.size() : 1))
    presentation.exposures.push_back(exposure_factor(settings.exposure, renderer, scene, {&camera, 1}));
  (walkthrough ? write_walkthrough : write_lit_gltf)(file, solution, presentation);
}

}  // namespace

std::vector<std::string> export_extensions() { return {".html", ".glb", ".ply", ".obj"}; }

void ExportSettings::check(const std::filesystem::path& file) const {
  require(is_presentation(require_extension(file, export_extensions())) || !triangles,
          "only .html and .glb files can be simplified; leave out the number of triangles");
}

void export_mesh(const Solution& solution, const std::filesystem::path& file, const ExportSettings& settings) {
  settings.check(file);
  const std::string extension = require_extension(file, export_extensions());
  with_threads(settings.threads, [&] {
    if (is_presentation(extension))
      return export_presentation(Inside::of(solution), file, extension == ".html", settings);
    export_coloured_mesh(Inside::of(solution), file, settings);
  });
}

std::size_t export_patches(const Scene& scene, const std::filesystem::path& file, const SolveSettings& settings) {
  require_valid(settings);
  return on_threads(settings.threads, [&] {
    const OutputMesh mesh{outline_patches(*Inside::of(scene), settings)};
    write_mesh(file, *Inside::of(scene), mesh);
    return mesh.faces.ends.size();
  });
}

}  // namespace lambent::api
