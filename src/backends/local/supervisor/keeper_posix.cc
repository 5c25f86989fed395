#include <unistd.h>

#include <map>

#include "backends/local/supervisor/keeper.h"
#include "base/os/process.h"

namespace heliostat {

void AdoptOrphans() {}

// Without a subreaper, orphans go to PID 1, so they are found by the variable that they inherit.
std::vector<pid_t> FindDescendants() {
  const std::string mark = Format("{}={}.", kKeeperVariable, getpid());
  const std::string table =
      RunForOutput({.argv = {"/bin/ps", "-AEww", "-o", "pid=,ppid=,command="}}).value_or("");
  std::multimap<int64_t, int64_t> children;
  std::vector<pid_t> descendants;
  for (const std::string& line : Split(table, '\n')) {
    const Strings fields = Words(line);
    const std::optional<int64_t> id = fields.size() > 2 ? ParseInt(fields[0]) : std::nullopt;
    if (!id) continue;
    if (line.contains(mark)) {
      descendants.push_back(static_cast<pid_t>(*id));
    } else {
      children.emplace(ParseInt(fields[1]).value_or(0), *id);
    }
  }
  for (size_t index = 0; index < descendants.size(); ++index) {
    const auto [first, last] = children.equal_range(descendants[index]);
    for (auto child = first; child != last; ++child)
      descendants.push_back(static_cast<pid_t>(child->second));
  }
  return descendants;
}

}  // namespace heliostat
