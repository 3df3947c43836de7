#pragma once

#include "cli/job.h"

namespace lambent::cli {

/// What `measure` and `viewfactors` share: a table that goes to standard output or to a file.
class TableJob : public Job {
 public:
  /// -o, and `input_options`.
  Options table_options();
  /// Empty for standard output.
  const std::filesystem::path& table_file() const { return table_file_; }

  void put_table(const std::string& csv) const;
  /// Does nothing for an empty name.
  void save(const std::filesystem::path& file, const std::string& text) const;

 private:
  std::filesystem::path table_file_;
};

}  // namespace lambent::cli
