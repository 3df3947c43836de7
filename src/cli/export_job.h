#pragma once

#include "cli/job.h"

namespace lambent::cli {

/// What `export` and `view` share.
class ExportJob {
 public:
  /// All but the output.
  Options options();
  /// Loads, solves if need be, and writes the file.
  void write(const std::filesystem::path& file);

  Job job;

 private:
  void put_chosen_camera_first();

  api::ExportSettings settings_;
};

}  // namespace lambent::cli
