// Values in `rayStartParams` that `ray start` takes, and that do not do what was meant.
#include "base/shell_script.h"
#include "plan/lint/rules.h"
#include "plan/pods/pod_builder.h"
#include "plan/pods/resources.h"

namespace heliostat::lint {
namespace {

// Returns the amount that bounds the size of /dev/shm, if there is one, and where it is set.
std::pair<JsonView, std::string_view> SharedMemoryBound(const RayNode& node) {
  const JsonView container = node.spec.ray_container();
  const JsonView mount = container["volumeMounts"].Find("mountPath", "/dev/shm");
  const JsonView volume =
      node.spec.pod_spec()["volumes"].Find("name", mount["name"].Text("shared-mem"));
  if (volume["emptyDir"]["medium"].Text() == "Memory")
    return {volume["emptyDir"]["sizeLimit"], "its sizeLimit"};
  // The operator's own volume is as large as the memory limit, or else as the request.
  if (volume.exists() || container["resources"]["limits"]["memory"].exists()) return {};
  return {container["resources"]["requests"]["memory"], "the memory request"};
}

void CheckObjectStoreFits(const RayNode& node) {
  constexpr std::string_view kFlag = "object-store-memory";
  const std::optional<int64_t> size = node.Number(kFlag);
  // With a directory of its own, the store need not be in memory.
  if (!size || node.flags.contains("plasma-directory")) return;
  const Field limit = node.container()["resources"]["limits"]["memory"];
  const auto [shared, source] = SharedMemoryBound(node);
  if (const auto most = ReadAmount(limit); most && *size >= most->RoundUp()) {
    node.FieldOf(kFlag).Report(
        "an object store of {} does not fit within the container's memory limit of {}; raise the "
        "limit, or set about 30% of it, {}",
        FormatBytes(*size), limit.ScalarText(), most->RoundUp() / 10 * 3);
  } else if (const auto room = ReadAmount(shared); room && *size > room->RoundUp()) {
    node.FieldOf(kFlag).Report(
        "an object store of {} does not fit in /dev/shm, which {} limits to {}, so Ray puts it on "
        "disk or refuses to start; raise that amount",
        FormatBytes(*size), source, shared.ScalarText());
  }
}

}  // namespace

void CheckAmountsFit(const RayNode& node) {
  CheckObjectStoreFits(node);
  const Field limits = node.container()["resources"]["limits"];
  if (const auto most = ReadAmount(limits["memory"]);
      most && node.Number("memory") > most->RoundUp()) {
    node.FieldOf("memory").Report(
        "offers tasks {} of memory, and the container is killed above its limit of {}; lower it, "
        "or raise the limit",
        FormatBytes(*node.Number("memory")), limits["memory"].ScalarText());
  }
  // Offering two or three times more CPUs than there are is a common way to overlap tasks that
  // wait.
  if (const auto most = ReadAmount(limits["cpu"]);
      most && node.Number("num-cpus").value_or(0) / 4 >= most->RoundUp()) {
    node.FieldOf("num-cpus")
        .Report(
            "offers tasks {} CPUs, and the container is throttled above its limit of {}; lower it, "
            "or raise the limit",
            *node.Number("num-cpus"), limits["cpu"].ScalarText());
  }
  Quantity gpus;
  for (const auto& [name, amount] : limits.Fields()) {
    if (IsGpuResource(name)) gpus += ReadAmount(amount).value_or(Quantity());
  }
  // A container with no limit may get its GPUs in another way, such as by a claim.
  if (!gpus.is_zero() && node.Number("num-gpus") > gpus.RoundUp()) {
    node.FieldOf("num-gpus")
        .Report("offers tasks {} GPUs, and the container gets {}; lower it, or raise the limit",
                *node.Number("num-gpus"), gpus.RoundUp());
  }
}

void CheckObjectStore(const RayNode& node) {
  constexpr int64_t kLeastBytes = int64_t{75} << 20U;
  if (node.Number("object-store-memory").value_or(kLeastBytes) >= kLeastBytes) return;
  node.FieldOf("object-store-memory")
      .Report("is in bytes, and Ray refuses less than 75 MiB; set {} or more", kLeastBytes);
}

void CheckMemoryUnit(const RayNode& node) {
  const int64_t bytes = node.Number("memory").value_or(0);
  if (!node.Sets("memory") || bytes <= 0 || bytes >= int64_t{1} << 20U) return;
  node.FieldOf("memory").Report(
      "is in bytes, so Ray has only {} for tasks that ask for memory; write the whole number of "
      "bytes",
      FormatBytes(bytes));
}

void CheckParamQuoting(const RayNode& node) {
  if (node.keeps_own_command) return;
  // The command has the flags in the order of their names.
  const std::string last_flag = RayStartParams(node.cluster, node.spec).rbegin()->first;
  for (const Field& param : node.group["rayStartParams"].Children()) {
    if (param.Text().find_first_of("$`") != std::string::npos) continue;
    const ShellScript script = ShellScript::Parse("=" + param.Text());
    const ShellCommand& first = script.commands.front();
    const bool ends_line = first.terminator == "\n" || script.ends_in_comment;
    if (ends_line && param.step() != last_flag) {
      param.Report(
          "ends the line of `ray start`, so --{} and any flags between are lost; {}", last_flag,
          script.ends_in_comment ? "remove the comment" : "start the YAML block with `|-` or `>-`");
    } else if (first.redirects || (!ends_line && !first.terminator.empty())) {
      param.Report(
          "has an unquoted {}, which is for the shell and never reaches Ray; put the whole value "
          "in single quotes, inside the YAML quotes",
          first.redirects ? "`<` or `>`" : Format("`{}`", first.terminator));
    }
  }
}

}  // namespace heliostat::lint
