#include "code/code_store.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <map>

#include "base/encoding.h"

namespace heliostat {
namespace {

// How long an unreferenced blob is kept, so that the client has time to upload its shipment.
constexpr Duration kGracePeriod = 1h;

}  // namespace

Path CodeStore::FolderOf(const std::string& ns) const {
  const bool is_plain =
      !ns.empty() &&
      ns.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-") == std::string::npos;
  return folder_ / "v1" / (is_plain ? ns : Hex(Sha256(ns)));
}

Time CodeStore::LastUse(const Path& file) const {
  struct stat status{};
  return stat(file.c_str(), &status) == 0 ? Time(Seconds(status.st_mtime)) : loop_.Now();
}

bool CodeStore::Touch(const Path& file) const {
  const timespec now{.tv_sec = std::chrono::floor<Seconds>(loop_.Now().time_since_epoch()).count()};
  return utimensat(AT_FDCWD, file.c_str(), std::array{now, now}.data(), 0) == 0;
}

bool CodeStore::Has(const Id& blob) const { return IsBlobName(blob.second) && Touch(FileOf(blob)); }

Result<> CodeStore::Put(const Id& blob, std::string_view bytes, bool is_shipment) {
  if (Hex(Sha256(bytes)) != blob.second)
    return Fail(Code::kInvalid, "blob {} was corrupted in transit", blob.second);
  if (is_shipment) {
    TRY_ASSIGN(const Shipment shipment, Shipment::Parse(bytes));
    for (const std::string& name : shipment.Blobs()) {
      if (!Has({blob.first, name}))
        return Fail(Code::kInvalid, "the shipped code is missing blob {}", name);
    }
  }
  TRY(MakeDirectories(MarkerOf(blob).parent_path()));
  TRY(CheckFreeSpace(folder_, std::ssize(bytes)));
  TRY(ReplaceFile(FileOf(blob), bytes, 0400));
  Touch(FileOf(blob));
  if (!is_shipment) return {};
  TRY(WriteFile(MarkerOf(blob), ""));
  Touch(MarkerOf(blob));
  return {};
}

Result<std::string> CodeStore::Read(const Id& blob) const {
  const Path file = FileOf(blob);
  if (!IsBlobName(blob.second) || !Exists(file))
    return Fail(Code::kNotFound, "blob {} is missing", blob.second);
  TRY_ASSIGN(std::string bytes, ReadFile(file));
  if (Hex(Sha256(bytes)) == blob.second) return bytes;
  std::ignore = RemoveTree(file);
  return Fail(Code::kNotFound, "blob {} is damaged", blob.second);
}

Result<Shipment> CodeStore::ReadShipment(const Id& shipment) const {
  TRY_ASSIGN(const std::string text, Read(shipment));
  return Shipment::Parse(text);
}

Async<Shipment> CodeStore::Load(Id shipment) const {
  CO_TRY_ASSIGN(Shipment loaded, ReadShipment(shipment));
  Touch(MarkerOf(shipment));
  // Read every pack even after a failure, so that one more upload replaces all the damaged ones.
  Result<> outcome;
  for (const std::string& pack : loaded.packs) {
    if (const Result<std::string> read = Read({shipment.first, pack}); !read && outcome)
      outcome = Failure(read.error());
    co_await loop_.Sleep(1ms);
  }
  for (Package& package : loaded.packages) {
    CO_TRY_ASSIGN(package.bytes, Read({shipment.first, package.blob}));
  }
  CO_TRY(outcome);
  co_return loaded;
}

Task<> CodeStore::Collect(Limits limits, std::set<Id> in_use) const {
  const Time began = loop_.Now();
  const Duration grace = std::min(kGracePeriod, limits.age);
  for (const Id& shipment : in_use) {
    if (IsBlobName(shipment.second)) Touch(MarkerOf(shipment));
  }
  const std::vector<Path> namespaces = ListDirectory(folder_ / "v1");
  std::multimap<Time, Id, std::greater<>> by_use;
  for (const Path& ns : namespaces) {
    for (const Path& marker : ListDirectory(ns / "shipments"))
      by_use.emplace(LastUse(marker), Id(ns.filename(), marker.filename()));
  }

  std::set<Path> kept;
  int64_t bytes = 0;
  for (const auto& [used, id] : by_use) {
    Strings blobs = ReadShipment(id).value_or(Shipment()).Blobs();
    blobs.push_back(id.second);
    std::erase_if(blobs,
                  [&](const std::string& name) { return kept.contains(FileOf({id.first, name})); });
    for (const std::string& name : blobs) bytes += FileSize(FileOf({id.first, name}));
    const bool is_due = began - used > limits.age || (bytes > limits.bytes && began - used > grace);
    if (is_due && !in_use.contains(id) && LastUse(MarkerOf(id)) == used) {
      std::ignore = RemoveTree(MarkerOf(id));
    } else {
      for (const std::string& name : blobs) kept.insert(FileOf({id.first, name}));
    }
    co_await loop_.Sleep(0ms);
  }
  for (const Path& ns : namespaces) {
    for (const Path& file : ListDirectory(ns)) {
      if (!kept.contains(file) && !IsDirectory(file) && began - LastUse(file) > grace)
        std::ignore = RemoveTree(file);
    }
    co_await loop_.Sleep(0ms);
  }
}

Result<std::string> CodeStore::TokenKey() const {
  const Path file = folder_ / "key";
  if (ReadFile(file).value_or("").size() != 32) {
    TRY(MakeDirectories(folder_));
    TRY(ReplaceFile(file, RandomBytes(32)));
  }
  return ReadFile(file);
}

std::string CodeStore::TokenFor(const std::string& key, const Id& shipment,
                                const std::string& job_uid) {
  // Both inputs of the outer hash have a fixed length, which prevents length extension attacks.
  return Hex(Sha256(key + Sha256(Format("{}/{}/{}", shipment.first, shipment.second, job_uid))));
}

}  // namespace heliostat
