#include "cli/table_job.h"

#include <fmt/core.h>

namespace lambent::cli {

Options TableJob::table_options() {
  return Options{file_option("-o,--output", table_file_, "A .csv file for the table, in place of standard output",
                             {".csv"})} +
         input_options();
}

void TableJob::put_table(const std::string& csv) const {
  if (table_file_.empty()) return fmt::print("{}", csv);
  save(table_file_, csv);
}

void TableJob::save(const std::filesystem::path& file, const std::string& text) const {
  if (file.empty()) return;
  api::save_text(file, text);
  say("wrote " + file.string());
}

}  // namespace lambent::cli
