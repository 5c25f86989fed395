#include "code/stored_tree.h"

#include <fcntl.h>
#include <unistd.h>

#include <set>

#include "base/deflate.h"
#include "base/encoding.h"
#include "base/json/text.h"
#include "code/binary.h"

namespace heliostat {
namespace {

constexpr size_t kMostUnzippedBytes = size_t{1} << 30U;
constexpr std::string_view kOwnFolder = ".heliostat/";

using ChunkVisitor = std::function<Result<>(const std::string& hash, std::string bytes)>;

// Passes the chunks of a pack whose hashes are wanted to `visit`. docs/internals/formats.md gives
// the format.
Result<> VisitChunks(std::string_view pack,
                     const std::function<bool(const std::string&)>& is_wanted,
                     const ChunkVisitor& visit) {
  while (!pack.empty()) {
    const std::string hash(pack.substr(0, kHashBytes));
    pack.remove_prefix(hash.size());
    const auto size = TakeValue<uint32_t>(pack);
    const std::string_view stored = TakeText(pack);
    if (!is_wanted(hash)) continue;
    const Failure damaged = Fail(Code::kInvalid, "chunk {} of the code is damaged", Hex(hash));
    if (size > kChunkBytes) return damaged;
    Result<std::string> bytes = stored.size() == size ? std::string(stored) : Inflate(stored, size);
    if (!bytes || Sha256(*bytes) != hash) return damaged;
    TRY(visit(hash, *std::move(bytes)));
  }
  return {};
}

std::string FromHex(std::string_view digits) {
  std::string bytes;
  for (size_t at = 0; at < digits.size(); at += 2)
    bytes += static_cast<char>(ParseInt(digits.substr(at, 2), 16).value_or(0));
  return bytes;
}

bool StaysInside(const std::string& path) {
  return !path.empty() && std::ranges::none_of(Split(path, '/'), [](const std::string& step) {
    return step.empty() || step == "." || step == "..";
  });
}

Result<> WriteAt(const Path& file, int64_t offset, std::string_view bytes) {
  TRY_ASSIGN(const Fd fd, OpenFile(file, O_WRONLY));
  if (lseek(fd.get(), offset, SEEK_SET) < 0) return FailFromErrno("write", file.native());
  return Within(file.native(), WriteAll(fd.get(), bytes));
}

// The caller makes links last, so only a link can lie below another. Such a link is refused.
Result<> MakeStoredLink(const TreeEntry& entry, const Path& folder) {
  const Path place = folder / entry.path;
  std::error_code error;
  if (!IsWithin(weakly_canonical(place.parent_path(), error), weakly_canonical(folder, error)))
    return Fail(Code::kInvalid, "the link {:?} points outside the destination folder", entry.path);
  TRY(MakeDirectories(place.parent_path(), 0777));
  if (symlink(entry.target.c_str(), place.c_str()) != 0)
    return FailFromErrno("make the link", place.native());
  return {};
}

}  // namespace

Async<StoredTree> StoredTree::Open(BlobReader read, std::string shipment, size_t most_bytes) {
  CO_TRY_ASSIGN(const std::string text, co_await read(std::move(shipment)));
  CO_TRY_ASSIGN(const Shipment parsed, Shipment::Parse(text));
  StoredTree tree;
  tree.read_ = std::move(read);
  tree.most_bytes_ = most_bytes;
  const bool has_working_dir = std::ranges::any_of(parsed.packages, &Package::is_working_dir);
  for (const Package& package : parsed.packages)
    CO_TRY(co_await tree.AddPackage(
        package, has_working_dir && !package.is_working_dir ? "py_modules/" : ""));
  co_return tree;
}

Async<> StoredTree::AddPackage(Package package, std::string prefix) {
  CO_TRY_ASSIGN(std::string bytes, co_await read_(package.blob));
  if (!package.wheel.empty()) co_return AddMember({package.wheel, std::move(bytes)}, prefix);
  CO_TRY_ASSIGN(std::vector<ZipMember> members,
                Unzip(std::move(bytes), std::min(kMostUnzippedBytes, most_bytes_)));

  // Our sitecustomize.py comes with our other files, and has moved the user's own to their folder.
  const bool has_hook = std::ranges::any_of(
      members, [](const ZipMember& each) { return each.name.starts_with(kOwnFolder); });
  Json ticket;
  for (ZipMember& member : members) {
    if (member.name == ".heliostat/ticket.json")
      ticket = ParseJson(member.content).value_or(Json());
    if (member.name == ".heliostat/heliostat.pack") CO_TRY(AddChunks(member.content));
    if (package.is_stub || (has_hook && member.name == "sitecustomize.py")) continue;
    if (member.name == ".heliostat/sitecustomize.py") member.name.erase(0, kOwnFolder.size());
    if (!member.name.starts_with(kOwnFolder)) CO_TRY(AddMember(member, prefix));
  }
  if (package.is_stub) CO_TRY(co_await AddListing(std::move(ticket), std::move(prefix)));
  co_return {};
}

Async<> StoredTree::AddListing(Json ticket, std::string prefix) {
  for (const std::string& name : JsonView(ticket)["listing"].TextItems()) {
    CO_TRY_ASSIGN(const std::string pack, co_await ReadPack(name));
    CO_TRY(AddChunks(pack));
  }
  std::ranges::move(JsonView(ticket)["content"].TextItems(), std::back_inserter(content_packs_));

  const Failure lacking = Fail(Code::kInvalid, "a piece of the code's listing is missing");
  const std::string root = Lookup(chunks_, FromHex(JsonView(ticket)["digest"].Text()));
  if (root.empty()) co_return lacking;
  for (const std::string& piece : Words(Cut(root, "\n").after)) {
    const Strings fields = Split(Lookup(chunks_, FromHex(piece)), '\0');
    if (fields.empty()) co_return lacking;
    for (size_t at = 0; at + 4 < fields.size(); at += 4) {
      TreeEntry entry{.path = prefix + fields[at + 1],
                      .type = static_cast<TreeEntry::Type>(fields[at][0]),
                      .hashes = FromHex(fields[at + 3])};
      if (entry.type == TreeEntry::Type::kLink) entry.target = fields[at + 2];
      if (entry.has_content()) entry.stamp.size = ParseInt(fields[at + 2]).value_or(0);
      CO_TRY(Add(std::move(entry)));
    }
  }
  co_return {};
}

Result<> StoredTree::AddMember(const ZipMember& member, const std::string& prefix) {
  TreeEntry entry{
      .path = prefix + member.name,
      .type = (member.mode & S_IXUSR) != 0 ? TreeEntry::Type::kExecutable : TreeEntry::Type::kFile,
      .stamp = {.size = std::ssize(member.content)}};
  if (entry.path.ends_with('/')) {
    entry.path.pop_back();
    entry.type = TreeEntry::Type::kFolder;
  }
  for (size_t at = 0; at < member.content.size(); at += kChunkBytes) {
    std::string chunk = member.content.substr(at, kChunkBytes);
    const std::string hash = Sha256(chunk);
    entry.hashes += hash;
    TRY(AddChunk(hash, std::move(chunk)));
  }
  return Add(std::move(entry));
}

Result<> StoredTree::AddChunks(std::string_view pack) {
  return VisitChunks(
      pack, [](const std::string&) { return true; }, std::bind_front(&StoredTree::AddChunk, this));
}

Result<> StoredTree::AddChunk(const std::string& hash, std::string bytes) {
  if ((chunk_bytes_ += bytes.size()) > most_bytes_)
    return Fail(Code::kInvalid, "the code takes over {} MiB of memory", most_bytes_ >> 20U);
  chunks_[hash] = std::move(bytes);
  return {};
}

Result<> StoredTree::Add(TreeEntry entry) {
  if (!StaysInside(entry.path))
    return Fail(Code::kInvalid, "the path {:?} points outside the destination folder", entry.path);
  const std::string path = entry.path;
  entries_.insert_or_assign(path, std::move(entry));
  return {};
}

Async<std::string> StoredTree::ReadPack(std::string name) const {
  CO_TRY_ASSIGN(std::string zip, co_await read_(name));
  CO_TRY_ASSIGN(std::vector<ZipMember> members,
                Unzip(std::move(zip), std::min(kMostUnzippedBytes, most_bytes_)));
  if (members.size() != 1)
    co_return Fail(Code::kInvalid, "blob {} is not a valid archive of shipped code", name);
  co_return std::move(members.front().content);
}

Async<> StoredTree::Restore(Strings paths, Path folder) const {
  std::map<std::string, std::vector<std::pair<Path, int64_t>>> places;  // By the chunk's hash.
  for (const std::string& path : paths) {
    const TreeEntry& entry = entries_.at(path);
    const Path place = folder / path;
    if (entry.type == TreeEntry::Type::kLink) continue;
    CO_TRY(MakeDirectories(entry.has_content() ? place.parent_path() : place, 0777));
    if (!entry.has_content()) continue;
    CO_TRY(OpenFile(place, O_WRONLY | O_CREAT | O_EXCL,
                    entry.type == TreeEntry::Type::kExecutable ? 0777 : 0666));
    for (size_t at = 0; at < entry.hashes.size(); at += kHashBytes)
      places[entry.hashes.substr(at, kHashBytes)].emplace_back(place,
                                                               at / kHashBytes * kChunkBytes);
  }

  const auto is_wanted = [&](const std::string& hash) { return places.contains(hash); };
  const auto write = [&](const std::string& hash, const std::string& bytes) -> Result<> {
    for (const auto& [place, offset] : places.at(hash)) TRY(WriteAt(place, offset, bytes));
    places.erase(hash);
    return {};
  };
  for (const auto& [hash, bytes] : chunks_) {
    if (is_wanted(hash)) CO_TRY(write(hash, bytes));
  }
  for (const std::string& name : content_packs_) {
    if (places.empty()) break;
    CO_TRY_ASSIGN(const std::string pack, co_await ReadPack(name));
    CO_TRY(VisitChunks(pack, is_wanted, write));
  }
  if (!places.empty())
    co_return Fail(Code::kInvalid, "the stored code is missing part of {}",
                   places.begin()->second.front().first.native());

  for (const std::string& path : paths) {
    if (entries_.at(path).type == TreeEntry::Type::kLink)
      CO_TRY(MakeStoredLink(entries_.at(path), folder));
  }
  co_return {};
}

}  // namespace heliostat
