#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <utility>

#include "base/async/event_loop.h"
#include "base/os/files.h"
#include "code/shipment.h"

namespace heliostat {

// Stores blobs on disk, by namespace. A shipment is a blob too, and keeps the blobs it names alive.
class CodeStore {
 public:
  using Id = std::pair<std::string, std::string>;  // A namespace, and a blob's name.

  struct Limits {
    Duration age{};
    int64_t bytes = 0;
  };

  CodeStore(EventLoop& loop, Path folder) : loop_(loop), folder_(std::move(folder)) {}

  Path FolderOf(const std::string& ns) const;

  // Whether the blob exists. Also renews the blob's grace period, during which Collect keeps it.
  bool Has(const Id& blob) const;
  // Fails with kInvalid unless the name is the hash of `bytes`, or if a shipment lacks a blob.
  Result<> Put(const Id& blob, std::string_view bytes, bool is_shipment);
  // Fails with kNotFound if the blob is missing or damaged. A damaged blob is removed, so that the
  // client uploads it again.
  Result<std::string> Read(const Id& blob) const;
  Result<Shipment> ReadShipment(const Id& shipment) const;
  // Verifies all of a shipment's blobs, marks it as used, and returns it with its packages' bytes.
  Async<Shipment> Load(Id shipment) const;

  // Drops the shipments that are past `limits`, the least recently used first, but none that is
  // `in_use`. Then drops the blobs that no shipment names.
  Task<> Collect(Limits limits, std::set<Id> in_use) const;

  // Returns the secret key for TokenFor, creating it on first use.
  Result<std::string> TokenKey() const;
  // Returns the token that lets the pods of one job read the blobs of one shipment.
  static std::string TokenFor(const std::string& key, const Id& shipment,
                              const std::string& job_uid);

 private:
  Path FileOf(const Id& blob) const { return FolderOf(blob.first) / blob.second; }
  Path MarkerOf(const Id& shipment) const {
    return FolderOf(shipment.first) / "shipments" / shipment.second;
  }
  Time LastUse(const Path& file) const;
  bool Touch(const Path& file) const;

  EventLoop& loop_;
  Path folder_;
};

}  // namespace heliostat
