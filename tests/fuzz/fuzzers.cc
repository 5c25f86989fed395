// libFuzzer targets for our parsers. FUZZ_TARGET names the one to run, and its folder in seeds/:
//
//   FUZZ_TARGET=yaml build/fuzz/bin/fuzzers NEW_CORPUS_FOLDER tests/fuzz/seeds/yaml

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string_view>

#include "api/core/selector.h"
#include "api/manifest.h"
#include "backends/local/pod_values.h"
#include "base/json/text.h"
#include "base/quantity.h"
#include "base/yaml/reader.h"
#include "base/yaml/writer.h"
#include "net/http/url.h"
#include "plan/lint/lint.h"
#include "plan/pods/container.h"
#include "plan/render.h"
#include "plan/support.h"
#include "store/rest.h"

namespace heliostat {
namespace {

// What `check` and `render` do with a file.
void FuzzManifest(std::string_view text) {
  const Settings settings{.can = {.max_pods = 16}};
  ManifestSet set;
  set.Read("fuzz.yaml", text);
  for (const Finding& finding : set.errors) CHECK(!finding.ToString().empty());
  for (const auto& [kind, object, origin] : set.manifests) {
    for (const Problem& advice : Lint(kind, object)) CHECK(!origin.Describe(advice).empty());
    if (!Refusals(kind, object, settings.can).empty()) continue;
    RenderChildren(kind, object, settings, [](const Json& child) { CHECK(child.is_object()); });
  }
}

void FuzzYaml(std::string_view text) {
  const auto documents = ReadYaml(text);
  if (!documents) return;
  for (const YamlDocument& document : *documents) {
    const auto again = ReadYaml(WriteYaml(document.value));
    CHECK(again.has_value());
    CHECK(WriteJson(again->empty() ? Json() : again->front().value) == WriteJson(document.value));
  }
}

void FuzzJson(std::string_view text) {
  const Result<Json> value = ParseJson(text);
  if (!value) return;
  const std::string written = WriteJson(*value);
  for (const std::string& form : {written, WriteIndentedJson(*value)}) {
    const Result<Json> again = ParseJson(form);
    CHECK(again && WriteJson(*again) == written);
  }
}

void FuzzUnits(std::string_view text) {
  if (const std::optional<Quantity> amount = Quantity::Parse(text)) {
    const std::optional<Quantity> again = Quantity::Parse(amount->Canonical());
    CHECK(again && !(*again < *amount) && !(*amount < *again));
    CHECK((*amount * INT32_MAX).RoundUp() >= amount->RoundUp());
  }
  if (const std::optional<Duration> duration = ParseDuration(text)) {
    const std::optional<Duration> again = ParseDuration(FormatDuration(*duration));
    CHECK(again && *again <= *duration);
  }
  if (const std::optional<Time> time = ParseTime(text)) {
    // An offset can move a time out of the years that have four digits.
    const std::optional<Time> again = ParseTime(FormatTime(*time));
    CHECK(!again || *again == std::chrono::floor<Seconds>(*time));
  }
}

void FuzzAddresses(std::string_view text) {
  if (const Result<Selector> selector = Selector::Parse(text)) {
    Json labelled;
    At(labelled, {"metadata", "labels", "a"}) = "b";
    selector->Matches(Object(std::move(labelled)));
  }
  if (const Result<Url> url = Url::Parse(text)) {
    CHECK(!url->host.empty() && url->port > 0 && url->port <= UINT16_MAX);
    // Either would end the header or the request line that it goes into.
    CHECK((url->Authority() + url->path).find_first_of("\r\n") == std::string::npos);
  }
  if (const Result<RequestTarget> target = RequestTarget::Parse(text))
    RestRoute::Parse(target->segments);
  const auto carried = RequestTarget::Parse(WithQuery("/", {{"q", std::string(text)}}));
  CHECK(carried && Lookup(carried->query, "q") == text);
}

void FuzzVariables(std::string_view text) {
  const StringMap variables = {{"A", "$(B)"}, {"B", ""}};
  const std::string expanded = ExpandVariables(text, variables);
  CHECK(text.contains('$') || expanded == text);
  CHECK(ExpandVariables(EscapeExpansion(text), variables) == text);
}

using Target = void (*)(std::string_view);

Target ChooseTarget() {
  constexpr std::pair<std::string_view, Target> kTargets[] = {
      {"manifest", FuzzManifest}, {"yaml", FuzzYaml},           {"json", FuzzJson},
      {"units", FuzzUnits},       {"addresses", FuzzAddresses}, {"variables", FuzzVariables}};
  const char* wanted = std::getenv("FUZZ_TARGET");
  Strings names;
  for (const auto& [name, target] : kTargets) {
    if (wanted != nullptr && name == wanted) return target;
    names.emplace_back(name);
  }
  std::fputs(Format("set FUZZ_TARGET to one of: {}\n", Join(names, " ")).c_str(), stderr);
  std::_Exit(2);
}

}  // namespace
}  // namespace heliostat

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer fixes this name.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  static const heliostat::Target kTarget = heliostat::ChooseTarget();
  kTarget({reinterpret_cast<const char*>(data), size});
  return 0;
}
