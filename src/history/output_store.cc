#include "history/output_store.h"

#include <unistd.h>

#include <algorithm>

#include "base/encoding.h"
#include "base/json/text.h"

namespace heliostat {
namespace {

// Outputs are not removed to free space until the user has had this long to fetch them.
constexpr Duration kMinRetention = 1h;

Json ReadJsonFile(const Path& path) {
  return ParseJson(ReadFile(path).value_or("")).value_or(Json());
}

}  // namespace

std::map<AttemptId, OutputStore::Usage>& OutputStore::usage() {
  if (usage_) return *usage_;
  std::map<AttemptId, Usage>& all = usage_.emplace();
  for (const AttemptId& attempt : AttemptId::AllIn(folder_)) {
    const Json marker = ReadJsonFile(ClosedMarkerOf(attempt));
    Usage& own = all[attempt] = {JsonView(marker)["bytes"].Int().value_or(0),
                                 JsonView(marker)["at"].Timestamp()};
    if (!own.closed) {
      for (const NodeOutputs& node : Load(attempt).value_or(Outputs()))
        own.bytes += node.KeptBytes();
    }
    total_bytes_ += own.bytes;
  }
  return all;
}

Result<> OutputStore::Open(const AttemptId& attempt) {
  if (usage_) usage_->try_emplace(attempt);
  return MakeDirectories(attempt.PathIn(folder_));
}

void OutputStore::Close(const AttemptId& attempt) {
  Usage& own = usage()[attempt];
  own.closed = loop_.Now();
  // If this write fails, the attempt is closed again after a restart.
  std::ignore =
      ReplaceFile(ClosedMarkerOf(attempt),
                  WriteJson(JsonObject{{"at", FormatTime(loop_.Now())}, {"bytes", own.bytes}}));
}

bool OutputStore::IsClosed(const AttemptId& attempt) const {
  return Exists(ClosedMarkerOf(attempt));
}

void OutputStore::Remove(const AttemptId& attempt) {
  const Path folder = attempt.PathIn(folder_);
  std::ignore = RemoveTree(folder);
  rmdir(folder.parent_path().c_str());  // This fails harmlessly if other attempts remain.
  if (!usage_) return;
  if (const auto removed = usage_->extract(attempt)) total_bytes_ -= removed.mapped().bytes;
}

std::optional<Outputs> OutputStore::Load(const AttemptId& attempt) const {
  const Path folder = attempt.PathIn(folder_);
  if (!IsDirectory(folder)) return std::nullopt;
  Outputs outputs;
  for (const Path& node : ListDirectory(folder)) {
    if (const Json index = ReadJsonFile(node / "index.json"); !index.is_null())
      outputs.push_back(NodeOutputs::FromJson(index));
  }
  std::ranges::sort(outputs, {}, &NodeOutputs::since);
  return outputs;
}

Result<> OutputStore::Save(const AttemptId& attempt, const NodeOutputs& node) {
  const Path folder = attempt.PathIn(folder_) / node.id;
  TRY(MakeDirectories(folder));
  return ReplaceFile(folder / "index.json", WriteJson(node.ToJson()));
}

bool OutputStore::HasRoomFor(const AttemptId& attempt, int64_t bytes) {
  return bytes <= 0 ||
         (usage()[attempt].bytes + bytes <= limits_.bytes / 2 && CheckFreeSpace(folder_, bytes) &&
          (total_bytes_ + bytes <= limits_.bytes || MakeRoom(bytes)));
}

void OutputStore::Charge(const AttemptId& attempt, int64_t bytes) {
  usage()[attempt].bytes += bytes;
  total_bytes_ += bytes;
}

Path OutputStore::FileOf(const AttemptId& attempt, const std::string& node,
                         const std::string& path) const {
  return attempt.PathIn(folder_) / node / Hex(Sha256(path));
}

std::vector<AttemptId> OutputStore::OpenAttempts() {
  std::vector<AttemptId> open;
  for (const auto& [attempt, own] : usage()) {
    if (!own.closed) open.push_back(attempt);
  }
  return open;
}

bool OutputStore::MakeRoom(int64_t incoming) {
  const auto has_room = [&] { return total_bytes_ + incoming <= limits_.bytes; };
  std::multimap<Time, AttemptId> by_age;
  for (const auto& [attempt, own] : usage()) {
    if (own.closed) by_age.emplace(*own.closed, attempt);
  }
  for (const auto& [closed, attempt] : by_age) {
    const Duration age = loop_.Now() - closed;
    if (age <= limits_.age && (has_room() || age < kMinRetention)) break;
    Remove(attempt);
  }
  return has_room();
}

}  // namespace heliostat
