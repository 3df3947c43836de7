#include <fmt/core.h>

#include "cli/commands.h"
#include "cli/table_job.h"

namespace lambent::cli {
namespace {

class ViewFactors : public Command {
  Help help() const override {
    return {"viewfactors",
            "Give the matrix of view factors between objects, with obstructions",
            {"room.json", "room.json --accuracy 1e-3 -o factors.csv"}};
  }

  Options options() override {
    return job_.table_options() +
           Options{{"--accuracy", "A",
                    "The most that any factor may be wrong by; 1e-4, or 1e-3 for a scene with many faces",
                    [this](Text text) { settings_.accuracy = number_in(text, 1e-6, 1); }},
                   {"--error", "PERCENT", "The same as a percentage of all that leaves an object",
                    [this](Text text) { settings_.accuracy = percentage_in(text, 0.001, 100); }}};
  }

  void run() override {
    job_.load();
    if (!job_.table_file().empty()) job_.check_output(job_.table_file());
    const auto matrix = job_.watched(settings_, [&](const auto& now) { return api::view_factors(job_.scene(), now); });
    job_.put_table(matrix.csv);
    job_.say(fmt::format("objects: {}; accuracy {:g}, {}", matrix.names.size(), matrix.accuracy,
                         matrix.sampled ? "sampled with rays" : "with exact shadows"));
  }

  TableJob job_;
  api::ViewFactorSettings settings_;
};

}  // namespace

std::unique_ptr<Command> viewfactors_command() { return std::make_unique<ViewFactors>(); }

}  // namespace lambent::cli
