#include "lambent/export.h"

#include "api/inside.h"
#include "write/mesh_file.h"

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

}  // namespace

std::vector<std::string> export_extensions() { return {".ply", ".obj"}; }

void export_mesh(const Solution& solution, const std::filesystem::path& file, const ExportSettings& settings) {
  require_extension(file, export_extensions());
  with_threads(settings.threads, [&] { export_coloured_mesh(Inside::of(solution), file, settings); });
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
