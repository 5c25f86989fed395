#include "history/output_copier.h"

#include <fcntl.h>

#include <algorithm>

#include "base/cleanup.h"
#include "base/encoding.h"
#include "base/json/text.h"
#include "base/log.h"

namespace heliostat {
namespace {

constexpr int64_t kOutputPieceBytes = int64_t{1} << 20U;
constexpr Duration kShortestPause = 2s;
// Each pause is at least this many times as long as the copy before it.
constexpr int kPauseFactor = 10;
constexpr int kMostLastCopies = 3;
constexpr Duration kNodePollTimeout = 15s;

// With `changed_ns`, the node refuses if the file is no longer that version.
Async<std::string> ReadFromNode(NodeLink& link, const std::string& path, int64_t offset,
                                int64_t bytes, std::optional<int64_t> changed_ns) {
  return link.Ask({{"read", PercentEncode(path)},
                   {"offset", offset},
                   {"bytes", std::min(bytes, kOutputPieceBytes)},
                   {"changedNs", changed_ns ? Json(*changed_ns) : Json()}});
}

// Makes a failure permanent, since kUnavailable and kConflict blame the node and cause a retry.
template <typename T>
Result<T> AsPermanent(Result<T> result) {
  if (!result) result.error().code = Code::kInternal;
  return result;
}

}  // namespace

OutputCopier::OutputCopier(EventLoop& loop, OutputStore& store, AttemptId attempt)
    : loop_(loop), store_(store), attempt_(std::move(attempt)), changed_(loop) {
  // If the disk is full, each file stays on its node, and is reported as not kept.
  std::ignore = store_.Open(attempt_);
}

OutputCopier::OutputCopier(EventLoop& loop, OutputStore& store, AttemptId attempt, Outputs stored)
    : loop_(loop),
      store_(store),
      attempt_(std::move(attempt)),
      all_polled_by_(loop.Now() + kShortestPause),
      has_ended_(store.IsClosed(attempt_)),
      expects_node_(has_ended_),
      is_closed_(has_ended_),
      changed_(loop) {
  for (NodeOutputs& known : stored) {
    const std::string id = known.id;
    Node& node = nodes_.try_emplace(id, loop, std::move(known), kNodePollTimeout).first->second;
    if (!is_closed_ && !node.outputs.is_final) {
      copying_.Spawn(KeepCopying(node));
    } else if (!node.outputs.HasUnkeptFiles()) {
      node.link.Dismiss();
    }
  }
}

NodeLink* OutputCopier::LinkTo(const std::string& id, const std::string& pod) {
  if (!nodes_.contains(id) && !is_closed_) {
    NodeOutputs none{.id = id, .pod = pod, .since = loop_.Now()};
    Node& node = nodes_.try_emplace(id, loop_, std::move(none), kNodePollTimeout).first->second;
    Save(node);
    copying_.Spawn(KeepCopying(node));
  }
  const auto found = nodes_.find(id);
  return found == nodes_.end() || found->second.link.is_dismissed() ? nullptr : &found->second.link;
}

void OutputCopier::End(bool driver_started) {
  if (std::exchange(has_ended_, true)) return;
  expects_node_ = driver_started;
  changed_.Notify();
  closing_.Spawn(Close());
}

Task<> OutputCopier::Close() {
  if (loop_.Now() < all_polled_by_) co_await loop_.Sleep(all_polled_by_ - loop_.Now());
  while (!copying_.empty()) co_await changed_.Wait();
  is_closed_ = true;
  wrote_nothing() ? store_.Remove(attempt_) : store_.Close(attempt_);
  changed_.Notify();
}

Task<> OutputCopier::AwaitLastCopy() {
  while (has_ended_ && !is_closed_) co_await changed_.Wait();
}

bool OutputCopier::wrote_nothing() const {
  const auto is_empty = [](const auto& entry) {
    return entry.second.outputs.is_final && entry.second.outputs.files.empty();
  };
  return is_closed_ && (nodes_.empty() ? !expects_node_ : std::ranges::all_of(nodes_, is_empty));
}

void OutputCopier::DismissNodes() {
  for (auto& [id, node] : nodes_) node.link.Dismiss();
}

Outputs OutputCopier::outputs() const {
  Outputs all;
  for (const auto& [id, node] : nodes_) all.push_back(node.outputs);
  std::ranges::sort(all, {}, &NodeOutputs::since);
  return all;
}

Task<> OutputCopier::KeepCopying(Node& node) {
  for (Time next = loop_.Now() + kShortestPause; !has_ended_;) {
    if (co_await changed_.Wait(std::max<Duration>(next - loop_.Now(), 0ms))) continue;
    const Time began = loop_.Now();
    const Result<bool> copied = co_await CopyChanges(node, /*is_last=*/false);
    const Duration pause = copied ? kPauseFactor * (loop_.Now() - began) : 0ms;
    next = loop_.Now() + std::max(pause, kShortestPause);
  }
  for (int tries = 1; tries <= kMostLastCopies; ++tries) {
    const Result<bool> is_whole = co_await CopyChanges(node, /*is_last=*/true);
    node.outputs.is_final = is_whole.has_value();
    if (is_whole.value_or(true)) break;
  }
  Save(node);
  if (!node.outputs.HasUnkeptFiles()) node.link.Dismiss();
  changed_.Notify();
}

Async<bool> OutputCopier::CopyChanges(Node& node, bool is_last) {
  CO_TRY_ASSIGN(const std::string text, co_await node.link.Ask({{"list", true}}));
  CO_TRY_ASSIGN(const Json answer, ParseJson(text));
  const NodeOutputs listed = NodeOutputs::FromJson(answer);
  const NodeOutputs before = node.outputs;
  const Cleanup save_changes([&] {
    if (node.outputs != before) Save(node);
  });
  node.outputs.folder = listed.folder;
  node.outputs.has_more = listed.has_more;
  for (const auto& [path, file] : before.files) {
    if (!listed.files.contains(path)) Discard(node, path);
  }

  // The smallest go first, so that one huge file does not take the room of many.
  std::multimap<int64_t, std::string> by_size;
  for (const auto& [path, file] : listed.files) {
    const OutputFile& known = node.outputs.files.try_emplace(path).first->second;
    if (!known.is_kept) node.outputs.files[path] = {file.bytes, file.changed_ns, file.mode};
    if (!known.is_kept || known.changed_ns != file.changed_ns || known.bytes != file.bytes)
      by_size.emplace(file.bytes, path);
  }
  bool is_whole = true;
  for (const auto& [bytes, path] : by_size) {
    const OutputFile& file = listed.files.at(path);
    const Result<> copied = co_await CopyFile(node, path, file, is_last);
    if (FailedWith(copied, Code::kUnavailable)) CO_TRY(copied);
    is_whole = is_whole && !FailedWith(copied, Code::kConflict);
    // While the driver runs, an older copy is better than none, but it must not pass for the last.
    if (!copied && is_last) Discard(node, path);
    if (copied || is_last) (node.outputs.files[path] = file).is_kept = copied.has_value();
  }
  co_return is_whole;
}

Async<> OutputCopier::CopyFile(Node& node, const std::string& path, const OutputFile& file,
                               bool is_last) {
  const OutputFile& old = node.outputs.files.at(path);
  int64_t growth = file.bytes - (old.is_kept ? old.bytes : 0);
  if (!store_.HasRoomFor(attempt_, growth))
    co_return Fail(Code::kInternal, "history has no room for the file");
  store_.Charge(attempt_, growth);
  const Path place = store_.FileOf(attempt_, node.outputs.id, path);
  const Path draft = place.parent_path() / "draft";
  const Cleanup undo_unless_done([&] {
    store_.Charge(attempt_, -growth);
    std::ignore = RemoveTree(draft);
  });
  CO_TRY_ASSIGN(const Fd copy, AsPermanent(OpenFile(draft, O_WRONLY | O_CREAT | O_TRUNC)));
  // In the last copy, a file that a leftover process still appends to is taken as it was listed.
  const std::optional<int64_t> version = is_last ? std::nullopt : std::optional(file.changed_ns);
  for (int64_t offset = 0; offset < file.bytes;) {
    CO_TRY_ASSIGN(const std::string piece,
                  co_await ReadFromNode(node.link, path, offset, file.bytes - offset, version));
    if (piece.empty() || std::ssize(piece) > file.bytes - offset)
      co_return Fail(Code::kConflict, "the file has changed");
    CO_TRY(AsPermanent(WriteAll(copy.get(), piece)));
    offset += std::ssize(piece);
  }
  if (rename(draft.c_str(), place.c_str()) != 0)
    co_return AsPermanent(Result<>(FailFromErrno("replace", place.native())));
  growth = 0;
  co_return {};
}

void OutputCopier::Discard(Node& node, const std::string& path) {
  const auto removed = node.outputs.files.extract(path);
  if (!removed.mapped().is_kept) return;
  store_.Charge(attempt_, -removed.mapped().bytes);
  std::ignore = RemoveTree(store_.FileOf(attempt_, node.outputs.id, path));
}

void OutputCopier::Save(const Node& node) {
  if (const Result<> saved = store_.Save(attempt_, node.outputs); !saved)
    LogWarning("the outputs of pod {} are not stored: {}", node.outputs.pod, saved.error().message);
}

Async<std::string> OutputCopier::Read(std::string node_id, std::string path, int64_t offset) {
  const auto node = nodes_.find(node_id);
  if (node == nodes_.end() || !node->second.outputs.files.contains(path))
    co_return Fail(Code::kInvalid, "the attempt has no such output");
  if (node->second.outputs.files.at(path).is_kept)
    co_return AsPermanent(
        ReadFileAt(store_.FileOf(attempt_, node_id, path), offset, kOutputPieceBytes));
  Result<std::string> piece =
      co_await ReadFromNode(node->second.link, path, offset, kOutputPieceBytes, std::nullopt);
  co_return AsPermanent(Within("history did not keep this file", std::move(piece)));
}

}  // namespace heliostat
