#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace lambent {

/// A file that appears whole or not at all: an earlier file of that name stays until `commit`. A device or a pipe is
/// written in place. Every failure throws `Error`.
class AtomicFile {
 public:
  /// Makes any missing folders.
  explicit AtomicFile(std::filesystem::path path);
  ~AtomicFile();
  AtomicFile(const AtomicFile&) = delete;
  AtomicFile& operator=(const AtomicFile&) = delete;

  void write(std::string_view bytes);
  /// In place of `write`, for a format that goes back to fill in its start.
  void write_at(std::string_view bytes, std::size_t offset);
  /// Waits for the bytes to reach the disk, for a file that would be dear to make again after a power cut.
  void sync();
  void commit();

 private:
  [[noreturn]] void fail() const;

  std::filesystem::path path_, target_, draft_;
  std::string held_;  // For a pipe, which cannot go back, until `commit`.
  int descriptor_ = -1;
};

/// The file that writing `path` makes or replaces: links are followed, and `absent/..` cancels out.
std::filesystem::path destination_of(const std::filesystem::path& path);

void write_file(const std::filesystem::path& path, std::string_view bytes);

/// Throws now the `Error` that writing `path` would throw later. It leaves nothing behind.
void check_writable(const std::filesystem::path& path);

}  // namespace lambent
