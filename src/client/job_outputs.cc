#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <set>

#include "api/core/name_rules.h"
#include "api/job/status.h"
#include "api/labels.h"
#include "base/cleanup.h"
#include "client/driver_output.h"
#include "client/history_client.h"
#include "client/jobs.h"
#include "client/output_notices.h"

namespace heliostat {
namespace {

// One output, and where its copy goes.
struct Download {
  const NodeOutputs* node;
  std::string path;
  OutputFile file;
  Path place;
};

// A path that several pods wrote belongs to the first of them. The others go to a folder each.
// Links come last, so that nothing is written through one.
Result<std::vector<Download>> PlaceFiles(const Outputs& outputs, const Path& folder) {
  std::vector<Download> downloads;
  std::set<Path> taken;
  for (const NodeOutputs& node : outputs) {
    for (const auto& [path, file] : node.files) {
      if (path.empty() || path.contains('\0') || CheckRelativePath(path) || CheckDnsName(node.pod))
        return Fail(Code::kInvalid,
                    "the output {:?} would be written outside the destination folder", path);
      Path place = folder / path;
      if (taken.contains(place)) place = folder / node.pod / path;
      if (taken.contains(place)) place = folder / Format("{}.{}", node.pod, node.id) / path;
      taken.insert(place);
      downloads.push_back({&node, path, file, std::move(place)});
    }
  }
  std::ranges::sort(downloads, {}, [](const Download& each) {
    return std::pair(!each.file.link.empty(), each.place);
  });
  return downloads;
}

Result<> MakeLink(const Download& download, const Path& folder, const Path& draft) {
  std::error_code error;
  const auto real = [&](const Path& path) {
    return std::filesystem::weakly_canonical(path, error);
  };
  if (!IsWithin(real(download.place.parent_path()), real(folder)))
    return Fail(Code::kInvalid, "its folder is a link that points outside {}", folder.native());
  TRY(MakeDirectories(download.place.parent_path(), 0777));
  if (symlink(download.file.link.c_str(), draft.c_str()) != 0)
    return FailFromErrno("make the link");
  return {};
}

Async<> Fetch(HistoryClient& history, const AttemptId& attempt, const Download& download,
              const Path& draft) {
  const auto& [node, path, file, place] = download;
  CO_TRY(MakeDirectories(place.parent_path(), 0777));
  const mode_t mode = (static_cast<mode_t>(file.mode) & 0777U) | 0600U;
  CO_TRY_ASSIGN(const Fd copy, OpenFile(draft, O_WRONLY | O_CREAT | O_EXCL, mode));
  for (int64_t offset = 0; offset < file.bytes;) {
    CO_TRY_ASSIGN(const std::string piece,
                  co_await history.ReadOutput(attempt, node->id, path, offset));
    if (piece.empty()) co_return Fail(Code::kConflict, "the file is shorter than its listed size");
    CO_TRY(WriteAll(copy.get(), piece));
    offset += std::ssize(piece);
  }
  co_return {};
}

Async<> Copy(HistoryClient& history, const AttemptId& attempt, const Download& download,
             const Path& folder) {
  const Path draft = download.place.parent_path() / Format(".heliostat-{}.part", getpid());
  const Cleanup remove_draft([&] { unlink(draft.c_str()); });
  if (download.file.link.empty()) {
    CO_TRY(co_await Fetch(history, attempt, download, draft));
  } else {
    CO_TRY(MakeLink(download, folder, draft));
  }
  if (rename(draft.c_str(), download.place.c_str()) != 0)
    co_return FailFromErrno("write", download.place.native());
  co_return {};
}

// Without the right to patch the job, its pods stay until their time is up.
Task<> ReleasePods(Target& target, const Object& job) {
  Json patch;
  At(patch, {"metadata", "uid"}) = job.uid();
  At(patch, {"metadata", "annotations", annotation::kKeepUntil}) = FormatTime(Time());
  if (co_await target.store().Patch(Kind::kRayJob, job.key(), std::move(patch)))
    target.listener().Notice(
        "the pods of job {} were kept only for these files, and can now be deleted", job.name());
}

}  // namespace

Async<AttemptOutputs> ListOutputs(Target& target, FoundObject found, std::optional<int64_t> asked) {
  const Object& job = found.object;
  const Listener& listener = target.listener();
  CO_TRY_ASSIGN(const int64_t number, ChooseAttempt(job, asked));
  const AttemptId attempt{job.ns(), job.uid(), number};
  CO_TRY_ASSIGN(const std::optional<Outputs> listed,
                co_await HistoryClient(target).ListOutputs(attempt));
  AttemptOutputs outputs{attempt, listed.value_or(Outputs()),
                         found.exists() && number == CurrentAttempt(job) ? job : Object()};

  if (JobStatus::StateOf(outputs.current_job["status"]) == JobState::kRunning) {
    listener.Notice("job {} is running, so these are its files as last copied", job.name());
  } else if (listed) {
    ReportMissingOutputs(outputs.nodes, listener);
  } else if (job.Annotation(annotation::kCode).empty()) {
    listener.Notice("job {} shipped no folder, so none of its files were copied", job.name());
  } else {
    listener.Notice("attempt {} of job {} has written no files, or they have expired from history",
                    number, job.name());
  }
  if (const std::string unkept = DescribeUnkeptFiles(outputs.nodes); !unkept.empty())
    listener.Notice("history has no room for {}; only the pod has a copy, until it is deleted",
                    unkept);
  co_return outputs;
}

Async<bool> CopyOutputs(Target& target, const AttemptOutputs& outputs, Path folder,
                        bool overwrite) {
  HistoryClient history(target);
  CO_TRY_ASSIGN(const std::vector<Download> downloads, PlaceFiles(outputs.nodes, folder));
  for (const Download& download : downloads) {
    std::error_code error;
    if (!overwrite && exists(std::filesystem::symlink_status(download.place, error))) {
      co_return Fail(Code::kAlreadyExists,
                     "{} exists, so nothing was copied; choose another folder, or pass --overwrite",
                     download.place.native());
    }
  }
  int64_t copied = 0;
  for (const Download& download : downloads) {
    if (const Result<> done = co_await Copy(history, outputs.attempt, download, folder); !done) {
      target.listener().Notice("cannot copy {} from pod {}: {}", download.path, download.node->pod,
                               done.error().message);
      continue;
    }
    ++copied;
    if (download.place != folder / download.path)
      target.listener().Notice("several pods wrote {}; one copy is {}", download.path,
                               download.place.native());
  }
  target.listener().Notice("copied {} to {}", Count(copied, "file"), folder.native());

  const bool is_whole = copied == std::ssize(downloads) &&
                        std::ranges::none_of(outputs.nodes, &NodeOutputs::has_more);
  if (is_whole && KeepsPodsForFiles(outputs.current_job, target.loop().Now()))
    co_await ReleasePods(target, outputs.current_job);
  co_return is_whole;
}

}  // namespace heliostat
