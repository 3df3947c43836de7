#include "write/atomic_file.h"

#include <sys/resource.h>

#include <csignal>

#include "core/error.h"
#include "support/scratch.h"

namespace lambent {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

TEST(AtomicFile, TheEarlierFileStaysUntilCommit) {
  const Scratch scratch;
  const auto path = scratch.write("a.png", "earlier");
  AtomicFile(path).write("abandoned");
  EXPECT_EQ(text_of(path), "earlier");
  write_file(path, "later");
  EXPECT_EQ(text_of(path), "later");
  EXPECT_THAT(scratch.contents(), ElementsAre("a.png"));
}

TEST(AtomicFile, RunningOutOfRoomLeavesTheEarlierFileWhole) {
  const Scratch scratch;
  const auto path = scratch.write("a.png", "earlier");
  rlimit usual{};
  getrlimit(RLIMIT_FSIZE, &usual);
  const rlimit tight{100, usual.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &tight);
  std::string message;
  try {
    write_file(path, std::string(1000, 'x'));
  } catch (const Error& error) {
    message = error.what();
  }
  setrlimit(RLIMIT_FSIZE, &usual);
  std::signal(SIGXFSZ, handler);
  EXPECT_THAT(message, testing::AllOf(HasSubstr("a.png"), HasSubstr("free some space")));
  EXPECT_EQ(text_of(path), "earlier");
  EXPECT_THAT(scratch.contents(), ElementsAre("a.png"));
}

TEST(AtomicFile, KeepsLinksAndPermissions) {
  const Scratch scratch;
  const auto path = scratch.write("a", "earlier");
  constexpr auto only_owner = fs::perms::owner_read | fs::perms::owner_write;
  fs::permissions(path, only_owner);
  fs::create_symlink("a", scratch / "link");
  write_file(scratch / "link", "later");
  EXPECT_EQ(text_of(path), "later");
  EXPECT_EQ(fs::status(path).permissions(), only_owner);
}

TEST(AtomicFile, ATrialFindsWhatCannotBeWrittenAndLeavesNothing) {
  const Scratch scratch;
  scratch.write("file", "");
  check_writable(scratch / "new/folders/a.png");
  check_writable(scratch / "file");
  for (const auto& path : {scratch / "file/a.png", scratch.path, scratch / (std::string(300, 'x') + ".png")})
    EXPECT_THAT([&] { check_writable(path); }, ThrowsMessage<Error>(HasSubstr(path.string())));
  EXPECT_THAT(scratch.contents(), ElementsAre("file"));
  write_file(scratch / "new/folders/a.png", "made");
  EXPECT_EQ(text_of(scratch / "new/folders/a.png"), "made");
}

}  // namespace
}  // namespace lambent
