#include "cli/terminal.h"

#include <gmock/gmock.h>

namespace lambent::cli {
namespace {

TEST(ProgressBar, ShowsTheErrorReachedAgainstThatAskedFor) {
  ProgressBar bar(false, 0.02);
  bar.on_terminal = true;
  EXPECT_THAT(bar.text_at(75, {"refining", 0.5, 0.031}),
              testing::EndsWith("[##########          ]  50%  1 min 15 s, error 3.1%, aiming for 2%: refining"));
}

TEST(ProgressBar, WritesALogALineNowAndThen) {
  ProgressBar bar(false, 0.005), quiet(true);
  bar.on_terminal = false;
  EXPECT_EQ(bar.text_at(1, {"meshing", 0.02}), "");
  EXPECT_EQ(bar.text_at(6, {"meshing", 0.02}), "  2%  6 s, aiming for 0.5%: meshing\n");
  int lines = 0;
  for (int second = 7; second < 3600; ++second) lines += int(!bar.text_at(second, {"refining", 0.5, 0.01}).empty());
  EXPECT_THAT(lines, testing::AllOf(testing::Gt(20), testing::Lt(100)));
  EXPECT_EQ(quiet.text_at(600, {"refining", 0.5}), "");
}

}  // namespace
}  // namespace lambent::cli
