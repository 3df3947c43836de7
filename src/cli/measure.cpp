#include "lambent/measure.h"

#include <fmt/core.h>

#include <algorithm>

#include "cli/commands.h"
#include "cli/job.h"

namespace lambent::cli {
namespace {

using Text = const std::string&;

/// What both commands share: a table that goes to standard output or to a file.
class TableCommand : public Command {
 protected:
  Options table_options() {
    return Options{file_option("-o,--output", table_file_, "A .csv file for the table, in place of standard output",
                               ".csv")} +
           job_.input_options();
  }

  static Option file_option(std::string names, std::filesystem::path& target, std::string help, Text extension) {
    Option option = output(target, std::move(help), {extension});
    option.names = std::move(names);
    option.required = false;
    return option;
  }

  /// What `work` returns, given `settings` with the threads and a progress bar filled in.
  template <class Settings, class Work>
  auto watched(Settings settings, const Work& work) const {
    ProgressBar bar(job_.quiet);
    settings.threads = job_.settings.threads;
    settings.progress = [&bar](const Progress& progress) { return bar.show(progress); };
    return work(settings);
  }

  void save(const std::filesystem::path& file, Text text) const {
    if (file.empty()) return;
    api::save_text(file, text);
    job_.say("wrote " + file.string());
  }

  void put_table(Text csv) const { table_file_.empty() ? fmt::print("{}", csv) : save(table_file_, csv); }

  Job job_;
  std::filesystem::path table_file_;
};

class Measure : public TableCommand {
  Help help() const override {
    return {"measure",
            "Give the illuminance at the points in a file, or on the scene's grids",
            {"room.lambent points.csv", "room.json --error 2 --plan plan.svg --values values.csv"}};
  }

  Options options() override {
    return table_options() +
           Options{
               {"[POINTS]", "", "A CSV file with the columns x,y,z,nx,ny,nz; without it, the grids are measured",
                [this](Text text) { points_file_ = text; }},
               {"--error", "PERCENT", "The most that any point may be wrong by; 0.5 by default",
                [this](Text text) { settings_.error = percentage_in(text, 0.01, 100); }},
               file_option("--plan", plan_file_, "An .svg file for a plan of the grids, with iso-lux lines", ".svg"),
               file_option("--values", values_file_, "A .csv file for every point of the grids", ".csv")};
  }

  void run() override {
    if (!points_file_.empty() && !(plan_file_.empty() && values_file_.empty()))
      throw std::invalid_argument("--plan and --values are for the scene's grids; leave out the file of points");
    if (!values_file_.empty() && values_file_.lexically_normal() == table_file_.lexically_normal())
      throw std::invalid_argument("--values needs a file of its own");
    job_.load();
    for (const auto& file : {table_file_, plan_file_, values_file_})
      if (!file.empty()) api::check_output(file, {job_.input, points_file_});
    const auto& saved = job_.saved();
    const api::Subject subject = saved ? api::Subject(*saved) : job_.scene();
    if (!points_file_.empty()) {
      const auto report =
          watched(settings_, [&](const auto& now) { return api::measure_points(subject, points_file_, now); });
      put_table(report.csv);
      return sum_up(report.values);
    }
    const auto report = watched(settings_, [&](const auto& now) { return api::measure_grids(subject, now); });
    put_table(report.summary_csv);
    save(values_file_, report.points_csv);
    save(plan_file_, report.plan_svg);
    sum_up(report.values);
  }

  void sum_up(const std::vector<api::Illuminance>& values) const {
    double worst = 0;
    std::size_t short_of_it = 0;
    for (const auto& [value, margin] : values) {
      const double share = margin > 0 ? margin / std::max(value, margin) : 0;
      worst = std::max(worst, share);
      // The margin is itself an estimate, so a near miss is none.
      short_of_it += std::size_t(share > 1.1 * settings_.error);
    }
    job_.say(fmt::format("points: {}; widest margin ±{:.2f}% (three standard errors)", values.size(), 100 * worst));
    if (short_of_it > 0)
      fmt::print(stderr, "warning: light is too scarce to reach {:g}% at {} of the points\n", 100 * settings_.error,
                 short_of_it);
  }

  std::filesystem::path points_file_, plan_file_, values_file_;
  api::MeasureSettings settings_;
};

class ViewFactors : public TableCommand {
  Help help() const override {
    return {"viewfactors",
            "Give the matrix of view factors between objects, with obstructions",
            {"room.json", "room.json --accuracy 1e-3 -o factors.csv"}};
  }

  Options options() override {
    return table_options() +
           Options{{"--accuracy", "A",
                    "The most that any factor may be wrong by; 1e-4, or 1e-3 for a scene with many faces",
                    [this](Text text) { settings_.accuracy = number_in(text, 1e-6, 1); }},
                   {"--error", "PERCENT", "The same as a percentage of all that leaves an object",
                    [this](Text text) { settings_.accuracy = percentage_in(text, 0.001, 100); }}};
  }

  void run() override {
    job_.load();
    if (!table_file_.empty()) job_.check_output(table_file_);
    const auto matrix = watched(settings_, [&](const auto& now) { return api::view_factors(job_.scene(), now); });
    put_table(matrix.csv);
    job_.say(fmt::format("objects: {}; accuracy {:g}, {}", matrix.names.size(), matrix.accuracy,
                         matrix.sampled ? "sampled with rays" : "with exact shadows"));
  }

  api::ViewFactorSettings settings_;
};

}  // namespace

std::unique_ptr<Command> measure_command() { return std::make_unique<Measure>(); }
std::unique_ptr<Command> viewfactors_command() { return std::make_unique<ViewFactors>(); }

}  // namespace lambent::cli
