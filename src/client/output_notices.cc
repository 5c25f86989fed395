#include "client/output_notices.h"

#include "api/labels.h"
#include "base/quantity.h"
#include "client/driver_output.h"
#include "client/history_client.h"
#include "client/runs.h"

namespace heliostat {
namespace {

void ReportFilesOfTasks(const Outputs& outputs, const Listener& listener) {
  int64_t count = 0;
  std::string example;
  for (const NodeOutputs& node : std::span(outputs).subspan(1)) {
    for (const auto& [path, file] : node.files) {
      if (outputs.front().files.contains(path)) continue;
      if (++count == 1) example = Format("{} in pod {}", ToValidUtf8(path), node.pod);
    }
  }
  if (count == 0) return;
  listener.Notice(
      "tasks wrote {} that the driver could not read, such as {}. Each pod has its own copy of the "
      "working dir; to share files, write them to a volume that all pods mount, or to a bucket",
      Count(count, "file"), example);
}

// Returns text such as "3 files, 1.2 MiB", or nothing if there are no files.
std::string DescribeAmount(const Outputs& outputs) {
  int64_t files = 0;
  int64_t bytes = 0;
  for (const NodeOutputs& node : outputs) {
    files += std::ssize(node.files);
    for (const auto& [path, file] : node.files) bytes += file.bytes;
  }
  return files == 0 ? "" : Format("{}, {}", Count(files, "file"), FormatBytes(bytes));
}

}  // namespace

void ReportMissingOutputs(const Outputs& outputs, const Listener& listener) {
  if (outputs.empty()) {
    listener.Notice(
        "no pod reported its files, so any that the job wrote in its working dir are not kept; "
        "pods must be able to reach Heliostat, and the code must have been shipped by this "
        "release");
  }
  for (const NodeOutputs& node : outputs) {
    if (!node.is_final)
      listener.Notice(
          "pod {} was gone before the job ended, so any files that it wrote in its last seconds "
          "are missing",
          node.pod);
  }
}

Task<> ReportOutputs(Target& target, Object job) {
  if (job.Annotation(annotation::kCode).empty()) co_return;
  const Listener& listener = target.listener();
  HistoryClient history(target);
  const int64_t last = CurrentAttempt(job);
  for (int64_t attempt = 1; attempt <= last; ++attempt) {
    const Result<std::optional<Outputs>> listed =
        co_await history.ListOutputs({job.ns(), job.uid(), attempt});
    if (!listed) {
      listener.Notice("cannot tell whether job {} wrote files: {}", job.name(),
                      listed.error().message);
      co_return;
    }
    if (!*listed) continue;
    const Outputs& outputs = **listed;
    const std::string amount = DescribeAmount(outputs);
    // Workers that the autoscaler removes are of no interest to a job that writes nothing.
    if (!amount.empty() || outputs.empty()) ReportMissingOutputs(outputs, listener);
    if (amount.empty()) continue;
    listener.Notice("job {0} wrote {1}; `heliostat outputs {0}{2} --to DIR` copies them",
                    RunIdOf(job), amount, attempt == last ? "" : Format(" --attempt {}", attempt));
    ReportFilesOfTasks(outputs, listener);
    if (const std::string unkept = DescribeUnkeptFiles(outputs); !unkept.empty()) {
      const std::string until = attempt == last ? job.Annotation(annotation::kKeepUntil) : "";
      listener.Notice(
          "history has no room for {}; {}", unkept,
          until.empty() ? "raise `retention.outputSize`"
                        : Format("the pods stay until {}, so fetch the files before then", until));
    }
  }
}

bool KeepsPodsForFiles(const Object& job, Time now) {
  return ParseTime(job.Annotation(annotation::kKeepUntil)) > now;
}

}  // namespace heliostat
