#include "code/packer.h"

#include <fcntl.h>

#include <algorithm>
#include <set>
#include <span>
#include <unordered_map>

#include "base/deflate.h"
#include "base/encoding.h"
#include "base/time.h"
#include "code/binary.h"
#include "code/parallel.h"
#include "code/progress_bar.h"
#include "code/zip.h"

namespace heliostat {
namespace {

// Uploads to Ray are fastest at a few MiB each. Ray adds each pack to PYTHONPATH, which is limited.
constexpr int64_t kPackBytes = int64_t{8} << 20U;
constexpr int64_t kMaxFullPacks = 512;
// Each edit adds a small pack. Above this count, the smallest packs are merged and sent again.
constexpr size_t kMaxSmallPacks = 24;
constexpr Duration kRenewInterval = 2min;

struct Chunk {
  std::string_view hash;
  int64_t size = 0;
  const TreeEntry* entry = nullptr;  // Null for a piece of the listing.
  int64_t index = 0;                 // The chunk's index in its file, or in the listing.
  bool is_placed = false;
};

// The cached description of a pack that was uploaded earlier.
struct Pack {
  static Pack Read(std::string_view record) {
    Pack pack{.name = std::string(TakeText(record))};
    pack.is_listing = TakeValue<uint8_t>(record) != 0;
    pack.bytes = TakeValue<int64_t>(record);
    pack.hashes = TakeText(record);
    return pack;
  }

  std::string Record() const {
    std::string content;
    AppendText(content, name);
    AppendValue(content, static_cast<uint8_t>(is_listing));
    AppendValue(content, bytes);
    AppendText(content, hashes);
    return CacheRecord(content);
  }

  std::string name;
  bool is_listing = false;
  int64_t bytes = 0;
  std::string hashes;
};

// The distinct chunks of either a snapshot's listing or its files, in order.
class Chunks {
 public:
  Chunks(const Snapshot& snapshot, bool of_listing) : snapshot_(snapshot) {
    if (of_listing) {
      for (const std::string& piece : snapshot.listing) listing_hashes_.push_back(Sha256(piece));
      for (size_t index = 0; index < listing_hashes_.size(); ++index)
        Add({listing_hashes_[index], std::ssize(snapshot.listing[index]), nullptr,
             static_cast<int64_t>(index)});
      return;
    }
    for (const TreeEntry& entry : snapshot.tree.entries) {
      for (int64_t index = 0; index * kChunkBytes < entry.stamp.size; ++index) {
        Add({std::string_view(entry.hashes)
                 .substr(static_cast<size_t>(index) * kHashBytes, kHashBytes),
             std::min(kChunkBytes, entry.stamp.size - (index * kChunkBytes)), &entry, index});
      }
    }
  }

  // Marks the pack's chunks as placed, unless less than a quarter of the pack is still needed.
  bool Reuse(const Pack& pack) {
    std::vector<Chunk*> wanted;
    int64_t bytes = 0;
    for (size_t at = 0; at < pack.hashes.size(); at += kHashBytes) {
      const auto found = by_hash_.find(std::string_view(pack.hashes).substr(at, kHashBytes));
      if (found == by_hash_.end() || all_[found->second].is_placed) continue;
      bytes += wanted.emplace_back(&all_[found->second])->size;
    }
    if (wanted.empty() || bytes < pack.bytes / 4) return false;
    for (Chunk* chunk : wanted) chunk->is_placed = true;
    return true;
  }

  void Reset() {
    for (Chunk& chunk : all_) chunk.is_placed = false;
  }

  std::vector<Chunk> Unplaced() const {
    std::vector<Chunk> rest;
    std::ranges::copy_if(all_, std::back_inserter(rest),
                         [](const Chunk& chunk) { return !chunk.is_placed; });
    return rest;
  }

  // Encodes each chunk as its hash, its size and its bytes, deflated if that makes them smaller.
  Result<std::string> Encode(std::span<const Chunk> chunks) const {
    Strings encoded(chunks.size());
    TRY(InParallel(chunks.size(), [&](size_t number) -> Result<> {
      const Chunk& chunk = chunks[number];
      TRY_ASSIGN(const std::string bytes,
                 chunk.entry == nullptr ? snapshot_.listing[static_cast<size_t>(chunk.index)]
                                        : snapshot_.tree.ReadChunk(*chunk.entry, chunk.index));
      if (Sha256(bytes) != chunk.hash) {
        if (!snapshot_.cache.empty())
          std::ignore = RemoveTree(snapshot_.cache.native() + ".stamps");
        return FailChanging(snapshot_.tree.SourceOf(*chunk.entry));
      }
      const std::string deflated = Deflate(bytes);
      encoded[number] = chunk.hash;
      AppendValue(encoded[number], static_cast<uint32_t>(bytes.size()));
      AppendText(encoded[number], deflated.empty() ? bytes : deflated);
      return {};
    }));
    return Join(encoded, "");
  }

 private:
  void Add(const Chunk& chunk) {
    if (by_hash_.emplace(chunk.hash, all_.size()).second) all_.push_back(chunk);
  }

  const Snapshot& snapshot_;
  Strings listing_hashes_;
  std::vector<Chunk> all_;
  std::unordered_map<std::string_view, size_t> by_hash_;
};

class Packer {
 public:
  Packer(const Snapshot& snapshot, BlobStore& blobs)
      : snapshot_(snapshot),
        blobs_(blobs),
        pack_bytes_(std::max(kPackBytes, snapshot.tree.CountBytes() / kMaxFullPacks)) {
    if (!snapshot.cache.empty()) cache_file_ = snapshot.cache.native() + ".packs";
    for (const std::string& record : ReadCache(cache_file_)) known_.push_back(Pack::Read(record));
    std::ranges::reverse(known_);
    Rewrite(known_);  // Drops any damaged record, which would hide those appended later.
  }

  Async<Packed> Run() {
    Packed packed;
    CO_TRY_ASSIGN(packed.content_packs, co_await Send(/*of_listing=*/false));
    CO_TRY_ASSIGN(packed.listing_packs, co_await Send(/*of_listing=*/true));
    packed.sent_bytes = sent_bytes_;
    // Remember some unused packs too. They may be needed after an undo, or for another store.
    std::vector<Pack> kept = used_;
    for (const Pack& pack : known_) {
      if (kept.size() < (2 * used_.size()) + 8 &&
          std::ranges::count(kept, pack.name, &Pack::name) == 0)
        kept.push_back(pack);
    }
    if (sent_bytes_ > 0) Rewrite(kept);
    co_return packed;
  }

 private:
  Async<Strings> Send(bool of_listing) {
    Chunks chunks(snapshot_, of_listing);
    const size_t first = used_.size();
    CO_TRY(co_await ReuseKnown(chunks, of_listing));

    const std::vector<Chunk> unplaced = chunks.Unplaced();
    int64_t total = 0;
    for (const Chunk& chunk : unplaced) total += chunk.size;
    ProgressBar bar("sending", total);
    int64_t done = 0;
    for (std::span<const Chunk> rest = unplaced; !rest.empty();) {
      Pack pack{.is_listing = of_listing};
      size_t count = 0;
      for (; count < rest.size() && pack.bytes < pack_bytes_; ++count) {
        pack.bytes += rest[count].size;
        pack.hashes += rest[count].hash;
      }
      std::vector<ZipMember> members(1, {.name = "heliostat.pack", .compress = false});
      CO_TRY_ASSIGN(members[0].content,
                    chunks.Encode(std::exchange(rest, rest.subspan(count)).first(count)));
      CO_TRY_ASSIGN(std::string bytes, Zip(std::exchange(members, {})));
      done += pack.bytes;
      CO_TRY(co_await Upload(std::move(pack), std::move(bytes)));
      bar.Show(done);
    }
    co_return NamesOf(std::span(used_).subspan(first));
  }

  // Chooses known packs to reuse, and repeats the choice without those that the store lacks.
  Async<> ReuseKnown(Chunks& chunks, bool of_listing) {
    std::set<std::string> rejected;
    std::set<std::string> confirmed;
    while (true) {
      chunks.Reset();
      std::vector<Pack> chosen;
      for (const Pack& pack : known_) {
        if (pack.is_listing == of_listing && !rejected.contains(pack.name) && chunks.Reuse(pack))
          chosen.push_back(pack);
      }
      Strings unknown = NamesOf(chosen);
      std::erase_if(unknown,
                    [&](const std::string& name) { return !confirmed.insert(name).second; });
      CO_TRY_ASSIGN(Strings unwanted, co_await blobs_.Missing(std::move(unknown)));
      if (unwanted.empty()) unwanted = SmallPacksToMerge(chosen);
      if (unwanted.empty()) {
        std::ranges::move(chosen, std::back_inserter(used_));
        co_return {};
      }
      rejected.insert(unwanted.begin(), unwanted.end());
    }
  }

  static Strings SmallPacksToMerge(std::vector<Pack> packs) {
    std::erase_if(packs, [](const Pack& pack) { return pack.bytes > kPackBytes / 8; });
    if (packs.size() <= kMaxSmallPacks) return {};
    std::ranges::sort(packs, {}, &Pack::bytes);
    return NamesOf(std::span(packs).first(kMaxSmallPacks / 2));
  }

  // Packs are deterministic, so an interrupted upload resumes even without the cache file.
  Async<> Upload(Pack pack, std::string bytes) {
    pack.name = Hex(Sha256(bytes));
    Strings names = {pack.name};
    if (WallClock() > renewed_ + kRenewInterval) {
      renewed_ = WallClock();
      std::ranges::move(NamesOf(used_), std::back_inserter(names));
    }
    CO_TRY_ASSIGN(const Strings missing, co_await blobs_.Missing(std::move(names)));
    if (std::ranges::count(missing, pack.name) > 0) {
      sent_bytes_ += std::ssize(bytes);
      CO_TRY(co_await blobs_.Put(pack.name, std::move(bytes)));
    }
    if (const Result<Fd> ledger = OpenFile(cache_file_, O_WRONLY | O_APPEND))
      std::ignore = WriteAll(ledger->get(), pack.Record());
    used_.push_back(std::move(pack));
    co_return {};
  }

  // Rewrites the cache file. `packs` has the most useful pack first, and the file has it last.
  void Rewrite(const std::vector<Pack>& packs) const {
    std::string records;
    for (auto pack = packs.rbegin(); pack != packs.rend(); ++pack) records += pack->Record();
    if (cache_file_.empty() || ReadFile(cache_file_).value_or("?") == records) return;
    if (MakeDirectories(cache_file_.parent_path())) std::ignore = ReplaceFile(cache_file_, records);
  }

  static Strings NamesOf(std::span<const Pack> packs) {
    Strings names;
    for (const Pack& pack : packs) names.push_back(pack.name);
    return names;
  }

  const Snapshot& snapshot_;
  BlobStore& blobs_;
  int64_t pack_bytes_;
  Path cache_file_;
  std::vector<Pack> known_;
  std::vector<Pack> used_;
  int64_t sent_bytes_ = 0;
  Time renewed_ = WallClock();
};

}  // namespace

Async<Packed> SendPacks(const Snapshot& snapshot, BlobStore& blobs) {
  co_return co_await Packer(snapshot, blobs).Run();
}

Result<std::string> PackWhole(const Snapshot& snapshot) {
  std::string member;
  for (const bool of_listing : {true, false}) {
    const Chunks chunks(snapshot, of_listing);
    TRY_ASSIGN(const std::string encoded, chunks.Encode(chunks.Unplaced()));
    member += encoded;
  }
  return member;
}

}  // namespace heliostat
