#include "client/git_state.h"

#include "api/labels.h"
#include "base/os/process.h"

namespace heliostat {

void RecordGitState(Json& job, const Path& folder) {
  JsonObject& annotations = MakeObject(At(job, {"metadata", "annotations"}));
  annotations.erase(annotation::kGitCommit);
  annotations.erase(annotation::kGitDirty);
  if (!IsDirectory(folder)) return;
  // A repository's own settings could otherwise name a program for git to run, or hide new files.
  const std::string status =
      RunForOutput({.argv = {"git", "--no-optional-locks", "-c", "core.fsmonitor=false", "-C",
                             folder, "status", "--porcelain=v2", "--branch", "--no-ahead-behind",
                             "--untracked-files=normal", "--", "."}})
          .value_or("");
  const std::string_view commit = Cut(Cut(status, "# branch.oid ").after, "\n").before;
  if (commit.empty() || commit == "(initial)") return;
  const auto is_change = [](const std::string& line) {
    return !line.empty() && !line.starts_with('#');
  };
  annotations[annotation::kGitCommit] = commit;
  annotations[annotation::kGitDirty] =
      std::ranges::any_of(Split(status, '\n'), is_change) ? "true" : "false";
}

}  // namespace heliostat
