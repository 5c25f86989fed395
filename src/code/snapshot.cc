#include "code/snapshot.h"

#include <atomic>
#include <cstring>
#include <thread>

#include "base/encoding.h"
#include "code/binary.h"
#include "code/parallel.h"
#include "code/progress_bar.h"

namespace heliostat {
namespace {

constexpr int kMaxSnapshotTries = 4;

// Whether the stamp is safe to cache. An edit within one tick of the file system's clock keeps it.
bool HasSettled(const Stamp& stamp, Time now) {
  const Duration tick = stamp.changed_ns % 1'000'000'000 == 0 ? Duration(2s) : 20ms;
  return std::chrono::nanoseconds(stamp.changed_ns) + tick < now.time_since_epoch();
}

void LoadCachedHashes(const Path& cache, Tree& tree) {
  auto entry = tree.entries.begin();
  for (const std::string& record : ReadCache(cache)) {
    for (std::string_view rest = record; !rest.empty();) {
      const std::string_view path = TakeText(rest);
      const auto stamp = TakeValue<Stamp>(rest);
      const std::string_view hashes = TakeText(rest);
      while (entry != tree.entries.end() && entry->path < path) ++entry;
      if (entry != tree.entries.end() && entry->path == path && entry->stamp == stamp)
        entry->hashes = hashes;
    }
  }
}

void SaveCachedHashes(const Path& cache, const Tree& tree, Time read_from) {
  std::string content;
  for (const TreeEntry& entry : tree.entries) {
    if (entry.hashes.empty() || !HasSettled(entry.stamp, read_from)) continue;
    AppendText(content, entry.path);
    AppendValue(content, entry.stamp);
    AppendText(content, entry.hashes);
  }
  if (MakeDirectories(cache.parent_path())) std::ignore = ReplaceFile(cache, CacheRecord(content));
}

// Returns whether any file had to be read.
Result<bool> HashUncachedFiles(Tree& tree) {
  std::vector<std::pair<TreeEntry*, int64_t>> chunks;
  int64_t total = 0;
  for (TreeEntry& entry : tree.entries) {
    if (!entry.hashes.empty()) continue;
    total += entry.stamp.size;
    for (int64_t index = 0; index * kChunkBytes < entry.stamp.size; ++index) {
      chunks.emplace_back(&entry, index);
      entry.hashes.append(kHashBytes, '\0');
    }
  }
  ProgressBar bar("hashing", total);
  std::atomic<int64_t> done = 0;
  const auto hash = [&](size_t number) -> Result<> {
    const auto [entry, index] = chunks[number];
    TRY_ASSIGN(const std::string bytes, tree.ReadChunk(*entry, index));
    std::memcpy(entry->hashes.data() + (static_cast<size_t>(index) * kHashBytes),
                Sha256(bytes).data(), kHashBytes);
    done += std::ssize(bytes);
    return {};
  };
  TRY(InParallel(chunks.size(), hash, [&] { bar.Show(done); }));
  return !chunks.empty();
}

// Decides by a hash (FNV-1a) of the path alone, so that edits elsewhere do not move the boundary.
bool EndsPiece(const std::string& path) {
  uint32_t hash = 2'166'136'261U;
  for (const char c : path) hash = (hash ^ static_cast<unsigned char>(c)) * 16'777'619U;
  return (hash >> 8U) % 64 == 0;
}

Strings List(const Tree& tree) {
  constexpr size_t kMaxPieceBytes = size_t{32} << 10U;
  Strings pieces(1);
  for (const TreeEntry& entry : tree.entries) {
    for (const std::string& field :
         {std::string(1, static_cast<char>(entry.type)), entry.path,
          entry.has_content() ? std::to_string(entry.stamp.size) : entry.target,
          Hex(entry.hashes)}) {
      pieces.back() += field;
      pieces.back() += '\0';
    }
    if (EndsPiece(entry.path) || pieces.back().size() > kMaxPieceBytes) pieces.emplace_back();
  }
  if (pieces.back().empty()) pieces.pop_back();
  std::string root = "heliostat-tree 1\n";
  for (const std::string& piece : pieces) root += Hex(Sha256(piece)) + "\n";
  pieces.push_back(std::move(root));
  return pieces;
}

Result<Snapshot> TryOnce(const std::function<Result<Tree>()>& select, const Path& cache_folder) {
  Snapshot snapshot;
  TRY_ASSIGN(snapshot.tree, select());
  std::string place;
  for (const Path& base : snapshot.tree.bases) place += base.native() + '\0';
  if (!cache_folder.empty())
    snapshot.cache = cache_folder / Hex(Sha256(place + snapshot.tree.label)).substr(0, 32);

  const Path stamps = snapshot.cache.native() + ".stamps";
  if (!snapshot.cache.empty()) LoadCachedHashes(stamps, snapshot.tree);
  const Time read_from = WallClock();
  TRY_ASSIGN(const bool hashed_any, HashUncachedFiles(snapshot.tree));
  if (hashed_any && !snapshot.cache.empty()) SaveCachedHashes(stamps, snapshot.tree, read_from);
  snapshot.listing = List(snapshot.tree);
  snapshot.digest = Hex(Sha256(snapshot.listing.back()));
  return snapshot;
}

}  // namespace

Result<Snapshot> Snapshot::Take(const std::function<Result<Tree>()>& select,
                                const Path& cache_folder) {
  for (int tries = 1;; ++tries) {
    Result<Snapshot> snapshot = TryOnce(select, cache_folder);
    if (!FailedWith(snapshot, Code::kConflict) || tries == kMaxSnapshotTries) return snapshot;
    std::this_thread::sleep_for(100ms);
  }
}

}  // namespace heliostat
