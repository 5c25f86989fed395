#include <sys/prctl.h>
#include <unistd.h>

#include "backends/local/supervisor/keeper.h"
#include "base/os/files.h"
#include "base/text.h"

namespace heliostat {

void AdoptOrphans() { prctl(PR_SET_CHILD_SUBREAPER, 1); }

// Returns only children, whose PIDs stay valid until reaped. Orphaned grandchildren come next time.
std::vector<pid_t> FindDescendants() {
  std::vector<pid_t> children;
  for (const Path& process : ListDirectory("/proc")) {
    const std::optional<int64_t> id = ParseInt(process.filename().native());
    const std::string stat = id ? ReadFile(process / "stat").value_or("") : "";
    // The format is "PID (NAME) STATE PPID ...", where NAME may contain any character.
    const Strings fields = Words(stat.substr(stat.rfind(')') + 1));
    if (fields.size() > 1 && ParseInt(fields[1]) == getpid())
      children.push_back(static_cast<pid_t>(*id));
  }
  return children;
}

}  // namespace heliostat
