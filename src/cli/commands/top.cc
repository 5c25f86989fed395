#include <unistd.h>

#include "api/job/status.h"
#include "cli/commands/commands.h"
#include "cli/object_command.h"
#include "cli/output/console.h"
#include "client/driver_output.h"
#include "client/usage.h"

namespace heliostat {
namespace {

// The limit of each measure, or else the request.
ResourceUsage SizeOf(const PodUsage& pod, GroupResources asked) {
  asked.limits.merge(asked.requests);
  asked.limits.insert(pod.capacity.begin(), pod.capacity.end());
  return asked.limits;
}

std::string TableOf(const std::vector<PodUsage>& pods, ResourcesByGroup asked) {
  std::vector<Strings> rows = {{"POD", "CPU", "MEMORY", "OBJECT STORE", "GPU", "GPU MEMORY"}};
  for (const PodUsage& pod : pods) {
    const ResourceUsage size = SizeOf(pod, asked[pod.group]);
    Strings& row = rows.emplace_back(Strings{pod.pod});
    for (const char* name : measure::kAll) {
      const bool has_both = pod.used.contains(name) && size.contains(name);
      row.push_back(FormatMeasure(pod.used, name) +
                    (has_both ? " / " + FormatMeasure(size, name) : ""));
    }
  }
  return EscapeControls(FormatTable(rows));
}

Json JsonOf(const std::vector<PodUsage>& pods, ResourcesByGroup asked) {
  JsonArray items;
  for (const PodUsage& pod : pods) {
    GroupResources resources = asked[pod.group];
    resources.limits.insert(pod.capacity.begin(), pod.capacity.end());
    items.push_back(JsonObject{{"name", pod.pod},
                               {"group", pod.group},
                               {"used", ToJson(pod.used)},
                               {"requests", ToJson(resources.requests)},
                               {"limits", ToJson(resources.limits)}});
  }
  return JsonObject{{"pods", std::move(items)}};
}

class TopCommand : public ObjectCommand {
 public:
  TopCommand()
      : ObjectCommand({Kind::kRayJob, Kind::kRayCluster, Kind::kRayService},
                      {.with_history = true}) {}

  void Declare(Flags& flags) override {
    ObjectCommand::Declare(flags);
    flags.Add("--once", once_, "Print the table once instead of refreshing it");
    flags.AddChoice("-o,--output", format_, "json yaml", "Print this format instead of a table");
  }

 private:
  static bool HasEnded(const FoundObject& found) {
    return found.kind == Kind::kRayJob &&
           (!found.exists() || IsFinal(JobStatus::StateOf(found.object["status"])));
  }

  Async<int> RunOn(Target& target, FoundObject found) override {
    const bool refreshes = !once_ && format_.empty() && isatty(STDOUT_FILENO) == 1 && HasLiveLine();
    while (!HasEnded(found)) {
      const Result<> shown = co_await ShowPods(target, found, refreshes);
      if (!refreshes) {
        CO_TRY(shown);
        co_return 0;
      }
      if (!shown) Print(Format("{}{}\n", kClearScreen, EscapeControls(shown.error().message)));
      co_await target.loop().Sleep(2s);
      CO_TRY_ASSIGN(found.object, co_await target.Get(found.kind, found.object.name()));
    }
    CO_TRY(co_await ShowPeaks(target, found.object));
    co_return 0;
  }

  Async<> ShowPods(Target& target, FoundObject found, bool clears) {
    CO_TRY_ASSIGN(const Object cluster, co_await ClusterOf(target, found.kind, found.object));
    CO_TRY_ASSIGN(const std::vector<PodUsage> pods, co_await ReadLiveUsage(target, cluster));
    const ResourcesByGroup asked = ResourcesOfCluster(cluster["spec"]);
    if (format_.empty()) {
      Print(Format("{}{}", clears ? kClearScreen : "", TableOf(pods, asked)));
    } else {
      PrintDocument(JsonOf(pods, asked), format_);
    }
    co_return {};
  }

  Async<> ShowPeaks(Target& target, Object job) {
    CO_TRY_ASSIGN(const std::optional<UsageReport> report,
                  co_await ReadUsageReport(target, job, CurrentAttempt(job)));
    if (!report)
      co_return Fail(
          Code::kNotFound,
          "job {} has ended, and history has no sample of it; it may have been too short",
          job.name());
    if (format_.empty()) {
      Say("job {} has ended; these figures are the peaks of one pod", job.name());
      PrintTable(report->Rows());
      for (const std::string& note : report->Notes()) Say("{}", note);
      co_return {};
    }
    Json json = report->ToJson();
    const Json series = report->series.ToJson();
    At(json, {"points"}) = JsonView(series)["points"].json();
    PrintDocument(json, format_);
    co_return {};
  }

  static constexpr std::string_view kClearScreen = "\x1b[H\x1b[J";

  bool once_ = false;
  std::string format_;
};

}  // namespace

SubcommandPtr MakeTop() { return std::make_unique<TopCommand>(); }

}  // namespace heliostat
