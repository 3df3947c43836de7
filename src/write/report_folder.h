#pragma once

#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace lambent {

/// The folder of a passes report. It replaces and removes the files of an earlier report, and no others.
class ReportFolder {
 public:
  /// `last_passes` has an entry for each method, empty if its passes are not limited. Throws `Error` if a file that
  /// the report may write is there already, and is not of an earlier report.
  ReportFolder(std::filesystem::path folder, const std::vector<std::optional<int>>& last_passes);

  /// Where to write the file of this name, which is then this report's.
  std::filesystem::path claim(const std::string& name);
  /// Removes what is left of the earlier report.
  void tidy() const;

  /// The start of a file's name inside the folder, for methods counted from 1.
  static std::string prefix_of_method(std::size_t method);
  /// Where a report in `folder` on this many methods may put a picture of this name: nowhere, for most names.
  static std::vector<std::filesystem::path> places_of(const std::string& picture, const std::filesystem::path& folder,
                                                      std::size_t methods);

 private:
  std::filesystem::path folder_;
  std::set<std::string> earlier_;
};

}  // namespace lambent
