#pragma once

#include <string>
#include <vector>

#include "base/error.h"
#include "base/json/json.h"

namespace heliostat {

// One file for Ray to unpack.
struct Package {
  bool is_working_dir = false;  // Otherwise it is one of the `py_modules`.
  bool is_stub = false;         // It builds a tree from packs, and so belongs to one job.
  std::string wheel;            // The file's name, if it is one.
  std::string blob;
  std::string bytes;  // Not stored with the shipment.
};

// What takes the place of the local paths in a runtime env.
struct Shipment {
  static Result<Shipment> Parse(std::string_view text);
  std::string Serialize() const;

  // Those of the packages and the packs.
  Strings Blobs() const;

  std::string digest;  // Of the working dir, or else of the modules.
  std::vector<Package> packages;
  Strings packs;
  Json inlined = JsonObject();  // Fields whose files, such as requirements.txt, have been read in.
};

bool IsBlobName(std::string_view name);

}  // namespace heliostat
