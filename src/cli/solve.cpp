#include "cli/commands.h"
#include "cli/job.h"

namespace lambent::cli {
namespace {

class Solve : public Command {
  Help help() const override {
    return {"solve",
            "Work out the light once, and save it for the other commands",
            {"room.json -o room.lambent", "room.lambent --error 1 --time 600 -o room.lambent"}};
  }

  Options options() override {
    return Options{output(file_, "A .lambent file, which also takes a checkpoint every half minute", {".lambent"})} +
           job_.view_options() + job_.input_options() + job_.solve_options();
  }

  void run() override {
    job_.load();
    job_.check_output(file_);
    job_.output_time = {.share = 0.05};  // Saving a furnished room takes 3% of its quickest solve.
    // A solution made for other cameras may not reach where these stand.
    const auto saved = job_.replaces_cameras() ? std::nullopt : job_.saved();
    const api::Solution solution = job_.run_solve(Coverage::anywhere, [&](const SolveSettings& settings) {
      return saved ? api::improve(*saved, settings, file_) : api::solve(job_.scene(), settings, file_);
    });
    if (saved && solution == *saved && !job_.quiet)
      job_.say(api::meets(*saved, job_.settings) ? "note: The saved solution already meets that error, and is kept."
                                                 : "note: The new solve ended no better, so the saved one is kept.");
    solution.save(file_, job_.settings.threads);
    job_.say("wrote " + file_.string());
  }

  Job job_;
  std::filesystem::path file_;
};

}  // namespace

std::unique_ptr<Command> solve_command() { return std::make_unique<Solve>(); }

}  // namespace lambent::cli
