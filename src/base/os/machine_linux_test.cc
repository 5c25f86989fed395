#include "base/os/machine_linux.h"

#include <gmock/gmock.h>

#include "base/os/machine.h"
#include "base/testing.h"

namespace heliostat {
namespace {

TEST(Memory, IsBoundedByEveryCgroupAboveUs) {
  struct Case {
    std::string name;
    std::string memberships;
    StringMap files;  // Under sys/fs/cgroup.
    std::optional<int64_t> limit;
    int64_t available;
  };
  const std::vector<Case> cases = {
      {"no cgroups", "", {}, std::nullopt, 10240},
      {"no limit", "0::/a\n", {{"a/memory.max", "max\n"}}, std::nullopt, 10240},
      {"no limit in version 1",
       "4:memory:/\n",
       {{"memory/memory.limit_in_bytes", "9223372036854771712\n"}},
       std::nullopt,
       10240},
      {"a roomy limit", "0::/\n", {{"memory.max", "90000\n"}}, 90000, 10240},
      {"file cache is free",
       "0::/a\n",
       {{"a/memory.max", "1000\n"},
        {"a/memory.current", "900\n"},
        {"a/memory.stat", "file 700\ninactive_file 200\nactive_file 100\n"}},
       1000,
       400},
      {"a fuller parent",
       "0::/a/b\n",
       {{"a/b/memory.max", "1000\n"}, {"a/memory.max", "2000\n"}, {"a/memory.current", "1900\n"}},
       1000,
       100},
      {"over the limit",
       "0::/\n",
       {{"memory.max", "1000\n"}, {"memory.current", "1100\n"}},
       1000,
       0},
      {"version 1 in a container",
       "5:cpu:/x\n4:memory:/docker/a\n0::/\n",
       {{"memory/memory.limit_in_bytes", "1000\n"},
        {"memory/memory.usage_in_bytes", "800\n"},
        {"memory/memory.stat", "inactive_file 1\ntotal_inactive_file 300\n"}},
       1000,
       500},
  };
  for (const Case& one : cases) {
    const ScratchFolder root;
    const auto put = [](const Path& file, std::string_view text) {
      ASSERT_TRUE(MakeDirectories(file.parent_path()) && WriteFile(file, text));
    };
    put(root / "proc/meminfo", "MemTotal:  99 kB\nMemAvailable:  10 kB\n");
    put(root / "proc/self/cgroup", one.memberships);
    for (const auto& [name, text] : one.files) put(root / "sys/fs/cgroup" / name, text);
    const MemoryStats stats = ReadMemoryStats(root.path());
    EXPECT_EQ(stats.limit, one.limit) << one.name;
    EXPECT_EQ(stats.available, one.available) << one.name;
  }
}

TEST(Memory, IsUnknownWithoutTheKernelsFiles) {
  EXPECT_EQ(ReadMemoryStats(ScratchFolder().path()).available, std::nullopt);
}

TEST(Memory, OfThisMachineAddsUp) {
  EXPECT_GT(AvailableMemory().value(), 0);
  EXPECT_LE(AvailableMemory().value(), UsableMemory());
}

}  // namespace
}  // namespace heliostat
