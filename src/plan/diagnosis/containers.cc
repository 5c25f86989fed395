// The rules about a container that runs, and keeps its pod from turning ready.
#include <algorithm>

#include "api/core/conditions.h"
#include "api/core/pod.h"
#include "plan/diagnosis/rules.h"

namespace heliostat {
namespace {

struct Holdup {
  std::string container;
  Time since;
  enum class Role : uint8_t { kInit, kSidecar, kRay } role = Role::kInit;
};

std::optional<Holdup> FindHoldup(const Object& pod) {
  const std::string ray = MainContainer(pod)["name"].Text();
  std::optional<Holdup> found;
  for (const JsonView status : AllContainerStatuses(pod)) {
    const std::string name = status["name"].Text();
    const std::optional<Time> since = status["state"]["running"]["startedAt"].Timestamp();
    // Our own init container only waits for the head.
    if (!since || status["ready"].IsTrue() || name == "wait-gcs-ready") continue;
    const bool is_init = pod["status"]["initContainerStatuses"].Find("name", name).exists() &&
                         !IsNativeSidecar(pod, name);
    if (is_init) return Holdup{name, *since, Holdup::Role::kInit};
    if (name == ray) return Holdup{name, *since, Holdup::Role::kRay};
    if (!found) found = {name, *since, Holdup::Role::kSidecar};
  }
  return found;
}

std::string DescribeHoldup(const Holdup& holdup, const Object& pod) {
  return holdup.role == Holdup::Role::kInit
             ? Format("Init container {} of pod {} has not finished", holdup.container, pod.name())
             : Format("Container {} of pod {} runs, and is not ready", holdup.container,
                      pod.name());
}

// Returns the lines that the log has ended with three times in a row, as a loop that retries
// prints them, or "". Only the start of a line may differ, in digits, as a timestamp does.
std::string RepeatedLines(const std::string& log) {
  const Strings lines = Split(log, '\n');
  const auto without_time = [](std::string_view line) {
    const size_t start = line.find_first_not_of("0123456789-:.,+/[]TZ ");
    const bool has_time = line.substr(0, start).contains(':') && start != std::string::npos;
    return has_time ? line.substr(start) : line;
  };
  for (size_t period = 1; period * 3 <= lines.size(); ++period) {
    const auto first = lines.end() - static_cast<std::ptrdiff_t>(period * 3);
    const auto second = first + static_cast<std::ptrdiff_t>(period);
    if (!std::equal(second, lines.end(), first, [&](const auto& one, const auto& other) {
          return without_time(one) == without_time(other);
        })) {
      continue;
    }
    // The result is sorted, so that it stays the same wherever in the loop the log ends.
    Strings repeated;
    for (auto line = first; line != second; ++line) repeated.emplace_back(without_time(*line));
    std::ranges::sort(repeated);
    return std::string(Trim(Join(repeated, "\n")));
  }
  return "";
}

// A worker's container may rightly wait for the head, so its time counts from when that is ready.
std::optional<Time> StartOfNeedlessWait(const Evidence& evidence, const Object& pod, Time since) {
  const Object& head = evidence.context.head;
  if (IsHead(pod)) return since;
  if (!IsReady(head)) return std::nullopt;
  return std::max(
      since,
      FindCondition(head["status"], "Ready")["lastTransitionTime"].Timestamp().value_or(since));
}

}  // namespace

RuleResult ExplainHeldUpPod(Evidence& evidence, const Object& pod) {
  constexpr Duration kRetryTime = 6s;
  // Ray starts in seconds, but a command before it may be installing packages.
  constexpr Duration kReadyTimeout = 5min;
  const std::optional<Holdup> holdup = FindHoldup(pod);
  if (!holdup) return std::nullopt;
  const std::optional<Time> since = StartOfNeedlessWait(evidence, pod, holdup->since);
  const auto last_lines = [&] { return evidence.LogOf(pod, holdup->container, false); };
  Diagnosis found{cause::kContainerWaiting, pod.name(), DescribeHoldup(*holdup, pod),
                  holdup->role == Holdup::Role::kInit
                      ? "Provide what the container is waiting for, or correct its command. Ray "
                        "starts only after every init container has exited"
                      : "Provide what the container is waiting for, or correct its command or its "
                        "readinessProbe. The job starts only once every container is ready"};
  if (since && holdup->role != Holdup::Role::kRay && evidence.HasElapsed(*since, kRetryTime))
    found.evidence = RepeatedLines(last_lines());
  if (!found.evidence.empty()) {
    found.summary += ", and keeps printing the same lines";
    return Trouble{std::move(found)};
  }
  if (evidence.context.status.state != JobState::kInitializing ||
      !evidence.HasElapsed(holdup->since, kReadyTimeout)) {
    return std::nullopt;
  }
  found.summary += Format(" after {}", FormatDuration(kReadyTimeout));
  found.evidence = last_lines();
  return Trouble{std::move(found)};
}

std::vector<Awaited> ListAwaitedContainers(Evidence& evidence) {
  constexpr size_t kMostPods = 3;
  std::vector<Awaited> awaited;
  for (const Object& pod : evidence.unready_pods) {
    const std::optional<Holdup> holdup = FindHoldup(pod);
    if (!holdup || awaited.size() == kMostPods) continue;
    awaited.push_back({Format("{} after {}", DescribeHoldup(*holdup, pod),
                              FormatDuration(std::max(evidence.now - holdup->since, 0ms))),
                       evidence.LogOf(pod, holdup->container, false)});
  }
  return awaited;
}

}  // namespace heliostat
