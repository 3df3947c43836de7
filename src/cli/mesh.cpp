#include <fmt/core.h>

#include "cli/commands.h"
#include "cli/job.h"

namespace lambent::cli {
namespace {

class Mesh : public Command {
  Help help() const override {
    return {"mesh",
            "Write the initial mesh, unlit, with one polygon for each patch",
            {"room.json -o patches.obj", "room.json --mesh-factor 1 -o polygons.ply"}};
  }

  Options options() override {
    return Options{output(file_, "An .obj or .ply file", {".obj", ".ply"})} + job_.mesh_options() +
           job_.input_options();
  }

  void run() override {
    job_.load();
    job_.check_output(file_);
    const std::size_t patches = api::export_patches(job_.scene(), file_, job_.settings);
    job_.say(fmt::format("wrote {} patches to {}", patches, file_.string()));
  }

  Job job_;
  std::filesystem::path file_;
};

}  // namespace

std::unique_ptr<Command> mesh_command() { return std::make_unique<Mesh>(); }

}  // namespace lambent::cli
