#include "base/os/machine_linux.h"

#include <unistd.h>

#include <algorithm>
#include <array>

#include "base/os/machine.h"
#include "base/text.h"

namespace heliostat {
namespace {

// The names of the memory controller's files, in cgroup v2 or v1.
struct Hierarchy {
  std::string_view controller;
  std::string_view mount;
  std::string_view limit;
  std::string_view usage;
  std::array<std::string_view, 2> file_cache;  // In memory.stat.
};
constexpr std::array<Hierarchy, 2> kHierarchies{{
    {"", "sys/fs/cgroup", "memory.max", "memory.current", {"active_file", "inactive_file"}},
    {"memory",
     "sys/fs/cgroup/memory",
     "memory.limit_in_bytes",
     "memory.usage_in_bytes",
     {"total_active_file", "total_inactive_file"}},
}};

std::optional<int64_t> NumberIn(const Path& file) {
  return ParseInt(Trim(ReadFile(file).value_or("")));
}

// The number on the line that starts with the word `name`.
std::optional<int64_t> FindStat(std::string_view table, std::string_view name) {
  for (const std::string& line : Split(table, '\n')) {
    const Strings words = Words(line);
    if (words.size() >= 2 && words[0] == name) return ParseInt(words[1]);
  }
  return std::nullopt;
}

// Returns our cgroup relative to its mount, from lines like "4:memory:/a/b" (v1) or "0::/a/b" (v2).
Path OwnGroup(std::string_view memberships, std::string_view controller) {
  for (const std::string& line : Split(memberships, '\n')) {
    const Halves entry = Cut(Cut(line, ":").after, ":");
    if (Format(",{},", entry.before).contains(Format(",{},", controller))) {
      return Path(entry.after).relative_path();
    }
  }
  return {};
}

void LowerTo(std::optional<int64_t>& value, int64_t bound) {
  value = std::min(value.value_or(bound), bound);
}

void ApplyGroup(const Hierarchy& hierarchy, const Path& folder, MemoryStats& stats) {
  const std::optional<int64_t> limit = NumberIn(folder / hierarchy.limit);
  // cgroup v1 reports "no limit" as a number close to INT64_MAX.
  if (!limit || *limit > INT64_MAX / 2) return;
  LowerTo(stats.limit, *limit);
  int64_t held = NumberIn(folder / hierarchy.usage).value_or(0);
  const std::string details = ReadFile(folder / "memory.stat").value_or("");
  for (const std::string_view name : hierarchy.file_cache)
    held -= FindStat(details, name).value_or(0);
  LowerTo(stats.available, *limit - std::min(std::max<int64_t>(held, 0), *limit));
}

}  // namespace

MemoryStats ReadMemoryStats(const Path& root) {
  MemoryStats stats;
  if (const auto kibibytes =
          FindStat(ReadFile(root / "proc/meminfo").value_or(""), "MemAvailable:")) {
    stats.available = *kibibytes * 1024;
  }
  const std::string memberships = ReadFile(root / "proc/self/cgroup").value_or("");
  for (const Hierarchy& hierarchy : kHierarchies) {
    // Ancestors' limits apply too, and a container may see its own cgroup as the mount's root.
    for (Path group = OwnGroup(memberships, hierarchy.controller);; group = group.parent_path()) {
      ApplyGroup(hierarchy, root / hierarchy.mount / group, stats);
      if (group.empty()) break;
    }
  }
  return stats;
}

int64_t UsableMemory() {
  const int64_t physical = int64_t{sysconf(_SC_PHYS_PAGES)} * sysconf(_SC_PAGESIZE);
  return std::min(physical, ReadMemoryStats("/").limit.value_or(physical));
}

std::optional<int64_t> AvailableMemory() { return ReadMemoryStats("/").available; }

}  // namespace heliostat
