#include "code/shipment.h"

#include <algorithm>

#include "base/json/text.h"

namespace heliostat {
namespace {

constexpr int64_t kFormatVersion = 1;

}  // namespace

bool IsBlobName(std::string_view name) {
  return name.size() == 64 && name.find_first_not_of("0123456789abcdef") == std::string_view::npos;
}

Result<Shipment> Shipment::Parse(std::string_view text) {
  TRY_ASSIGN(const Json json, ParseJson(text));
  const JsonView stored = json;
  if (stored["version"].Int() != kFormatVersion) {
    return Fail(Code::kInvalid, "this release reads shipped code of format {}, not {}",
                kFormatVersion, stored["version"].ScalarText());
  }
  Shipment shipment{.digest = stored["digest"].Text(),
                    .packs = stored["packs"].TextItems(),
                    .inlined = stored["inlined"].json()};
  for (const JsonView package : stored["packages"].Items()) {
    shipment.packages.push_back({package["workingDir"].IsTrue(), package["stub"].IsTrue(),
                                 package["wheel"].Text(), package["blob"].Text()});
  }
  if (!std::ranges::all_of(shipment.Blobs(), IsBlobName))
    return Fail(Code::kInvalid, "the shipped code's index has an invalid blob name");
  return shipment;
}

std::string Shipment::Serialize() const {
  JsonArray listed;
  for (const Package& package : packages) {
    listed.push_back(JsonObject{{"workingDir", package.is_working_dir},
                                {"stub", package.is_stub},
                                {"wheel", package.wheel},
                                {"blob", package.blob}});
  }
  return WriteJson(JsonObject{{"version", kFormatVersion},
                              {"digest", digest},
                              {"packages", std::move(listed)},
                              {"packs", ToJson(packs)},
                              {"inlined", inlined}});
}

Strings Shipment::Blobs() const {
  Strings blobs = packs;
  for (const Package& package : packages) blobs.push_back(package.blob);
  return blobs;
}

}  // namespace heliostat
