#include <map>

#include "api/job/retry.h"
#include "api/labels.h"
#include "api/rules.h"
#include "api/schema.h"

namespace heliostat {
namespace {

void CheckTime(const Field& entry) {
  if (!ParseDuration(entry.Text())) entry.Report("must be a time such as 90s");
}

// A unit is required: "30" meant as minutes would be read as seconds.
void CheckTimeWithUnit(const Field& entry) {
  if (ParseDuration(entry.Text()) < 1s || ParseDouble(entry.Text()))
    entry.Report("must be a time with its unit, such as 30m");
}

void CheckPodCount(const Field& entry) {
  if (ParseInt(entry.Text()).value_or(-1) < 0) entry.Report("must be a number of pods");
}

void CheckJobLimit(const Field& entry) {
  if (ParseInt(entry.Text()).value_or(0) < 1) entry.Report("must be a number of jobs, from 1");
}

void CheckStandbyCount(const Field& entry) {
  constexpr int64_t kMost = 100;
  if (const int64_t count = ParseInt(entry.Text()).value_or(-1); count < 0 || count > kMost)
    entry.Report("must be a number of clusters, from 0 to {}", kMost);
}

// No job takes a cluster in the last minute of its time.
void CheckStandbyTimeout(const Field& entry) {
  if (ParseDuration(entry.Text()) < 2min || ParseDouble(entry.Text()))
    entry.Report("must be a time with its unit, of 2m or more");
}

void CheckWholeNumber(const Field& entry) {
  if (!ParseInt(entry.Text())) entry.Report("must be a whole number");
}

void CheckExitCodes(const Field& entry) {
  if (!ParseExitCodes(entry.Text()))
    entry.Report("must be exit codes from 1 to 255 with commas between them, such as 75,137");
}

void CheckSwitch(const Field& entry) { Schema::OneOf("true false").Check(entry); }

void CheckParsing(const Field& entry) { Schema::OneOf("exact kuberay").Check(entry); }

void CheckDebugger(const Field& entry) { Schema::OneOf("pdb ray").Check(entry); }

// The rules of RayCronJobs and RayServices check their own settings, which have no function here.
const std::map<std::string_view, void (*)(const Field&)>& AnnotationChecks() {
  static const std::map<std::string_view, void (*)(const Field&)> kChecks = {
      {annotation::kStopGrace, CheckTime},
      {annotation::kFreeEvictions, CheckSwitch},
      {annotation::kMinReadyWorkers, CheckPodCount},
      {annotation::kEntrypointParsing, CheckParsing},
      {annotation::kInjectMultiHost, CheckSwitch},
      {annotation::kTokenAuth, CheckSwitch},
      {annotation::kMaxRunningJobs, CheckJobLimit},
      {annotation::kIdleTimeout, CheckTimeWithUnit},
      {annotation::kKeepOnFailure, CheckTimeWithUnit},
      {annotation::kDebugger, CheckDebugger},
      {annotation::kFastStart, CheckSwitch},
      {annotation::kStandbyClusters, CheckStandbyCount},
      {annotation::kStandbyTimeout, CheckStandbyTimeout},
      {annotation::kPriority, CheckWholeNumber},
      {annotation::kMaxParallel, CheckJobLimit},
      {annotation::kRetryOnExitCodes, CheckExitCodes},
      {annotation::kRetryOnSameCluster, CheckSwitch},
      {annotation::kConcurrencyPolicy, nullptr},
      {annotation::kFinishedJobsLimit, nullptr},
      {annotation::kJobLabels, nullptr},
      {annotation::kUpgradeStrategy, nullptr},
      {annotation::kMaxSurge, nullptr},
      {annotation::kGateway, nullptr},
      {annotation::kUpgradeTimeout, nullptr},
      {annotation::kDrainTimeout, nullptr}};
  return kChecks;
}

void ReportIfMisspelt(const Field& entry) {
  Strings settings;
  for (const auto& [key, check] : AnnotationChecks()) settings.emplace_back(key);
  if (ClosestMatch(entry.step(), settings))
    entry.Report("unknown annotation{}", Suggestion(entry.step(), settings));
}

}  // namespace

void CheckOurAnnotations(Kind kind, const Field& annotations) {
  for (const Field& entry : annotations.Children()) {
    const std::string& key = entry.step();
    if (!key.starts_with("heliostat/") || annotation::IsState(key)) continue;
    const auto known = AnnotationChecks().find(key);
    if (known == AnnotationChecks().end()) {
      ReportIfMisspelt(entry);
    } else if (kind != Kind::kRayCluster &&
               (key == annotation::kMaxRunningJobs || key == annotation::kIdleTimeout)) {
      entry.Report("belongs on a RayCluster that jobs select with clusterSelector");
    } else if (kind == Kind::kRayService && key == annotation::kStandbyClusters) {
      entry.Report("belongs on a RayJob or a RayCronJob");
    } else if (known->second != nullptr) {
      known->second(entry);
    }
  }
}

}  // namespace heliostat
