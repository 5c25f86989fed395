#include "history/outputs.h"

#include <algorithm>

#include "base/encoding.h"
#include "base/format.h"
#include "base/quantity.h"

namespace heliostat {

NodeOutputs NodeOutputs::FromJson(JsonView stored) {
  const auto decode = [](JsonView text) { return PercentDecode(text.Text()).value_or(""); };
  NodeOutputs node{.id = stored["id"].Text(),
                   .pod = stored["pod"].Text(),
                   .folder = stored["folder"].Text(),
                   .since = Time(Duration(stored["sinceMs"].Int().value_or(0))),
                   .is_final = stored["final"].IsTrue(),
                   .has_more = stored["more"].IsTrue()};
  for (const JsonView file : stored["files"].Items()) {
    node.files[decode(file["path"])] = {
        .bytes = std::clamp<int64_t>(file["bytes"].Int().value_or(0), 0, int64_t{1} << 45U),
        .changed_ns = file["changedNs"].Int().value_or(0),
        .mode = file["mode"].Int().value_or(0),
        .link = decode(file["link"]),
        .is_kept = file["kept"].IsTrue()};
  }
  return node;
}

Json NodeOutputs::ToJson() const {
  JsonArray list;
  for (const auto& [path, file] : files) {
    list.push_back(JsonObject{{"path", PercentEncode(path)},
                              {"bytes", file.bytes},
                              {"changedNs", file.changed_ns},
                              {"mode", file.mode},
                              {"link", PercentEncode(file.link)},
                              {"kept", file.is_kept}});
  }
  return JsonObject{{"version", 1},      {"id", id},
                    {"pod", pod},        {"folder", folder},
                    {"final", is_final}, {"sinceMs", since.time_since_epoch().count()},
                    {"more", has_more},  {"files", std::move(list)}};
}

int64_t NodeOutputs::KeptBytes() const {
  int64_t total = 0;
  for (const auto& [path, file] : files) total += file.is_kept ? file.bytes : 0;
  return total;
}

bool NodeOutputs::HasUnkeptFiles() const {
  return has_more ||
         std::ranges::any_of(files, [](const auto& entry) { return !entry.second.is_kept; });
}

std::string DescribeUnkeptFiles(const Outputs& outputs) {
  constexpr size_t kMostNamed = 3;
  Strings names;
  int64_t others = 0;
  const auto add = [&](std::string name) {
    if (names.size() == kMostNamed) {
      ++others;
    } else {
      names.push_back(std::move(name));
    }
  };
  for (const NodeOutputs& node : outputs) {
    if (!node.is_final) continue;
    if (node.has_more) {
      add(Format("all but {} of {} in pod {}", Count(std::ssize(node.files), "file"), node.folder,
                 node.pod));
    }
    for (const auto& [path, file] : node.files) {
      if (!file.is_kept)
        add(Format("{} ({}) in pod {}", ToValidUtf8(path), FormatBytes(file.bytes), node.pod));
    }
  }
  return Join(names, ", ") + (others > 0 ? " and " + Count(others, "more file") : "");
}

}  // namespace heliostat
