#include <fmt/format.h>

#include "cli/commands.h"
#include "cli/export_job.h"

namespace lambent::cli {
namespace {

class Export : public Command {
  Help help() const override {
    return {"export",
            "Write a walkthrough or the lit mesh",
            {"room.json -o room.html", "room.lambent --triangles 100000 -o room.glb", "room.lambent -o room.ply",
             "room.json --exposure 1 -o lit.obj"}};
  }

  Options options() override {
    const auto extensions = api::export_extensions();
    return Options{output(file_, fmt::format("A file that ends with {}", fmt::join(extensions, ", ")), extensions)} +
           export_.options();
  }

  void run() override { export_.write(file_); }

  std::filesystem::path file_;
  ExportJob export_;
};

}  // namespace

std::unique_ptr<Command> export_command() { return std::make_unique<Export>(); }

}  // namespace lambent::cli
