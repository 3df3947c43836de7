#include <fmt/core.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/commands.h"
#include "cli/export_job.h"

namespace lambent::cli {
namespace {

/// The page must outlive the program, since the browser reads it later. /tmp would show it to other users.
std::filesystem::path cache_folder() {
  const auto variable = [](const char* name) {
    return std::filesystem::path(std::getenv(name) ? std::getenv(name) : "");
  };
  if (variable("XDG_CACHE_HOME").is_absolute()) return variable("XDG_CACHE_HOME") / "lambent";
  if (variable("HOME").is_absolute()) return variable("HOME") / ".cache/lambent";
  throw Error("HOME is not set, so there is nowhere to keep the page; name a file with -o");
}

void open_in_browser(const std::filesystem::path& page) {
  std::string program = "xdg-open", file = std::filesystem::absolute(page);
  const std::array<char*, 3> words{program.data(), file.data(), nullptr};
  pid_t child = 0;
  int status = 0;
  if (posix_spawnp(&child, words[0], nullptr, nullptr, words.data(), environ) != 0 || waitpid(child, &status, 0) < 0 ||
      status != 0)
    throw Error(fmt::format("{} could not start a browser; open {} yourself", program, file));
}

class View : public Command {
  Help help() const override {
    return {"view", "Open the walkthrough in the browser", {"room.json", "room.lambent --camera door -o room.html"}};
  }

  Options options() override {
    return Options{file_option("-o,--output", page_, "Keep the page here, and not in ~/.cache/lambent", {".html"})} +
           export_.options();
  }

  void run() override {
    if (page_.empty()) page_ = cache_folder() / export_.job.input.stem() += ".html";
    export_.write(page_);
    open_in_browser(page_);
  }

  ExportJob export_;
  std::filesystem::path page_;
};

}  // namespace

std::unique_ptr<Command> view_command() { return std::make_unique<View>(); }

}  // namespace lambent::cli
