#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <set>

#include "api/core/name_rules.h"
#include "api/job/status.h"
#include "api/labels.h"
#include "base/cleanup.h"
#include "base/quantity.h"
#include "cli/commands/commands.h"
#include "cli/driver_output.h"
#include "cli/history_client.h"
#include "cli/object_command.h"
#include "cli/output/console.h"
#include "cli/output_notices.h"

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
      if (path.empty() || path.contains('\0') || CheckInnerPath(path) || CheckDnsName(node.pod))
        return Fail(Code::kInvalid, "the output {:?} would leave the folder", path);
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
    return Fail(Code::kInvalid, "its folder is a link that leaves {}", folder.native());
  TRY(MakeDirectories(download.place.parent_path(), 0777));
  if (symlink(download.file.link.c_str(), draft.c_str()) != 0)
    return FailFromErrno("make the link");
  return {};
}

class OutputsCommand : public RecordedJobCommand {
 public:
  OutputsCommand() : RecordedJobCommand({Kind::kRayJob}) {}

  void Declare(Flags& flags) override {
    ObjectCommand::Declare(flags);
    flags.Add("--to", folder_, "Copy the files into this folder, instead of listing them");
    flags.Add("--overwrite", overwrite_, "With --to: replace files that exist there");
    flags.Add("--attempt", attempt_, "Which attempt, from 1, if not the last");
    flags.AddChoice("-o,--output", format_, "json yaml", "Print the list in this format");
  }

 private:
  Async<int> RunOn(Target& target, Kind /*kind*/, Object job) override {
    CO_TRY_ASSIGN(const int64_t number, ChooseAttempt(job, attempt_));
    const AttemptId attempt{job.ns(), job.uid(), number};
    HistoryClient history(target);
    CO_TRY_ASSIGN(const std::optional<Outputs> listed, co_await history.ListOutputs(attempt));
    const Outputs outputs = listed.value_or(Outputs());
    const bool is_current = job_exists() && number == CurrentAttempt(job);
    if (is_current && JobStatus::Read(job["status"]).state == JobState::kRunning) {
      Say("job {} is running, so these are its files as last copied", job.name());
    } else if (listed) {
      SayWhatIsMissing(outputs);
    } else if (job.Annotation(annotation::kCode).empty()) {
      Say("job {} shipped no folder, so none of its files were copied", job.name());
    } else {
      Say("attempt {} of job {} has written no files, or they are past retention", number,
          job.name());
    }
    if (const std::string unkept = DescribeUnkeptFiles(outputs); !unkept.empty())
      Say("history has no room for {}; only the pod has a copy, for as long as it stays", unkept);
    if (folder_.empty()) {
      List(outputs);
      co_return 0;
    }
    CO_TRY_ASSIGN(const bool is_whole, co_await CopyAll(history, attempt, outputs));
    if (is_whole && is_current && KeepsPodsForFiles(job, target.loop().Now()))
      co_await ReleasePods(target, job);
    co_return is_whole ? 0 : kExitFailure;
  }

  void List(const Outputs& outputs) const {
    std::vector<Strings> rows = {{"PATH", "SIZE", "POD", "KEPT"}};
    JsonArray items;
    for (const NodeOutputs& node : outputs) {
      for (const auto& [path, file] : node.files) {
        rows.push_back({ToValidUtf8(file.link.empty() ? path : Format("{} -> {}", path, file.link)),
                        FormatBytes(file.bytes), node.pod, file.is_kept ? "yes" : "no"});
        items.push_back(JsonObject{{"path", path},
                                   {"bytes", file.bytes},
                                   {"link", file.link.empty() ? Json() : Json(file.link)},
                                   {"pod", node.pod},
                                   {"kept", file.is_kept}});
      }
    }
    if (!format_.empty()) {
      PrintDocument(items, format_);
    } else if (!items.empty()) {
      PrintTable(rows);
    }
  }

  // A file that fails is named, and the others are still copied. Gives whether none is missing.
  Async<bool> CopyAll(HistoryClient& history, const AttemptId& attempt,
                      const Outputs& outputs) const {
    CO_TRY_ASSIGN(const std::vector<Download> downloads, PlaceFiles(outputs, folder_));
    for (const Download& download : downloads) {
      std::error_code error;
      if (!overwrite_ && exists(std::filesystem::symlink_status(download.place, error))) {
        co_return Fail(
            Code::kAlreadyExists,
            "{} exists, so nothing was copied; choose another folder, or pass --overwrite",
            download.place.native());
      }
    }
    int64_t copied = 0;
    for (const Download& download : downloads) {
      if (const Result<> done = co_await Copy(history, attempt, download); !done) {
        Say("cannot copy {} from pod {}: {}", download.path, download.node->pod,
            done.error().message);
        continue;
      }
      ++copied;
      if (download.place != Path(folder_) / download.path)
        Say("several pods wrote {}; one copy is {}", download.path, download.place.native());
    }
    Say("copied {} to {}", Count(copied, "file"), folder_);
    co_return copied == std::ssize(downloads) &&
        std::ranges::none_of(outputs, &NodeOutputs::has_more);
  }

  Async<> Copy(HistoryClient& history, const AttemptId& attempt, const Download& download) const {
    const Path draft = download.place.parent_path() / Format(".heliostat-{}.part", getpid());
    const Cleanup remove_draft([&] { unlink(draft.c_str()); });
    if (download.file.link.empty()) {
      CO_TRY(co_await Fetch(history, attempt, download, draft));
    } else {
      CO_TRY(MakeLink(download, folder_, draft));
    }
    if (rename(draft.c_str(), download.place.c_str()) != 0)
      co_return FailFromErrno("write", download.place.native());
    co_return {};
  }

  static Async<> Fetch(HistoryClient& history, const AttemptId& attempt, const Download& download,
                       const Path& draft) {
    const auto& [node, path, file, place] = download;
    CO_TRY(MakeDirectories(place.parent_path(), 0777));
    const mode_t mode = (static_cast<mode_t>(file.mode) & 0777U) | 0600U;
    CO_TRY_ASSIGN(const Fd copy, OpenFile(draft, O_WRONLY | O_CREAT | O_EXCL, mode));
    for (int64_t offset = 0; offset < file.bytes;) {
      CO_TRY_ASSIGN(const std::string piece,
                    co_await history.ReadOutput(attempt, node->id, path, offset));
      if (piece.empty()) co_return Fail(Code::kConflict, "it is shorter than it was listed");
      CO_TRY(WriteAll(copy.get(), piece));
      offset += std::ssize(piece);
    }
    co_return {};
  }

  // Without the right to patch the job, its pods stay until their time is up.
  static Task<> ReleasePods(Target& target, const Object& job) {
    Json patch;
    At(patch, {"metadata", "uid"}) = job.uid();
    At(patch, {"metadata", "annotations", annotation::kKeepUntil}) = FormatTime(Time());
    if (co_await target.store().Patch(Kind::kRayJob, job.key(), std::move(patch)))
      Say("the pods of job {} are no longer kept for these files", job.name());
  }

  std::string folder_;
  bool overwrite_ = false;
  std::optional<int64_t> attempt_;
  std::string format_;
};

}  // namespace

SubcommandPtr MakeOutputs() { return std::make_unique<OutputsCommand>(); }

}  // namespace heliostat
