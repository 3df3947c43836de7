#include <fmt/format.h>

#include "cli/commands.h"
#include "cli/job.h"

namespace lambent::cli {
namespace {

class Export : public Command {
  Help help() const override {
    return {"export", "Write the lit mesh", {"room.lambent -o room.ply", "room.json --exposure 1 -o lit.obj"}};
  }

  Options options() override {
    const auto extensions = api::export_extensions();
    return Options{output(file_, fmt::format("A file that ends with {}", fmt::join(extensions, ", ")), extensions)} +
           job_.view_options() + exposure_options(export_.exposure) + job_.input_options() + job_.solve_options();
  }

  void run() override {
    job_.load();
    job_.check_output(file_);
    export_.threads = job_.settings.threads;
    api::export_mesh(job_.solution(Coverage::anywhere), file_, export_);
    job_.say("wrote " + file_.string());
  }

  Job job_;
  std::filesystem::path file_;
  api::ExportSettings export_;
};

}  // namespace

std::unique_ptr<Command> export_command() { return std::make_unique<Export>(); }

}  // namespace lambent::cli
