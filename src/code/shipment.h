#pragma once

#include <string>
#include <vector>

#include "base/error.h"
#include "base/json/json.h"

namespace heliostat {

// One file for Ray to unpack.
struct Package {
  bool is_working_dir = false;  // Otherwise it is one of the `py_modules`.
  bool is_stub = false;         // Unpacks a tree from packs, so jobs cannot share it.
  std::string wheel;            // The file name, if the package is a wheel.
  std::string blob;
  std::string bytes;  // Not stored with the shipment.
};

// The manifest of a job's uploaded code, which replaces the local paths in its runtime env.
struct Shipment {
  static Result<Shipment> Parse(std::string_view text);
  std::string Serialize() const;

  // Returns the blob names of the packs and the packages.
  Strings Blobs() const;

  std::string digest;  // The hash of the working dir, or else of the modules.
  std::vector<Package> packages;
  Strings packs;
  Json inlined = JsonObject();  // Fields whose files, such as requirements.txt, have been read in.
};

bool IsBlobName(std::string_view name);

}  // namespace heliostat
