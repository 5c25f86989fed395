#include "base/os/file_watch.h"

#include <gtest/gtest.h>

#include "base/async/virtual_loop.h"
#include "base/testing.h"

namespace heliostat {
namespace {

TEST(FileWatch, ReportsEachSettledChangeOnce) {
  VirtualLoop loop;
  const ScratchFolder folder;
  int changes = 0;
  const FileWatch watch(loop, folder / "file", [&] { ++changes; });
  const auto after = [&](const Result<>& edit) {
    EXPECT_TRUE(edit);
    loop.Run(loop.Sleep(1s));
    return changes;
  };
  EXPECT_EQ(after({}), 0);
  EXPECT_EQ(after(WriteFile(folder / "file", "a")), 1);
  EXPECT_EQ(after(ReplaceFile(folder / "file", "a")), 1);
  EXPECT_EQ(after(ReplaceFile(folder / "file", "b")), 2);
  EXPECT_EQ(after(RemoveTree(folder / "file")), 3);
}

}  // namespace

}  // namespace heliostat
